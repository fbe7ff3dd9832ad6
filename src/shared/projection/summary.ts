import type { DocketEvent, SessionContext } from '../events/index.ts'
import { NAME_LIMIT } from '../listing.ts'
import { oneLine } from '../text.ts'
import { type Call, CALL_OUTCOMES, DECISION_CLASSES, isUnderWay, type SessionSummary, type Tokens } from '../views.ts'
import { decisionClass, isWaiting } from './calls.ts'
import { DEFAULT_AGENT, originOf, type Source, sourceOf } from '../sources.ts'

const AGENT_LIMIT = 40
/** A log can name any number of tools and types, and the summary must stay small. */
const COUNTED_NAMES_LIMIT = 200
const UNDOABLE_LIMIT = 100

export const isImported = (source: Source): boolean => originOf(source) === 'imported'

const zeros = <Key extends string>(keys: readonly Key[]): Record<Key, number> =>
  Object.fromEntries(keys.map((key) => [key, 0])) as Record<Key, number>

export function emptySummary(id: string): SessionSummary {
  return {
    id,
    title: '',
    agent: DEFAULT_AGENT,
    origin: 'launched',
    source: 'live',
    status: 'running',
    folder: null,
    branch: null,
    model: null,
    mode: null,
    sandbox: null,
    startedAt: 0,
    updatedAt: 0,
    events: 0,
    userPrompts: 0,
    promptSeq: null,
    toolCalls: 0,
    subagents: 0,
    tokens: { input: null, output: null },
    openRequests: 0,
    openQuestions: 0,
    context: null,
    rewound: [],
    undoable: [],
    decisions: zeros(DECISION_CLASSES),
    outcomes: zeros(CALL_OUTCOMES),
    toolCounts: {},
    eventCounts: {},
    linesAdded: 0,
    linesRemoved: 0,
    error: null,
  }
}

export function countName(counts: Record<string, number>, name: string): void {
  if (Object.hasOwn(counts, name)) counts[name] = (counts[name] ?? 0) + 1
  else if (Object.keys(counts).length < COUNTED_NAMES_LIMIT) counts[name] = 1
}

const add = (total: number | null, more: number | undefined): number | null =>
  more === undefined ? total : (total ?? 0) + more

export const addTokens = (tokens: Tokens, { data }: DocketEvent<'usage.recorded'>): Tokens => ({
  input: add(tokens.input, data.inputTokens),
  output: add(tokens.output, data.outputTokens),
})

function updateWaiting(summary: SessionSummary): void {
  if (!isUnderWay(summary.status)) return
  summary.status = summary.openRequests + summary.openQuestions > 0 ? 'waiting' : 'running'
}

export const isRewound = ({ rewound }: SessionSummary, seq: number): boolean =>
  rewound.some(([first, last]) => first <= seq && seq <= last)

/** Adds a call to the totals, or with a sign of -1 takes it out before it changes. */
export function tally(summary: SessionSummary, call: Call, sign: 1 | -1): void {
  summary.decisions[decisionClass(call)] += sign
  summary.outcomes[call.outcome] += sign
  summary.linesAdded += sign * call.linesAdded
  summary.linesRemoved += sign * call.linesRemoved
  if (isWaiting(call)) summary.openRequests += sign
  updateWaiting(summary)
}

function applyContext(summary: SessionSummary, context: SessionContext): void {
  const { source, agent = source !== undefined && isImported(source) ? source : summary.agent } = context
  summary.agent = oneLine(agent, AGENT_LIMIT)
  summary.origin = context.origin ?? (source === undefined ? summary.origin : originOf(source))
  summary.source = sourceOf(summary.agent, summary.origin)
  summary.title ||= oneLine(context.title ?? '', NAME_LIMIT)
  summary.folder = context.folder ?? summary.folder
  summary.branch = context.git?.branch ?? summary.branch
  summary.model = context.model ?? summary.model
  summary.mode = context.mode ?? summary.mode
  summary.sandbox = context.sandbox ?? summary.sandbox
  if (context.coverage === 'when-agent-asks') summary.partlyGated = true
  if (isImported(summary.source)) summary.status = 'imported'
}

