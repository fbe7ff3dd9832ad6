import type { Source } from './events/index.ts'

/** An agent's own folder of logs on this computer. */
export interface History {
  source: Source
  name: string
  folders: string[]
  files: number
  bytes: number
  /** How many of the files are new or have changed since they were imported. */
  waiting: number
}

export interface FileReport {
  path: string
  sourceRecords: number
  damagedLines: number[]
}

/** `sourceRecords` includes those of `subagentFiles`; `damagedLines` are those of `path` alone. */
export interface ImportedSession extends FileReport {
  id: string
  source: Source
  /** Events stored by this import. */
  added: number
  subagentFiles?: FileReport[]
  sourceChanged?: 'rewound' | 'deleted'
}

export interface ImportProblem {
  path: string
  code: string
  message: string
  /** It was only come across in a folder, and is no agent's log. */
  harmless: boolean
}

export interface ImportTotals {
  sessions: number
  /** Sessions that gained events. */
  changed: number
  added: number
  damagedLines: number
  problems: number
  cancelled: boolean
}

export type ImportUpdate =
  /** `sessionId` has just gained events, and can be read. */
  | { type: 'progress'; doneBytes: number; totalBytes: number; logs: number; sessionId: string }
  | { type: 'session'; session: ImportedSession }
  | { type: 'problem'; problem: ImportProblem }

export const damagedLineCount = ({ damagedLines, subagentFiles = [] }: ImportedSession): number =>
  subagentFiles.reduce((count, file) => count + file.damagedLines.length, damagedLines.length)

export const noTotals = (): ImportTotals => ({
  sessions: 0,
  changed: 0,
  added: 0,
  damagedLines: 0,
  problems: 0,
  cancelled: false,
})

export function countSession(totals: ImportTotals, session: ImportedSession): void {
  totals.sessions++
  totals.changed += Math.sign(session.added)
  totals.added += session.added
  totals.damagedLines += damagedLineCount(session)
}

/**
 * `named`: paths that the user gave. `histories`: the agents' own folders, which may be absent, and from which deleted
 * sessions stay deleted. `watch`: the same while agents write to them, telling only of what changed.
 */
export type ImportMode = 'named' | 'histories' | 'watch'

/** The window's account of the imports that are running, or else of those that ran last. */
export interface ImportStatus {
  running: boolean
  doneBytes: number
  totalBytes: number
  totals: ImportTotals
  /** The first of the sessions and problems, those that need a look before the rest. */
  sessions: (ImportedSession & { title: string })[]
  problems: ImportProblem[]
  /** What stopped the import. */
  error?: string
}
