import type { Source } from '../../shared/events/index.ts'
import type { FileReport, ImportedSession } from '../../shared/import.ts'
import type { Identity } from '../agents/logs/format.ts'
import { type Position, START } from '../agents/logs/reading/lines.ts'

export interface FileVersion {
  size: number
  modifiedAt: number
  /** For a session in a database, whose `size` is no length: its share of the file. */
  bytes?: number
}

/** What a file is to its log, unless it is the main one. */
type Role = Pick<Identity, 'subagent' | 'part'>

/** One file of a log, and how far it has been read. */
export interface LogFile extends FileReport, Role {
  /** The version of the reader that read it. */
  reader?: number
  /** The version that was read to its end. */
  version?: FileVersion
  position: Position
  /** Of the bytes before `position`. */
  mark?: string
  /** Damaged lines after `position`, which are read again if the file grows. */
  tornLines: number[]
  /** The time of the last record read, or at first that of the file's start. */
  time: number
  /** The latest id or timestamp, and the records since. With its text, they make an id for a record that has none. */
  anchor: [string, number]
  missing?: boolean
  /** While it is in a fork's copy of another session: the key of that session. */
  copyOf?: number
  /** The last name that was found beside the log, and how many there have been. */
  named?: { hash: string; count: number }
}

/** The files of one session: its own, and its subagents'. */
export interface Log {
  path: string
  source: Source
  sourceId: string
  /** Absent until it is first imported. */
  sessionId?: string
  /** Of a stored log. It is higher for one that was saved later. */
  row?: number
  files: LogFile[]
}

export const unreadFile = (path: string, time: number, { subagent, part }: Role = {}): LogFile => ({
  path,
  subagent,
  part,
  position: START,
  sourceRecords: 0,
  damagedLines: [],
  tornLines: [],
  time,
  anchor: ['', 0],
})

export const isSameVersion = (one: FileVersion | undefined, other: FileVersion | undefined): boolean =>
  one !== undefined && one.size === other?.size && one.modifiedAt === other.modifiedAt

export function reportOf({ path, source, files }: Log, id: string, added: number): ImportedSession {
  const session: ImportedSession = {
    id,
    source,
    path,
    sourceRecords: 0,
    added,
    damagedLines: [],
    subagentFiles: undefined,
  }
  for (const file of files) {
    const damagedLines = file.damagedLines.concat(file.tornLines)
    session.sourceRecords += file.sourceRecords
    if (file.path === path) session.damagedLines = damagedLines
    else (session.subagentFiles ??= []).push({ path: file.path, sourceRecords: file.sourceRecords, damagedLines })
  }
  return session
}
