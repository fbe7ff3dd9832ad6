import type { Mode, Rule } from '../permissions.ts'
import type { IntegrationsInUse } from './integrations.ts'
import type { Source } from '../sources.ts'

export type RunOutcome = 'completed' | 'failed' | 'stopped' | 'interrupted'

export interface RunError {
  /** Such as `authentication`, `rate_limit`, `query` or `runtime`. */
  kind: string
  message: string
  statusCode?: number
}

export interface SandboxState {
  enabled: boolean
  /** Why it is off. */
  reason?: string
}

/** The conditions that a session ran under. An imported log gives only some. */
export interface SessionContext {
  sessionId: string
  source?: Source
  title?: string
  folder?: string
  git?: { commit?: string; branch?: string; dirty?: boolean }
  model?: string
  endpointHost?: string
  osUser?: string
  versions?: Record<string, string>
  mode?: Mode
  rules?: Rule[]
  sandbox?: SandboxState
  integrations?: IntegrationsInUse
  instructionFiles?: { path: string; sha256: string }[]
}

/** The life of a session and its runs. */
export interface SessionEvents {
  'session.started': SessionContext
  'session.resumed': SessionContext
  'session.renamed': { title: string }
  'session.mode_changed': { mode: Mode }
  'session.idle': object
  'session.error': { error: RunError }
  /** The record cannot be written, so agents wait before their next action. No `problem` means it has cleared. */
  'session.held': { problem?: string }
  'rule.added': { rule: Rule }
  'rule.revoked': { rule: Rule }
  'run.error': { error: RunError }
  'run.ended': { outcome: RunOutcome }
  /** Any other lasting event of the runtime or of an imported log, whole. */
  'engine.event': { type: string; data: unknown }
}
