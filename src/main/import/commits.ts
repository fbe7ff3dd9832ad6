// Most logs are short, and a commit costs more than storing one of them. So writes that wait together commit together.
import { setImmediate as nextTurn, setTimeout as pause } from 'node:timers/promises'
import type { Connection } from '../store/connection.ts'
import { keepingHeadsOpen } from '../store/heads-file.ts'

/**
 * A transaction takes no further write after `holdMs`. SQLite keeps no queue of writers, so the import then waits for
 * `gap` times as long as it wrote. While a session runs, its gate waits for the same lock.
 */
const PACES = { besideSession: { holdMs: 15, gap: 0.6 }, alone: { holdMs: 60, gap: 0.1 } }
const LONGEST_TURN_MS = 200

interface Write {
  /** Returns what settles its promise, once the transaction is committed. */
  run(): () => void
  reject(error: unknown): void
}

const queues = new WeakMap<Connection, Write[]>()

/** When the next transaction of an import may begin, by the clock that threads share. */
let turns: BigInt64Array = new BigInt64Array(new SharedArrayBuffer(8))

export const sharedTurns = (): BigInt64Array => turns

/** Has this thread leave its gaps together with the one that gave `shared`. */
export function takeTurnsBy(shared: BigInt64Array): void {
  turns = shared
}

const inMs = (ms: number): bigint => process.hrtime.bigint() + BigInt(Math.round(ms * 1e6))

/** A turn runs out by itself, so a thread that fails holds nobody up. SQLite's lock is what keeps writers apart. */
function takeTurn(): boolean {
  const next = Atomics.load(turns, 0)
  // No timer is shorter than this.
  return next < inMs(1) && Atomics.compareExchange(turns, 0, next, inMs(LONGEST_TURN_MS)) === next
}

function commitSome(db: Connection, queue: Write[]): void {
  const settlers: (() => void)[] = []
  try {
    db.write(() => {
      const lockedAt = performance.now()
      const { holdMs, gap } = db.get('SELECT 1 FROM sessions WHERE owner IS NOT NULL')
        ? PACES.besideSession
        : PACES.alone
      keepingHeadsOpen(() => {
        for (const write of queue) {
          settlers.push(write.run())
          if (performance.now() - lockedAt > holdMs) break
        }
      })
      Atomics.store(turns, 0, inMs((performance.now() - lockedAt) * gap))
    })
  } catch (error) {
    Atomics.store(turns, 0, inMs(0))
    for (const write of queue.splice(0)) write.reject(error)
    return
  }
  queue.splice(0, settlers.length)
  for (const settle of settlers) settle()
}

async function drain(db: Connection, queue: Write[]): Promise<void> {
  while (queue.length > 0) {
    // The logs that were just served read on here, which is what fills the gap.
    await nextTurn()
    while (!takeTurn()) await pause(1)
    commitSome(db, queue)
  }
}

/** Like `db.write`. A failure undoes only this work, unless SQLite has given up the whole transaction. */
export function writeSoon<Result>(db: Connection, work: () => Result): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Result>()
  function run(): () => void {
    try {
      const result = db.write(work)
      return () => resolve(result)
    } catch (error) {
      if (!db.sqlite.inTransaction) throw error
      return () => reject(error)
    }
  }
  const queue = queues.get(db) ?? []
  queues.set(db, queue)
  if (queue.push({ run, reject }) === 1) void drain(db, queue)
  return promise
}
