// A log that is read again gives its events new numbers, in the same session or in one that takes the log over. Their ids
// stay the same.
import type { Connection } from '../store/connection.ts'
import { recordIdOf } from '../store/event-ids.ts'
import { sessionKey } from '../store/keys.ts'
import { readEvents } from '../store/log.ts'
import { readingStart } from '../store/readings.ts'

const PAGE_EVENTS = 1000

/** The `seq` of each event, by its id. */
type Reading = Map<string, number>

/** The stored sessions that took this one's logs over, from it or from each other. */
export const listReadInto = (db: Connection, sessionId: string): string[] =>
  db.column(
    `WITH RECURSIVE heirs (id) AS (
       SELECT @sessionId UNION
       SELECT body ->> '$.data.into' FROM heirs CROSS JOIN sessions USING (id)
       CROSS JOIN events ON session = sessions.key AND type = 'import.reread'
     ) SELECT id FROM heirs CROSS JOIN sessions USING (id) WHERE id != @sessionId`,
    { sessionId },
  )

function readingsOf(db: Connection, sessionId: string): Reading[] {
  const readings: Reading[] = [new Map()]
  for (let after = 0, page; (page = readEvents(db, sessionId, after, PAGE_EVENTS)).length > 0;)
    for (const { seq, event } of page) {
      if (event.type === 'import.reread') readings.push(new Map())
      readings.at(-1)?.set(event.id, seq)
      after = seq
    }
  return readings
}

/**
 * The numbers that these events of session `from` have in every reading of session `to`. A newer reader may put a
 * record's text into an event that the older one did not make, so such an event counts too.
 */
export function sameEvents(db: Connection, from: string, seqs: number[], to: string): number[] {
  if (seqs.length === 0 || (from === to && readingStart(db, sessionKey(db, to)) === 0)) return seqs
  const [chosen, sources] = [new Set(seqs), readingsOf(db, from)]
  const targets = from === to ? sources : readingsOf(db, to)
  const found = from === to ? [...seqs] : []
  for (const source of sources) {
    const records = new Set([...source].flatMap(([id, seq]) => (chosen.has(seq) ? recordIdOf(id) : [])))
    for (const target of targets)
      for (const [id, seq] of target) {
        const twin = source.get(id)
        if (twin === undefined ? records.has(recordIdOf(id)) : chosen.has(twin)) found.push(seq)
      }
  }
  return found
}