/** A new reading of a log counts everything anew. A session that goes into another keeps its title, to be known by. */
export function restartSummary(summary: SessionSummary, { data }: DocketEvent<'import.reread'>): void {
  const { id, title, agent, origin, source, status, folder, startedAt, updatedAt } = summary
  const lasting = { agent, origin, source, status, folder, startedAt, updatedAt }
  Object.assign(summary, emptySummary(id), lasting, { title: data.into ? title : '' })
}

/** A command such as `/model` or `!ls`, which the agent did not answer, is the title only until the next prompt. */
const hasPassingTitle = ({ title, eventCounts }: SessionSummary): boolean =>
  /^(\/[\w:-]+( |$)|!)/.test(title) &&
  !['assistant.message_completed', 'tool.called', 'session.renamed'].some((type) => eventCounts[type])

/** The effect of one event on everything in the summary but its calls and agents. */
export function summarise(summary: SessionSummary, event: DocketEvent, time: number): void {
  const live = !isImported(summary.source)
  summary.startedAt ||= time
  // Notes on the record are not activity: they must not move a session to the top of the list.
  if (!/^(record|import|rule|finding)\.|^session\.renamed$/.test(event.type))
    summary.updatedAt = Math.max(summary.updatedAt, time)
  countName(summary.eventCounts, event.type)
  switch (event.type) {
    case 'session.started':
    case 'session.resumed':
      return applyContext(summary, event.data)
    case 'session.context_changed':
      summary.folder = event.data.folder ?? summary.folder
      summary.branch = event.data.git?.branch ?? summary.branch
      return
    case 'session.renamed':
      summary.title = oneLine(event.data.title, NAME_LIMIT)
      return
    case 'session.model_changed':
      summary.model = event.data.model
      return
    case 'session.mode_changed':
      summary.mode = event.data.mode
      return
    case 'user.message_submitted':
      summary.userPrompts++
      if (!event.parentId) summary.promptSeq = summary.events
      if (!summary.title || hasPassingTitle(summary)) summary.title = oneLine(event.data.content, NAME_LIMIT)
      summary.error = null
      if (live && summary.status !== 'waiting') summary.status = 'running'
      return
    case 'usage.recorded':
      summary.tokens = addTokens(summary.tokens, event)
      summary.model ??= event.data.model ?? null
      if (!event.parentId) summary.context = event.data.context ?? summary.context
      return
    case 'run.error':
      if (!event.parentId) summary.error = { ...event.data.error, message: oneLine(event.data.error.message, 1000) }
      return
    case 'question.asked':
    case 'question.answered':
      summary.openQuestions = Math.max(0, summary.openQuestions + (event.type === 'question.asked' ? 1 : -1))
      return updateWaiting(summary)
    case 'context.compacted':
      if (summary.context && !event.parentId)
        summary.context = {
          ...summary.context,
          used: Math.max(0, summary.context.used - (event.data.tokensRemoved ?? 0)),
        }
      return
    case 'session.rewound':
      summary.rewound = [
        ...summary.rewound.filter(([first]) => first < event.data.toSeq),
        [event.data.toSeq, summary.events - 1],
      ]
      return
    case 'changes.totalled':
      summary.linesAdded = event.data.linesAdded
      summary.linesRemoved = event.data.linesRemoved
      return
    case 'changes.reverted': {
      const { undoes, files } = event.data
      if (undoes) summary.undoable = summary.undoable.filter((seq) => seq !== undoes)
      else if (files) summary.undoable = [...summary.undoable, summary.events].slice(-UNDOABLE_LIMIT)
      return
    }
    case 'session.forked':
      if (live) summary.status = 'completed'
      return
    case 'run.ended':
      summary.openQuestions = 0
      if (live) summary.status = event.data.outcome
      return
  }
}
