export const MODES = ['read-only', 'ask', 'allow-edits', 'autonomous'] as const
export type Mode = (typeof MODES)[number]

export const RULE_SCOPES = ['session', 'project', 'everywhere'] as const
export type RuleScope = (typeof RULE_SCOPES)[number]

export const RULE_EFFECTS = ['allow', 'ask', 'deny'] as const
export type RuleEffect = (typeof RULE_EFFECTS)[number]

export interface Rule {
  effect: RuleEffect
  /** Such as `shell(npm test *)`. */
  pattern: string
  scope: RuleScope
}

/** Why a call was asked about or refused: a code for the interface to word, and what it is about. */
export interface Reason {
  code: string
  subject?: string
}
