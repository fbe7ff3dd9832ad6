import { decisionClass } from '../../../shared/projection/calls.ts'
import type { Call } from '../../../shared/views.ts'
import { type CallReview, isTallied, type TallyEntry } from '../../audit/review.ts'
import type { Connection } from '../connection.ts'
import { eventKey, LAST_SEQ } from '../keys.ts'
import { bitOf } from './overview.ts'

const BATCH_CALLS = 500
const QUARTER_HOUR = 900_000

/** A call that the ledger has not seen in its present state. */
export interface DueCall {
  call: Call
  /** As the ledger last saw it. */
  before?: Call
}

export interface LedgerBatch {
  session: number
  /** Differs once another process has moved the ledger on, or the events were erased or deleted. */
  stamp: string
  calls: DueCall[]
  seq: number
  /** 0 while more batches follow. */
  revision: number
}

export const BEHIND = `FROM summaries LEFT JOIN ledger_progress USING (session)
  WHERE ledger_progress.revision IS NOT summaries.revision`

export const listSessionsBehind = (db: Connection): string[] =>
  db.column(`SELECT id ${BEHIND} ORDER BY updated_at DESC`)

const stampOf = (db: Connection, session: number): string =>
  JSON.stringify(
    db.get(
      `SELECT seq, revision, (SELECT max(key) FROM events WHERE session = sessions.key AND type = 'record.erased') AS erasure
       FROM sessions LEFT JOIN ledger_progress ON session = key WHERE key = ?`,
      session,
    ) ?? null,
  )

/** New calls first; then, in the last batches, the open ones that have changed. Undefined when there is nothing to do. */
export function readLedgerBatch(db: Connection, sessionId: string): LedgerBatch | undefined {
  const state = db.get<{ session: number; seq: number | null; revision: number; events: number }>(
    `SELECT session, seq, summaries.revision, summary ->> 'events' AS events ${BEHIND}
     AND session = (SELECT key FROM sessions WHERE id = ?)`,
    sessionId,
  )
  if (!state) return undefined
  const { session } = state
  const added = db.documents<Call>(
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
  const calls = [
    ...changed.map(({ call, open }) => ({ call: JSON.parse(call) as Call, before: JSON.parse(open) as Call })),
    ...added.map((call) => ({ call })),
  ]
  const isLast = calls.length < BATCH_CALLS
  const seq = added.length === BATCH_CALLS ? (added.at(-1)?.seq ?? 0) : state.events
  return { session, stamp: stampOf(db, session), calls, seq, revision: isLast ? state.revision : 0 }
}

const addToTotals = (db: Connection, key: number, calls: 1 | -1): unknown =>
  db.run(
    `INSERT INTO ledger_totals
     SELECT session, called_at - called_at % ${QUARTER_HOUR}, project, agent, decision, marks, changed, own, ? FROM ledger WHERE key = ?
     ON CONFLICT DO UPDATE SET calls = calls + excluded.calls`,
    calls,
    key,
  )

function addToTally(db: Connection, session: number, key: number, entry: TallyEntry): void {
  const [calls] = db.column<number>(
    `INSERT INTO ledger_tallies VALUES (@session, @kind, @name, 1, @linesAdded, @linesRemoved, @key, @key)
     ON CONFLICT DO UPDATE SET calls = calls + 1, last_key = max(last_key, @key),
       lines_added = lines_added + @linesAdded, lines_removed = lines_removed + @linesRemoved
     RETURNING calls`,
    { ...entry, session, key },
  )
  if (calls === 1) db.run(`UPDATE ledger_progress SET ${entry.kind} = ${entry.kind} + 1 WHERE session = ?`, session)
}

/** Does nothing when the batch is out of date. */
export function writeLedgerBatch(
  db: Connection,
  { session, stamp, seq, revision }: LedgerBatch,
  reviewed: (DueCall & CallReview)[],
  { project, own }: { project: string; own: boolean },
): void {
  db.write(() => {
    if (stampOf(db, session) !== stamp) return
    db.run('INSERT OR IGNORE INTO ledger_progress (session) VALUES (?)', session)
    db.run('UPDATE ledger_progress SET seq = ?, revision = ? WHERE session = ?', seq, revision, session)
    for (const { call, before, marks, entries, paths } of reviewed) {
      const key = eventKey(session, call.seq)
      const changed = Number(entries.some(({ kind }) => kind === 'file'))
      const isOpen =
        call.resultSeq === null || (call.verdict !== 'allowed' && call.verdict !== 'denied' && call.requestSeq !== null)
      if (before) addToTotals(db, key, -1)
      db.run(
        'REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
        key,
        session,
        call.calledAt,
        project,
        call.agentName,
        decisionClass(call),
        marks.reduce((bits, mark) => bits | bitOf(mark), 0),
        changed,
        Number(own),
        isOpen ? JSON.stringify(call) : null,
      )
      addToTotals(db, key, 1)
      for (const path of paths) db.run('REPLACE INTO ledger_files VALUES (?, ?, ?)', key, path, changed)
      for (const entry of entries) if (!before || !isTallied(before, entry.kind)) addToTally(db, session, key, entry)
    }
  })
}

export function deleteLedger(db: Connection, session: number): void {
  for (const table of ['ledger', 'ledger_files'])
    db.run(`DELETE FROM ${table} WHERE key BETWEEN ? AND ?`, eventKey(session, 0), eventKey(session, LAST_SEQ))
  for (const table of ['ledger_progress', 'ledger_totals', 'ledger_tallies'])
    db.run(`DELETE FROM ${table} WHERE session = ?`, session)
}
