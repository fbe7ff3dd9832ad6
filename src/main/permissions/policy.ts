import type { Mode, Reason, Rule, RuleScope } from '../../shared/permissions.ts'

/** All that a decision depends on, besides the call and the file system. */
export interface Policy {
  folder: string
  dataFolder: string
  /** The runtime's temporary folder, where it leaves long output for the agent to read. */
  scratchFolder?: string
  mode: Mode
  rules: Rule[]
  sandboxed: boolean
}

export interface GateCall {
  toolName: string
  arguments: unknown
  mcp?: { server: string; tool: string }
}

/** `arguments` is set when the call must run with these in place of its own. */
export type Judgement =
  | { verdict: 'allow' | 'deny'; rule: string; scope: RuleScope | 'built-in'; arguments?: unknown }
  | { verdict: 'ask'; reason: Reason; suggestions: string[]; arguments?: unknown }
