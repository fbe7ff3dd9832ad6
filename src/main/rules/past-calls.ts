// Past calls, for trying rules on.
import type { PastCall } from '../../shared/api/rules.ts'
import type { Call } from '../../shared/views.ts'
import { readReceived } from '../store/seals.ts'
import type { Connection } from '../store/connection.ts'
import { eventKey, LAST_SEQ } from '../store/keys.ts'
import { readingStart } from '../store/readings.ts'

export interface PastSession {
  key: number
  id: string
  agent: string
  folder: string | null
  project: string | null
  calls: number
}

const BATCH = 2000

/** Newest first. The demo's scripted answers, and those in other people's audit files, say nothing of this person. */
export const pastSessions = (db: Connection): PastSession[] =>
  db
    .all<PastSession>(
      `SELECT key, sessions.id, summary ->> 'agent' AS agent, folder, coalesce(launch ->> 'project', folder) AS project, summary ->> 'toolCalls' AS calls
     FROM summaries CROSS JOIN sessions ON key = session
     WHERE summary ->> 'source' != 'demo'
     ORDER BY updated_at DESC`,
    )
    .filter(({ key }) => readReceived(db, key) === undefined)

/** Newest first, a batch at a time. `promptedOnly` passes over those that nobody was asked about. */
export function* callsOf(db: Connection, session: number, promptedOnly: boolean): Generator<Call[]> {
  for (let last = LAST_SEQ; last > 0;) {
    const calls = db.documents<Call>(
      `SELECT call FROM calls WHERE key BETWEEN ? AND ?
         AND (NOT ? OR (decision != 'none' AND NOT (decision = 'allowed-by-rule' AND instr(call, '"requestSeq":null'))))
       ORDER BY key DESC LIMIT ${BATCH}`,
      eventKey(session, 1),
      eventKey(session, last),
      Number(promptedOnly),
    )
    yield calls
    last = calls.length < BATCH ? 0 : (calls.at(-1)?.seq ?? 0) - 1
  }
}

/** An erased call keeps a row in the log, but has none among the calls. */
export const countErasedCalls = (db: Connection, { key }: PastSession): number =>
  db.column<number>(
    "SELECT count(*) FROM events WHERE session = ? AND type = 'tool.called' AND key > ? AND body IS NULL",
    key,
    eventKey(key, readingStart(db, key)),
  )[0] ?? 0

/** Those that are still there, in the order given. */
export const readPastCalls = (db: Connection, keys: number[]): PastCall[] =>
  keys.flatMap((key) => {
    const row = db.get<Omit<PastCall, 'call'> & { call: string }>(
      `SELECT key, id AS sessionId, summary ->> 'title' AS title, folder, call
       FROM calls CROSS JOIN summaries USING (session) WHERE key = ?`,
      key,
    )
    return row ? { ...row, call: JSON.parse(row.call) as Call } : []
  })
