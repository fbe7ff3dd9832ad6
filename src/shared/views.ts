// What the projection makes of a session's events. Times are milliseconds since 1970; null means unknown.
import type { ActionKind, Dialect } from './actions.ts'
import type { DecidedBy, Decision, RunError, RunOutcome, SandboxState, Source, StoredEvent } from './events/index.ts'
import type { Mode, Reason } from './permissions.ts'
import type { Origin } from './sources.ts'

export type SessionStatus = 'running' | 'waiting' | 'imported' | RunOutcome

/** Whether a run has begun and not ended. */
export const isUnderWay = (status: SessionStatus): boolean => status === 'running' || status === 'waiting'

export interface Tokens {
  input: number | null
  output: number | null
}

export const CALL_OUTCOMES = ['running', 'succeeded', 'failed', 'denied', 'unknown'] as const
type CallOutcome = (typeof CALL_OUTCOMES)[number]

type Verdict = 'allowed' | 'denied' | 'unanswered' | 'none'

/** The verdict, with allowed calls split by who allowed them. Totals and filters use it. */
export const DECISION_CLASSES = [
  'allowed-by-user',
  'allowed-by-rule',
  'allowed',
  'denied',
  'unanswered',
  'none',
] as const
export type DecisionClass = (typeof DECISION_CLASSES)[number]

/** What keeps a run from being a clean success. Counted from the main agent's latest prompt. */
interface Shortfalls {
  denied: number
  blocked: number
  /** The checks and installs whose last run failed, such as `npm test`. */
  failed: string[]
}

export interface SessionSummary {
  id: string
  title: string
  /** The id of the agent's adapter. */
  agent: string
  origin: Origin
  /** It follows from `agent` and `origin`. */
  source: Source
  status: SessionStatus
  folder: string | null
  branch: string | null
  model: string | null
  mode: Mode | null
  sandbox: SandboxState | null
  /** Set once an agent has run whose calls do not all meet the gate. */
  partlyGated?: true
  /** How many calls an attached agent's hooks put to the gate. Left out where no hook should have fired. */
  gatedCalls?: number
  startedAt: number
  updatedAt: number
  events: number
  userPrompts: number
  /** The `seq` of the person's latest prompt. */
  promptSeq: number | null
  toolCalls: number
  subagents: number
  tokens: Tokens
  /** Requests that wait for a person now. */
  openRequests: number
  openQuestions: number
  context: { used: number; limit: number } | null
  /** The first and last `seq` of each stretch that the agent has been made to forget. */
  rewound: [number, number][]
  /** The `seq` of the latest reverts and rewinds whose file changes have not been undone. */
  undoable: number[]
  decisions: Record<DecisionClass, number>
  outcomes: Record<CallOutcome, number>
  /** The most frequent tools and event types, for filters. */
  toolCounts: Record<string, number>
  eventCounts: Record<string, number>
  linesAdded: number
  linesRemoved: number
  /** What made the last run fail. */
  error: RunError | null
  /** Left out while there are none. */
  shortfalls?: Shortfalls
}

/** A session as lists show it: its summary, and what the store knows beside the events. */
export interface SessionEntry extends SessionSummary {
  archived: boolean
  /** False for imported logs and other people's audit files. */
  resumable: boolean
}

/** The `agentId` of the main agent. A subagent's is the id of its `subagent.started` event. */
export const MAIN_AGENT = ''

export interface Agent {
  id: string
  parentId: string | null
  name: string
  /** 0 for the main agent. */
  seq: number
  endSeq: number | null
  /** The `seq` of the main agent's child that this one descends from. */
  rootSeq: number
  /** The call that started it. */
  callId: string | null
  sourceCallId: string | null
  outcome: RunOutcome | 'running' | 'unknown'
  startedAt: number
  endedAt: number | null
  calls: number
  tokens: Tokens
}

export interface Call {
  seq: number
  callId: string
  sourceCallId: string | null
  agentId: string
  agentName: string
  /** The `sourceCallId` of the call that started this call's subagent. */
  spawnedBy: string | null
  /** The `seq` of the prompt that it was made for. */
  promptSeq: number | null
  toolName: string
  kind: ActionKind
  /** Cut at `TARGET_LIMIT`; the `tool.called` event has all of it. */
  target: string
  paths: string[]
  /** For a command. */
  dialect?: Dialect
  cwd?: string
  asksPerson?: boolean
  outcome: CallOutcome
  exitCode: number | null
  verdict: Verdict
  by: DecidedBy | null
  /** The agent's own name for its mode at the decision. */
  mode?: string
  rule: string | null
  /** Why it was asked, or why the system refused it. */
  reason: Reason | null
  waitedMs: number | null
  seenAtEnd?: Decision['seenAtEnd']
  person?: Decision['person']
  /** It succeeded with no decision on record. */
  bypassed: boolean
  calledAt: number
  requestedAt: number | null
  decidedAt: number | null
  endedAt: number | null
  requestSeq: number | null
  decisionSeq: number | null
  resultSeq: number | null
  linesAdded: number
  linesRemoved: number
  /** Null unless files were measured to change while it ran. `uncertain` if any of them is. */
  changed: 'certain' | 'uncertain' | null
  /** The subagent that it started. */
  childAgentId: string | null
}

export const TARGET_LIMIT = 2000

/** One event of an agent's transcript. A `tool.called` row has `call` in place of the event's arguments. */
export interface TranscriptRow extends StoredEvent {
  call?: Call
  /** The start of a write's diff, or the end of a command's output. */
  preview?: { kind: 'diff' | 'output'; text: string; clipped: boolean }
  /** The subagent that the call started. */
  child?: Agent
}

/** One line of the raw event list. The whole event loads on demand. */
export interface EventLine {
  seq: number
  type: string
  timestamp: string | null
  bytes: number
  /** The start of its `data`, as JSON. */
  excerpt: string
}

/** Items in ascending order of `seq`, and whether the list goes on beyond them. */
export interface Page<Item> {
  items: Item[]
  hasBefore: boolean
  hasAfter: boolean
}

/** Up to `before` items below `seq`, and up to `after` from it on. With no `seq`, the end of the list. */
export interface PageRequest {
  seq?: number
  before: number
  after: number
}
