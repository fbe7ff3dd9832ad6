import type { Connection } from '../connection.ts'
import { eventKey, LAST_SEQ } from '../keys.ts'

const BATCH_BYTES = 2 ** 20

/** SQLite puts each line together, which spares a copy of every column. */
const LINES = `
  SELECT key, type, CAST(concat(
    '{"seq":', key - @base, ',"chain":"', lower(hex(chain)),
    iif(salt IS NULL, concat('","digest":"', lower(hex(digest)), '"'), concat('","salt":"', lower(hex(salt)), '","event":')),
    coalesce(original, body), '}') AS BLOB) AS line
  FROM events LEFT JOIN unreadable_events USING (key) WHERE key > @after AND key <= @last ORDER BY key`

interface LineRow {
  key: number
  type: string
  line: Buffer
}

/** A session's events as the lines of its audit file. It reads in short turns, so that no snapshot holds the log back. */
export function* readRecordLines(db: Connection, session: number): Generator<LineRow> {
  const base = eventKey(session, 0)
  for (let after = base; ;) {
    const batch: LineRow[] = []
    let bytes = 0
    for (const row of db
      .statement<LineRow>(LINES)
      .iterate({ base: BigInt(base), after, last: eventKey(session, LAST_SEQ) })) {
      batch.push(row)
      after = row.key
      if ((bytes += row.line.length) > BATCH_BYTES) break
    }
    if (batch.length === 0) return
    yield* batch
  }
}
