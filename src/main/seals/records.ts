import type { Connection } from '../store/connection.ts'
import { rangeOf, seqOf } from '../store/keys.ts'
import { type LogRow, scanLog } from '../store/log.ts'
import { forgetPacks } from '../store/packs.ts'

const BATCH_EVENTS = 500

/** A session's events, in order. A batch is short, so that no long read transaction blocks SQLite's checkpoints. */
export function* readRecords(db: Connection, session: number): Generator<LogRow> {
  forgetPacks(db)
  for (let after = 0; ;) {
    const batch: LogRow[] = []
    for (const row of scanLog(db, session, { after, withEmpty: true })) {
      // The next batch would pass over a second event with the same key.
      if (batch.length >= BATCH_EVENTS && row.key > batch.at(-1)!.key) break
      batch.push(row)
    }
    if (batch.length === 0) return
    after = seqOf(batch.at(-1)!.key)
    yield* batch
  }
}

/** By key, the signed bytes of a received file's malformed events. The log has a stand-in for each. */
export const readOriginals = (db: Connection, session: number): Map<number, string> =>
  new Map(
    db
      .statement<[number, string]>('SELECT key, original FROM unreadable_events WHERE key BETWEEN ? AND ?')
      .raw()
      .all(...rangeOf(session)),
  )
