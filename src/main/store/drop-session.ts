import type { Connection } from './connection.ts'
import { DERIVED_TABLES } from './derived.ts'
import { rangeOf } from './keys.ts'

export const LEDGER_TABLES = ['ledger', 'ledger_files']

const ROWS_PER_STEP = 32

/** Deletes a few rows from each table, and returns whether any may be left. */
const deleteSome = (db: Connection, tables: string[], where: string, ...values: number[]): boolean =>
  tables
    .map((table) => db.run(`DELETE FROM ${table} WHERE ${where} LIMIT ${ROWS_PER_STEP}`, ...values).changes)
    .includes(ROWS_PER_STEP)

export const deleteSomeByKey = (db: Connection, tables: string[], session: number): boolean =>
  deleteSome(db, tables, 'key BETWEEN ? AND ?', ...rangeOf(session))

function clearSome(db: Connection, session: number): boolean {
  const hasKeyed = deleteSomeByKey(db, [...LEDGER_TABLES, 'events', 'packs', 'unreadable_events'], session)
  const isMore = deleteSome(db, [...DERIVED_TABLES, 'packed_ids'], 'session = ?', session) || hasKeyed
  if (!isMore) db.run('DELETE FROM dropped_sessions WHERE session = ?', session)
  return isMore
}

/** Inside a write: takes a session out of every list and look-up. The bulk of its rows waits for `clearSomeDropped`. */
export function unlistSession(db: Connection, session: number): void {
  for (const table of ['summaries', 'writes']) db.run(`DELETE FROM ${table} WHERE session = ?`, session)
  db.run("DELETE FROM rules WHERE scope = 'session' AND place = (SELECT id FROM sessions WHERE key = ?)", session)
  db.run('DELETE FROM sessions WHERE key = ?', session)
  db.run('INSERT OR IGNORE INTO dropped_sessions VALUES (?)', session)
}

export const nextDropped = (db: Connection): number | undefined =>
  db.column<number>('SELECT session FROM dropped_sessions LIMIT 1')[0]

/** Inside a write: one small step. Returns whether there was anything to clear. */
export function clearSomeDropped(db: Connection): boolean {
  const session = nextDropped(db)
  if (session !== undefined) clearSome(db, session)
  return session !== undefined
}

/** Inside a write: the whole session at once. */
export function dropSession(db: Connection, session: number): void {
  unlistSession(db, session)
  while (clearSome(db, session));
}
