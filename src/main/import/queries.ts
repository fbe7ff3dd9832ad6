// What has been imported, and how far each file has been read.
import { deserialize, serialize } from 'node:v8'
import { constants, zstdCompressSync, zstdDecompressSync } from 'node:zlib'
import type { Source } from '../../shared/events/index.ts'
import { erasedSecrets, holdsErasedSecret } from '../store/removal-list.ts'
import { launchedRuns } from './launched.ts'
import type { Log, LogFile } from './log.ts'
import type { Originals } from './reading.ts'
import { batchHeads } from '../store/heads.ts'
import type { Connection } from '../store/connection.ts'
import { EVENT_IDS, keyOfEvent, shortId } from '../store/event-ids.ts'
import { eventKey, sessionKey } from '../store/keys.ts'
import { readHead } from '../store/log.ts'
import { addSession, readLaunch, sessionOfConversation } from '../store/sessions.ts'

export interface Checkpoint {
  seq: number
  state?: unknown
}

const LOGS = `SELECT imported_logs.rowid, path, source, source_id, sessions.id, files
  FROM imported_logs CROSS JOIN imported_sessions USING (session) CROSS JOIN sessions ON key = session`

type StoredLog = Required<Log>

/** A file is stored without its path if that is the log's, and without empty lists. */
const packFiles = (log: Log): string =>
  JSON.stringify(
    log.files.map(({ path, damagedLines, tornLines, ...rest }) => ({
      path: path === log.path ? undefined : path,
      damagedLines: damagedLines.length > 0 ? damagedLines : undefined,
      tornLines: tornLines.length > 0 ? tornLines : undefined,
      ...rest,
    })),
  )

function unpackFiles(path: string, packed: string): LogFile[] {
  const files = JSON.parse(packed) as Partial<LogFile>[]
  for (const file of files) {
    file.path ??= path
    file.damagedLines ??= []
    file.tornLines ??= []
  }
  return files as LogFile[]
}

/** The driver hands over a list far sooner than an object. */
const selectLogs = (db: Connection, clauses: string, ...values: unknown[]): StoredLog[] =>
  db
    .statement<[number, string, Source, string, string, string]>(`${LOGS} ${clauses}`)
    .raw()
    .all(...values)
    .map(([row, path, source, sourceId, sessionId, files]) => ({
      row,
      path,
      source,
      sourceId,
      sessionId,
      files: unpackFiles(path, files),
    }))

export const listLogs = (db: Connection, sessionId?: string): Log[] =>
  sessionId === undefined
    ? db.inOnePass(() => selectLogs(db, ''))
    : selectLogs(db, 'WHERE imported_logs.session = (SELECT key FROM sessions WHERE id = ?)', sessionId)

/** All logs, a few at a time. One that is saved meanwhile may come again. */
export function* pagesOfLogs(db: Connection): Generator<StoredLog[]> {
  const after = (row = 0): StoredLog[] =>
    db.inOnePass(() => selectLogs(db, 'WHERE imported_logs.rowid > ? ORDER BY imported_logs.rowid LIMIT 500', row))
  for (let page = after(); page.length > 0; page = after(page.at(-1)?.row)) yield page
}

/** Version 1 stored a state as V8 writes it, which starts with this byte. */
const V8_TAG = 0xff

const unpackState = (state: Buffer): Buffer => (state[0] === V8_TAG ? state : zstdDecompressSync(state))

export function readCheckpoint(db: Connection, path: string): Checkpoint & { files?: LogFile[] } {
  const row = db.get<{ seq: number; state: Buffer | null; files: string }>(
    'SELECT seq, state, files FROM imported_logs WHERE path = ?',
    path,
  )
  if (!row) return { seq: 0 }
  return {
    seq: row.seq,
    state: row.state ? deserialize(unpackState(row.state)) : undefined,
    files: unpackFiles(path, row.files),
  }
}

/** V8 writes each string of a state in one of these two ways. */
export function readingsOf(state: Buffer): string[] {
  const bytes = unpackState(state)
  return [bytes.toString('latin1'), bytes.toString('utf16le')]
}

export function packState(state: unknown): Buffer | undefined {
  if (state === undefined) return undefined
  const bytes = serialize(state)
  return zstdCompressSync(bytes, { chunkSize: bytes.length + constants.Z_MIN_CHUNK })
}

/** A state that quotes an erased secret is not kept, and the log is then read from its start. */
export function saveLog(db: Connection, sessionId: string, log: Log, state?: Buffer): void {
  const holdsOne =
    state && erasedSecrets(db.home).length > 0 && readingsOf(state).some((each) => holdsErasedSecret(db.home, each))
  db.run(
    'REPLACE INTO imported_logs VALUES (?, ?, ?, ?, ?)',
    log.path,
    sessionKey(db, sessionId),
    packFiles(log),
    readHead(db, sessionId).count,
    holdsOne ? null : state,
  )
}

