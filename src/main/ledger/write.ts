import { decisionClass } from '../../shared/projection/calls.ts'
import { type CallAudit, type CommandChanges, isTallied, type TallyEntry } from './call-audit.ts'
import type { Connection } from '../store/connection.ts'
import { eventKey } from '../store/keys.ts'
import { type DueCall, type LedgerBatch, stampOf } from './due.ts'
import { bitOf, marksIn, REVIEWED } from './overview.ts'
import { Reviews } from './reviews.ts'
import type { CallContext } from './call-context.ts'
import { projectOfSession } from '../store/projects.ts'

const QUARTER_HOUR = 900_000

const addToTotals = (db: Connection, key: number, calls: 1 | -1): unknown =>
  db.run(
    `INSERT INTO ledger_totals
     SELECT session, called_at - called_at % ${QUARTER_HOUR}, project, program, model, branch, agent, decision, marks, changed, own, ? FROM ledger WHERE key = ?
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

const hasChanged = (db: Connection, key: number): boolean =>
  db.get('SELECT 1 FROM ledger WHERE key = ? AND changed', key) !== undefined

function addCommandChanges(db: Connection, session: number, { suspects, entries }: CommandChanges): void {
  const keys = suspects.map(({ seq }) => eventKey(session, seq))
  const names = JSON.stringify(entries.map(({ name }) => name))
  for (const key of keys) {
    addToTotals(db, key, -1)
    db.run('UPDATE ledger SET changed = 1 WHERE key = ?', key)
    addToTotals(db, key, 1)
    db.run('REPLACE INTO ledger_files SELECT ?, value FROM json_each(?)', key, names)
  }
  for (const entry of entries) addToTally(db, session, keys.at(-1) ?? 0, entry)
}

function applyReviews(db: Connection, session: number): void {
  const reviews = Reviews.read(db, session)
  for (const call of reviews.calls) {
    const rows = db.all<{ key: number; marks: number }>(
      'SELECT key, marks FROM calls CROSS JOIN ledger USING (key) WHERE calls.session = ? AND call_id = ? AND ledger.called_at = ?',
      session,
      call.callId,
      call.calledAt,
    )
    for (const { key, marks } of rows) {
      const wanted = reviews.of(call, marksIn(marks)) ? marks | REVIEWED : marks & ~REVIEWED
      if (wanted === marks) continue
      addToTotals(db, key, -1)
      db.run('UPDATE ledger SET marks = ? WHERE key = ?', wanted, key)
      addToTotals(db, key, 1)
    }
  }
}

/** Does nothing when the batch is out of date. */
export function writeLedgerBatch(
  db: Connection,
  { session, stamp, seq, revision }: LedgerBatch,
  audited: (DueCall & CallAudit & CallContext)[],
  commandChanges: CommandChanges[],
  { program, own }: { program: string; own: boolean },
): void {
  db.write(() => {
    if (stampOf(db, session) !== stamp) return
    const project = projectOfSession(db, session)
    db.run('INSERT OR IGNORE INTO ledger_progress (session) VALUES (?)', session)
    db.run('UPDATE ledger_progress SET seq = ?, revision = ? WHERE session = ?', seq, revision, session)
    for (const { call, text, before, marks, entries, paths, model, branch } of audited) {
      const key = eventKey(session, call.seq)
      const changed = Number(
        entries.some(({ kind }) => kind === 'file') || (before !== undefined && hasChanged(db, key)),
      )
      const isOpen =
        call.resultSeq === null || (call.verdict !== 'allowed' && call.verdict !== 'denied' && call.requestSeq !== null)
      if (before) addToTotals(db, key, -1)
      db.run(
        'REPLACE INTO ledger VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
        key,
        session,
        call.calledAt,
        project,
        call.agentName,
        decisionClass(call),
        marks.reduce((bits, mark) => bits | bitOf(mark), 0),
        changed,
        Number(own),
        isOpen ? text : null,
        program,
        model,
        branch,
      )
      addToTotals(db, key, 1)
      for (const path of paths) db.run('REPLACE INTO ledger_files VALUES (?, ?)', key, path)
      for (const entry of entries) if (!before || !isTallied(before, entry.kind)) addToTally(db, session, key, entry)
    }
    for (const changes of commandChanges) addCommandChanges(db, session, changes)
    if (revision !== 0) applyReviews(db, session)
  })
}
