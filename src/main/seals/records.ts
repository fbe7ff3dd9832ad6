import { Flaw } from '../chain/verify/flaw.ts'
import type { Connection } from '../store/connection.ts'
import { rangeOf, seqOf } from '../store/keys.ts'
import { type LogRow, scanLog, type Stretch } from '../store/log.ts'
import { forgetPacks, type Pack, PackedEvent } from '../store/packs.ts'
import { LONG_SESSION, readAhead } from './read-ahead.ts'

const BATCH_BYTES = 2 ** 19
/** About what a row takes beside its body. */
const ROW_BYTES = 100

/**
 * The next few events, in order. A batch is short, so that no long read transaction blocks SQLite's checkpoints. It
 * ends neither inside a pack nor between two events with one key, of which the next batch would miss the second.
 */
function readBatch(db: Connection, session: number, stretch: Stretch): LogRow[] {
  const batch: LogRow[] = []
  let [bytes, end] = [0, 0]
  for (const row of scanLog(db, session, { ...stretch, withEmpty: true })) {
    if (bytes >= BATCH_BYTES && row.key > end) break
    bytes += ROW_BYTES + (row instanceof PackedEvent ? row.pack.row.size / row.pack.count : (row.body?.length ?? 0))
    end = Math.max(end, row instanceof PackedEvent ? row.pack.key + row.pack.row.span : row.key)
    batch.push(row)
  }
  return batch
}

/** A session's events, in order, read anew from the file. `expected` is about how many there are. */
export function* readRecords(db: Connection, session: number, expected: number): Generator<LogRow> {
  forgetPacks(db)
  // Another connection would not see what this one's open transaction sees.
  const ahead = expected >= LONG_SESSION && !db.sqlite.inTransaction ? readAhead(db, session) : undefined
  let damaged: Pack | undefined
  const stretch = { readPack: ahead?.readPack, onDamaged: (pack: Pack) => void (damaged ??= pack) }
  try {
    for (let after = 0, batch; (batch = readBatch(db, session, { ...stretch, after })).length > 0;) {
      after = seqOf(batch.at(-1)!.key)
      for (const row of batch) yield row
    }
    if (damaged) throw new Flaw('edited', seqOf(damaged.key))
  } finally {
    ahead?.stop()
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
