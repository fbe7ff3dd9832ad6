/** One field of an MCP server's form: a subset of JSON Schema. */
export interface FormField {
  name: string
  type: 'text' | 'number' | 'integer' | 'boolean' | 'choice' | 'choices'
  title: string
  description?: string
  required: boolean
  options?: { value: string; label: string }[]
  initial?: FormValue
}

export type FormValue = string | number | boolean | string[]

/** Something other than permission that a run waits on a person for. */
export type Question =
  | { kind: 'question'; text: string; choices: string[]; allowFreeform: boolean }
  | { kind: 'form'; text: string; server?: string; url?: string; fields: FormField[] }
  | { kind: 'plan'; text: string }
  | { kind: 'budget'; tokens: number; workedMs: number }

export interface QuestionReply {
  /** False declines a question or form, sends a plan back, or stops a run at its budget. */
  accepted: boolean
  /** The answer, or what to change in a plan. */
  text?: string
  values?: Record<string, FormValue>
}

export interface FileChange {
  /** Relative to the session's folder, with forward slashes. */
  path: string
  change: 'added' | 'modified' | 'deleted'
  linesAdded: number
  linesRemoved: number
}

/** Snapshots of the folder before and after something changed it, by their ids in Docket's snapshot store. */
interface SnapshotPair {
  before: string
  after: string
}

/** What a person does with a session beside prompting it. */
export interface WorkbenchEvents {
  'question.asked': { questionId: string; question: Question }
  /** `by` is `system` when the run ended first. */
  'question.answered': { questionId: string; by: 'user' | 'unattended' | 'system' } & QuestionReply
  /** The model has been silent for a while. */
  'assistant.stalled': { silentMs: number }
  'context.compacted': { tokensRemoved?: number; summary?: string }
  /** The folder as it was before a run's first call that could change it. */
  'changes.baseline': { snapshot: string }
  /** What changed in the folder during a run, however it was done. `files` holds the first 500 of `count`. */
  'changes.measured': SnapshotPair & { count: number; files: FileChange[] }
  /** A person put files back, by reverting or rewinding. */
  'changes.reverted': SnapshotPair & { paths: string[] }
  'changes.committed': { commit: string; paths: string[]; receipt: string }
  /** The agent has forgotten everything from the prompt at `toSeq` up to this event. The record has not. */
  'session.rewound': { toSeq: number }
  /** The agent starts with the conversation of another session up to `seq`, or with a summary of it. */
  'session.forked': { fromSessionId: string; seq: number; title: string; summarised?: boolean }
  'worktree.removed': { path: string; branch: string; discarded: number }
}
