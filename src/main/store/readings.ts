// A session that was read again holds several readings of its log, and only the last one counts. Their events have the
// same ids, so among the stored ids, which the chain does not cover, an earlier reading's are set aside as `SEQ~ID`.
import type { Connection } from './connection.ts'
import { keyOfEvent } from './event-ids.ts'
import { eventKey, seqOf } from './keys.ts'
import { eventAt } from './log.ts'

const STARTS = "SELECT key FROM events INDEXED BY events_by_type WHERE session = ? AND type = 'import.reread'"

/** The `seq` of the latest `import.reread` event, or 0. Whatever counts events of the log itself starts there. */
export const readingStart = (db: Connection, session: number): number =>
  seqOf(db.column<number>(`${STARTS} ORDER BY key DESC LIMIT 1`, session)[0] ?? 0)

export const asidePrefix = (start: number): string => `${start}~`

/** An erased event keeps its id, so that no later reading can store it again. */
export function setIdsAside(db: Connection, session: number, start: number): void {
  const earlier = db.column<number>(
    `${STARTS} AND key < ? ORDER BY key DESC LIMIT 1`,
    session,
    eventKey(session, start),
  )
  const range = { session, prefix: asidePrefix(start), from: seqOf(earlier[0] ?? 0), start }
  db.run(
    `UPDATE events SET id = @prefix || id
     WHERE key >= (@session << 32) + @from AND key < (@session << 32) + @start AND body IS NOT NULL`,
    range,
  )
  db.run(
    `UPDATE packed_ids SET id = @prefix || id WHERE session = @session AND seq >= @from AND seq < @start
       AND NOT EXISTS (SELECT 1 FROM events WHERE key = (@session << 32) + seq AND body IS NULL)`,
    range,
  )
}

/** These events, and the same ones in the session's other readings. */
export function inAllReadings(db: Connection, session: number, seqs: number[]): number[] {
  const prefixes = db.column<number>(STARTS, session).map((key) => asidePrefix(seqOf(key)))
  if (prefixes.length === 0) return seqs
  const twins = seqs.flatMap((seq) => {
    const id = eventAt(db, eventKey(session, seq))?.event.id
    const keys =
      id === undefined ? [] : ['', ...prefixes].flatMap((prefix) => keyOfEvent(db, session, id, prefix) ?? [])
    return keys.filter((key) => eventAt(db, key))
  })
  return [...seqs, ...twins.map(seqOf)]
}
