import type { Reason, RuleScope } from '../permissions.ts'

export type DecidedBy = 'user' | 'rule' | 'unattended' | 'system'

export interface Decision {
  callId: string
  /** Null where an imported log does not say. */
  by: DecidedBy | null
  /** The rule's pattern, or the name of a built-in rule. */
  rule?: string
  scope: 'once' | RuleScope | 'built-in'
  waitedMs: number
  /** Why the system refused. */
  reason?: Reason
  /** What the agent was told. */
  feedback?: string
  /** Where a person answered. */
  via?: 'dialog' | 'terminal' | 'window' | 'script'
  /** Of the exact text that the person was shown. */
  shownSha256?: string
}

/** Tool calls and the decisions on them. */
export interface ToolEvents {
  'tool.called': {
    callId: string
    /** The id that the model or the log used. It may repeat. */
    sourceCallId?: string
    toolName: string
    arguments: unknown
    mcp?: { server: string; tool: string }
  }
  'tool.output_delta': { callId: string; delta: string }
  'tool.result': {
    callId: string
    /** What the model was given. */
    result: string
    outcome: 'succeeded' | 'failed' | 'denied' | 'unknown'
    exitCode?: number
    /** The streamed output, where `result` does not hold all of it. */
    output?: string
    /** The size and hash of the whole output, when the middle of `output` was cut. */
    cut?: { bytes: number; sha256: string }
    /** A unified diff of the files that the call changed. */
    diff?: string
  }
  'permission.requested': {
    callId: string
    /** In English, such as `Run npm test`. */
    action: string
    reason?: Reason
    /** What the person is shown beyond the call's own arguments, or an imported log's whole request. */
    request?: { diff?: string } & Record<string, unknown>
  }
  'permission.granted': Decision & {
    /** What the call ran with, when the gate narrowed it. */
    arguments?: unknown
  }
  'permission.denied': Decision
  /** A call succeeded with no decision on record. The run is stopped. */
  'permission.bypassed': { callId: string }
}
