// When a reader improves, stored sessions are read again. The new reading is appended to the same chain after an
// `import.reread` event, so the session keeps its id and its receipts, and the views start over from that event.
import { type DocketEvent, newEvent } from '../../shared/events/index.ts'
import { isUuid } from '../agents/logs/format.ts'
import { appendEvents } from '../store/append.ts'
import type { Connection } from '../store/connection.ts'
import { deleteLedger } from '../store/derived.ts'
import { sessionKey } from '../store/keys.ts'
import { readEventsOfTypes } from '../store/lookups.ts'
import { readingStart, setIdsAside } from '../store/readings.ts'
import { isSameVersion, type Log, type LogFile, unreadFile } from './log.ts'
import { listLogs, saveLog } from './queries.ts'
import { isOutdated, readerOf } from './reader-versions.ts'
import { splitPath, versionOf, wasRewritten } from './sources.ts'

function holdsAllThatWasRead(file: LogFile): boolean {
  try {
    const version = versionOf(file.path)
    return version !== undefined && (isSameVersion(file.version, version) || !wasRewritten(file))
  } catch {
    return false
  }
}

const recordsOf = ({ files }: Log): number => files.reduce((sum, file) => sum + file.sourceRecords, 0)

/** A session is read again only if that loses nothing: all of it came from logs, and those still hold all of it. */
function canReread(db: Connection, sessionId: string, logs: Log[]): boolean {
  const has = (test: string): boolean =>
    !!db.get(`SELECT 1 FROM events WHERE session = ? AND ${test}`, sessionKey(db, sessionId))
  const intact = logs.filter(({ files }) => files.every(holdsAllThatWasRead))
  const isKept = (log: Log): boolean => intact.some((copy) => recordsOf(copy) >= recordsOf(log))
  const mayJoinAnother = '(SELECT count(*) FROM imported_sessions WHERE source_id = ?) > 1'
  return (
    logs.every(isKept) &&
    !has("type IN ('session.started', 'session.resumed') AND body ->> '$.data.source' = 'live'") &&
    !has("type IN ('session.started', 'session.resumed') AND body ->> '$.data.origin' != 'imported'") &&
    !has("type = 'import.source_changed' AND body ->> '$.data.change' IS NOT 'deleted'") &&
    // Undoing deletes a database's rows.
    !(logs.some(({ path }) => splitPath(path).id) && has("type = 'session.rewound'")) &&
    // Erasures are kept by session, so one that has any must not be merged into another.
    !(db.get(`SELECT 1 WHERE ${mayJoinAnother}`, logs[0]?.sourceId) && has("type = 'record.erased'"))
  )
}

/** By session, the logs to read again, of the sessions that have a `wanted` one. */
export function findOutdated(db: Connection, wanted: Log[]): Map<string, Log[]> {
  const due = wanted.filter(({ files, source }) => files.some((file) => isOutdated(file, source)))
  const sessions = new Map(due.map(({ sessionId = '' }) => [sessionId, listLogs(db, sessionId)]))
  return new Map([...sessions].filter(([id, logs]) => canReread(db, id, logs)))
}

/** The files of the sessions to read again, and of those whose new reading was cut short. */
export function pathsToReread(db: Connection): string[] {
  const known = listLogs(db)
  const unfinished = known.filter(
    ({ files, sessionId = '' }) =>
      files.some(({ version, missing }) => !version && !missing) && readingStart(db, sessionKey(db, sessionId)) > 0,
  )
  const logs = [...findOutdated(db, known).values(), unfinished].flat()
  return logs.flatMap(({ files }) => files.map(({ path }) => path))
}

/** A name given in Docket has a random id, and one from a log has an id made from its record. */
export const nameGivenHere = (db: Connection, sessionId: string): DocketEvent<'session.renamed'> | undefined =>
  readEventsOfTypes(db, sessionId, ['session.renamed'], 100)
    .map(({ event }) => event as DocketEvent<'session.renamed'>)
    .findLast(({ id }) => isUuid(id))

/** Ends a session's present reading. `into` is the session that takes its logs over, if that is another. */
export function startOver(db: Connection, sessionId: string, into: string, source: string): void {
  const session = sessionKey(db, sessionId)
  const name = nameGivenHere(db, sessionId)
  const data = { reader: readerOf(source), into: into === sessionId ? undefined : into }
  const [seq] = appendEvents(db, sessionId, [newEvent('import.reread', data)])
  setIdsAside(db, session, seq ?? 0)
  deleteLedger(db, session)
  if (name) appendEvents(db, sessionId, [name])
  if (data.into) db.run('UPDATE sessions SET archived = 1 WHERE key = ?', session)
  for (const log of listLogs(db, sessionId)) {
    const files = log.files.map((file) => ({ ...unreadFile(file.path, 0, file), missing: file.missing }))
    saveLog(db, sessionId, { ...log, files })
  }
}
