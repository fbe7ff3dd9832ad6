// Finds the calls and measurements that the ledger has not read yet.
import type { FileChange } from '../../shared/events/index.ts'
import type { Call } from '../../shared/views.ts'
import { RUN_BOUNDS } from './call-audit.ts'
import type { Connection } from '../store/connection.ts'
import { eventKey, LAST_SEQ } from '../store/keys.ts'

const BATCH_CALLS = 500
const CALL_BY_ID = 'SELECT call FROM calls WHERE session = ? AND call_id = ? AND key < ? ORDER BY key DESC LIMIT 1'

/** A call that the ledger has not seen in its present state. */
export interface DueCall {
  call: Call
  /** The call's JSON as SQLite writes it, by which a later change is told. */
  text: string
  /** As the ledger last saw it. */
  before?: Call
}

export interface LedgerBatch {
  session: number
  /** Differs once another process has moved the ledger on, or the events were erased, deleted or read again. */
  stamp: string
  calls: DueCall[]
  /** What changed in the folder during each measurement in this batch, and the calls that it covers. */
  runs: { files: FileChange[]; calls: Call[] }[]
  seq: number
  /** 0 while more batches follow. */
  revision: number
}

export const BEHIND = `FROM summaries LEFT JOIN ledger_progress USING (session)
  WHERE ledger_progress.revision IS NOT summaries.revision`

export const listSessionsBehind = (db: Connection): string[] =>
  db.column(`SELECT id ${BEHIND} ORDER BY updated_at DESC`)

export const stampOf = (db: Connection, session: number): string =>
  JSON.stringify(
    db.get(
      `SELECT seq, revision, (SELECT max(key) FROM events WHERE session = sessions.key AND type IN ('record.erased', 'import.reread')) AS erasure
       FROM sessions LEFT JOIN ledger_progress ON session = key WHERE key = ?`,
      session,
    ) ?? null,
  )

function readRuns(db: Connection, session: number, after: number, upTo: number): LedgerBatch['runs'] {
  const ofType = 'FROM events INDEXED BY events_by_type WHERE session = ? AND type = ?'
  return db
    .all<{ key: number; files: string; ids: string | null }>(
      `SELECT key, body -> '$.data.files' AS files, body -> '$.data.callIds' AS ids
       ${ofType} AND key > ? AND key <= ? AND body IS NOT NULL`,
      session,
      'changes.measured',
      eventKey(session, after),
      eventKey(session, upTo),
    )
    .map(({ key, files, ids }) => {
      const callIds = JSON.parse(ids ?? 'null') as string[] | null
      if (callIds)
        return {
          files: JSON.parse(files) as FileChange[],
          calls: callIds.flatMap((id) => db.documents<Call>(CALL_BY_ID, session, id, key)),
        }
      const starts = RUN_BOUNDS.map(
        (type) =>
          db.column<number | null>(`SELECT max(key) ${ofType} AND key < ?`, session, type, key)[0] ??
          eventKey(session, 0),
      )
      const calls = db.documents<Call>(
        'SELECT call FROM calls WHERE key > ? AND key < ? ORDER BY key',
        Math.max(...starts),
        key,
      )
      return { files: JSON.parse(files) as FileChange[], calls }
    })
}

/** New calls first; then, in the last batches, the open ones that have changed. Undefined when there is nothing to do. */
export function readLedgerBatch(db: Connection, sessionId: string): LedgerBatch | undefined {
  const state = db.get<{ session: number; seq: number | null; revision: number; events: number }>(
    `SELECT session, seq, summaries.revision, summary ->> 'events' AS events ${BEHIND}
     AND session = (SELECT key FROM sessions WHERE id = ?)`,
    sessionId,
  )
  if (!state) return undefined
  const { session } = state
  const added = db.all<{ call: string; open?: string }>(
    'SELECT call FROM calls WHERE key > ? AND key <= ? ORDER BY key LIMIT ?',
    eventKey(session, state.seq ?? 0),
    eventKey(session, LAST_SEQ),
    BATCH_CALLS,
  )
  const changed =
    added.length === BATCH_CALLS
      ? []
      : db.all<{ call: string; open: string }>(
          `SELECT call, open FROM ledger INDEXED BY ledger_open CROSS JOIN calls USING (key)
           WHERE ledger.session = ? AND open IS NOT NULL AND open != call LIMIT ?`,
          session,
          BATCH_CALLS - added.length,
        )
  const calls = [...changed, ...added].map(({ call: text, open }) => ({
    call: JSON.parse(text) as Call,
    text,
    before: open === undefined ? undefined : (JSON.parse(open) as Call),
  }))
  const isLast = calls.length < BATCH_CALLS
  const seq = added.length === BATCH_CALLS ? (calls.at(-1)?.call.seq ?? 0) : state.events
  return {
    session,
    stamp: stampOf(db, session),
    calls,
    runs: readRuns(db, session, state.seq ?? 0, seq),
    seq,
    revision: isLast ? state.revision : 0,
  }
}
