// Keys, verification and exports.
import type { Source } from '../events/index.ts'

export interface KeyInfo {
  fingerprint: string
  publicKey: string
  storage: 'keychain' | 'file'
  /** The private file, where there is no keychain. */
  path: string | null
  /** The fingerprints of earlier keys. */
  replaced: string[]
}

/** The first and the last `seq` of some events. */
export type SeqRange = [first: number, last: number]

/** The ways in which a stored record with a valid chain can differ from its last seal. A person can accept these. */
const HEAD_PROBLEMS = ['behind-seal', 'rewritten', 'missing-session', 'heads-changed'] as const
export type HeadProblem = (typeof HEAD_PROBLEMS)[number]

export const isHeadProblem = (code: ProblemCode | undefined): boolean => HEAD_PROBLEMS.some((each) => each === code)

export type ProblemCode =
  | HeadProblem
  | 'views-differ'
  | 'utf-16'
  | 'not-audit-file'
  | 'newer-version'
  | 'bad-header'
  | 'line-too-long'
  | 'malformed'
  | 'missing'
  | 'repeated'
  | 'edited'
  | 'truncated'
  | 'after-seal'
  | 'seal-mismatch'
  | 'bad-signature'
  | 'foreign-seal'
  | 'not-withheld'
  | 'wrongly-withheld'
  | 'wrong-key'
  | 'unsealed'
  | 'wrong-receipt'

export interface Problem {
  /** From 1. In a stored session, the line that the event would have in its file. */
  line: number
  /** The event that it is about, if any. */
  seq?: number
  code: ProblemCode
  reason: string
}

/** After a problem, the figures are those of the part before it. */
export interface Verification {
  ok: boolean
  sessionId: string | null
  events: number
  /** The events whose content is left out. */
  withheld: number[]
  /** Those of them that were erased from the store. */
  erased: number[]
  /** Null when the `session.started` event is withheld. */
  source: Source | null
  /** The fingerprint of the key that made the last seal. */
  fingerprint: string | null
  signerChecked: boolean
  signedAt: string | null
  /** Events that came after the last seal. */
  unsealed: number
  /** The seals that were made after a crash, by `seq`. */
  sealedAfterCrash: number[]
  /** Events that lay unsigned until a later seal or the export covered them. */
  sealedLate: SeqRange[]
  /** The notes in which a person accepted the record after something sealed was lost, by `seq`. */
  accepted: number[]
  /** The derived tables differed from the events, and this check made them again. */
  viewsRebuilt?: boolean
  receipt: string | null
  /** How many events a given receipt vouched for. */
  receiptCovers: number | null
  /** A stored session that came as an audit file. */
  received: boolean
  problem?: Problem
}

/** A session that was sealed here and never deleted, and that the database lacks. */
export interface MissingSession {
  sessionId: string
  events: number
  receipt: string
  sealedAt: string
  accepted?: { at: string; by: string }
}

/** How the local id of an opened audit file begins. */
export const RECEIVED_PREFIX = 'file-'

export const isFromAuditFile = ({ id }: { id: string }): boolean => id.startsWith(RECEIVED_PREFIX)

export const EXPORT_FORMATS = ['audit', 'html', 'md', 'csv', 'otlp'] as const
export type ExportFormat = (typeof EXPORT_FORMATS)[number]

export const EXPORT_ENDINGS: Record<ExportFormat, string> = {
  audit: 'docket.jsonl',
  html: 'html',
  md: 'md',
  csv: 'csv',
  otlp: 'otlp.jsonl',
}

export interface ExportOptions {
  format: ExportFormat
  withhold?: number[]
  withholdOutput?: boolean
  /** Whether a trace holds prompts, replies, arguments and results. */
  includeContent?: boolean
}

/** What a person chose for all of a session's exports. */
export type Withholding = Required<Omit<ExportOptions, 'format'>>

export const NOTHING_WITHHELD: Withholding = { withhold: [], withholdOutput: false, includeContent: false }

export interface DeletionNote {
  sessionId: string
  source: Source
  folder: string | null
  events: number
  toolCalls: number
  startedAt: number
  deletedAt: number
  osUser: string
  receipt: string
}

export interface TracingSettings {
  /** Null when nothing is sent. */
  endpoint: string | null
  includeContent: boolean
}

export interface TracingStatus extends TracingSettings {
  /** Sessions with runs that are not sent yet. */
  waiting: number
  lastSentAt: number | null
  error: string | null
}

/** Where a secret is: the sessions whose events or runtime logs hold it, and how many events do. */
export interface SecretReach {
  sessionIds: string[]
  events: number
  /** Those of the sessions that came as audit files. Only their signers could mask them, so they are deleted. */
  received: string[]
}
