// Brings the usage tables up to date. While they are, this loads neither the price table nor a parser.
import { hash } from 'node:crypto'
import { setTimeout as delay } from 'node:timers/promises'
import { codeOf } from '../../shared/errors.ts'
import type { Usage } from '../../shared/usage.ts'
import { readPricesText, TABLE_VERSION } from '../config/prices/file.ts'
import type { Connection } from '../store/connection.ts'
import { LOCK_PATIENCE_MS } from '../store/failures.ts'
import { sessionKey } from '../store/keys.ts'
import { readSessionUsage } from './read.ts'

/** Raise it whenever the way of counting or pricing changes. */
const COUNTING_VERSION = 1

/** Tells time zones apart without `Intl`, which is slow to start. */
const zone = (): number[] => Array.from({ length: 53 }, (_, week) => new Date(2026, 0, 7 * week).getTimezoneOffset())

/** All that the stored days and costs depend on, beside the events. */
export const basisOf = (prices: string): string =>
  hash('sha256', JSON.stringify([COUNTING_VERSION, TABLE_VERSION, zone(), prices]))

export const storedBasis = (db: Connection): string | undefined =>
  db.column<string>("SELECT value FROM meta WHERE name = 'usage_basis'")[0]

/** A received session is never marked, so it is due from when all of it is stored until it is first counted. */
const NEXT_DUE = `SELECT session FROM usage_progress WHERE due UNION ALL
  SELECT session FROM received_files CROSS JOIN summaries USING (session)
  WHERE received_files.session NOT IN (SELECT session FROM usage_progress) AND summary ->> 'events' >= seal ->> 'count' LIMIT 1`

export function nextDue(db: Connection, session?: number): number | undefined {
  if (session === undefined) return db.column<number>(NEXT_DUE)[0]
  return db.column<number>(
    'SELECT key FROM sessions LEFT JOIN usage_progress ON session = key WHERE key = ? AND coalesce(due, 1)',
    session,
  )[0]
}

const keyOf = (db: Connection, sessionId?: string): number | undefined =>
  sessionId === undefined ? undefined : sessionKey(db, sessionId)

export const isUsageDue = (db: Connection, sessionId?: string): boolean =>
  storedBasis(db) !== basisOf(readPricesText(db.home)) || nextDue(db, keyOf(db, sessionId)) !== undefined

/** One step, for one session or all. `isFirst` lets it start over, which two processes must not do by turns. */
export async function countUsage(db: Connection, isFirst: boolean, sessionId?: string): Promise<boolean> {
  const { countSome } = await import('./count.ts')
  const prices = readPricesText(db.home)
  if (isFirst && storedBasis(db) !== basisOf(prices))
    db.write(() => {
      db.run('UPDATE usage_progress SET seq = 0, due = 1')
      db.run("REPLACE INTO meta VALUES ('usage_basis', ?)", basisOf(prices))
    })
  return countSome(db, prices, keyOf(db, sessionId))
}

/** For a command that only reads, and so must not wait for the store's lock. */
export const peekUsage = async (db: Connection, sessionId: string): Promise<Usage> =>
  isUsageDue(db, sessionId)
    ? (await import('./count.ts')).priceSession(db, sessionKey(db, sessionId))
    : readSessionUsage(db, sessionId).total

export async function updateUsage(db: Connection): Promise<void> {
  if (!isUsageDue(db)) return
  for (let steps = 0; await countUsage(db, steps === 0); steps++)
    // SQLite has no queue for its lock, so a writer in another process needs a gap to get its turn.
    if (steps % 5 === 4) await delay(5)
}

/** Spares later listings the pricing, unless the store is locked or cannot be written. */
export async function updateUsageIfFree(db: Connection): Promise<void> {
  db.sqlite.pragma('busy_timeout = 0')
  try {
    await updateUsage(db)
  } catch (error) {
    if (!codeOf(error)?.startsWith('SQLITE_')) throw error
  } finally {
    db.sqlite.pragma(`busy_timeout = ${LOCK_PATIENCE_MS}`)
  }
}