export function dropLog(db: Connection, path: string): void {
  db.run('DELETE FROM imported_logs WHERE path = ?', path)
}

export const wasDeleted = (db: Connection, source: Source, sourceId: string): boolean =>
  db.get('SELECT 1 FROM deleted_imports WHERE source = ? AND source_id = ?', source, sourceId) !== undefined

/**
 * The session that a log goes into: that of its conversation. Copies of one log share it. A log gets a session apart
 * when Docket launched the conversation, and so recorded it already, or when a different log claims the same id.
 */
export function sessionForLog(db: Connection, source: Source, sourceId: string, origin: string | null): string {
  return db.write(() => {
    const known = db.get<{ key: number; id: string }>(
      `SELECT key, id FROM imported_sessions JOIN sessions ON key = session
       WHERE source = ? AND source_id = ? AND coalesce(origin = ?, true)`,
      source,
      sourceId,
      origin,
    )
    if (known) {
      db.run('UPDATE imported_sessions SET origin = coalesce(origin, ?) WHERE session = ?', origin, known.key)
      return known.id
    }
    const own = sessionOfConversation(db, source, sourceId)
    const isTaken =
      readLaunch(db, own) ?? db.get('SELECT 1 FROM imported_sessions WHERE session = ?', sessionKey(db, own))
    const id = isTaken ? addSession(db, [`${source}-${sourceId}`, `${source}-${origin ?? ''}`]) : own
    db.run('INSERT INTO imported_sessions VALUES (?, ?, ?, ?)', sessionKey(db, id), source, sourceId, origin)
    db.run('DELETE FROM deleted_imports WHERE source = ? AND source_id = ?', source, sourceId)
    return id
  })
}

/** A new reader may find that a log is another agent's, or starts with another record. */
export function moveToSource(
  db: Connection,
  sessionId: string,
  source: Source,
  sourceId: string,
  origin: string | null,
): void {
  const session = sessionKey(db, sessionId)
  db.run(
    'UPDATE imported_sessions SET source = ?, source_id = ?, origin = coalesce(?, origin) WHERE session = ?',
    source,
    sourceId,
    origin,
    session,
  )
  db.run('UPDATE OR IGNORE conversations SET agent = ?, native_id = ? WHERE session = ?', source, sourceId, session)
}

/** The agent's other sessions, but for those that are about to be read again. */
export function originalsFor(db: Connection, log: Log, outdated?: Map<string, unknown>): Originals {
  const { source, sourceId } = log
  return {
    wasLaunched: launchedRuns(db, log),
    holderOf: ({ id, timestamp }) =>
      db
        .all<{ session: number; id: string }>(
          `SELECT session, sessions.id FROM events INDEXED BY prompts_by_id
             CROSS JOIN imported_sessions USING (session) CROSS JOIN sessions ON sessions.key = session
           WHERE type = 'user.message_submitted' AND events.id IN (?, ?) AND source = ? AND source_id != ?
             AND coalesce(body ->> 'timestamp' = ?, true)`,
          shortId(id),
          id,
          source,
          sourceId,
          timestamp,
        )
        .find((holder) => !outdated?.has(holder.id))?.session,
    has: (session, id) => keyOfEvent(db, session, id) !== undefined,
  }
}

/** The stored ids of the events whose whole content was erased before `seq`. */
export const listErasedIds = (db: Connection, session: number, seq: number): string[] =>
  db.get("SELECT 1 FROM events WHERE session = ? AND type = 'record.erased'", session)
    ? db.column(
        `SELECT id FROM ${EVENT_IDS} WHERE session = ? AND id NOT NULL
           AND key IN (SELECT key FROM events WHERE key > ? AND key < ? AND body IS NULL)`,
        session,
        eventKey(session, 0),
        eventKey(session, seq),
      )
    : []

/** An import can be done again after a power cut, so its own commits need not wait for the disk. */
export function tuneForImport(db: Connection): Connection {
  db.sqlite.exec('PRAGMA synchronous = NORMAL; PRAGMA busy_timeout = 30000; PRAGMA wal_autocheckpoint = 4000')
  // Another writer's commit empties the cache anyway.
  db.sqlite.pragma('cache_size = -6000')
  // What undoes a nested write would otherwise go to a temporary file.
  db.sqlite.pragma('temp_store = MEMORY')
  batchHeads(db)
  return db
}
