// An agent logs the same long instructions in every session. A passage that keeps coming back is stored once, and packs
// hold zeros in its place. It goes when the last pack that uses it does.
import { crc32 } from 'node:zlib'
import type { Connection } from './connection.ts'

export interface Passage {
  /** In a pack's unpacked bytes. */
  start: number
  bytes: Buffer
}

const LEAST_BYTES = 512
/** A passage has about this many paragraphs. */
const PARAGRAPHS = 16
/** A passage is stored unpacked, which pays from its third use. */
const LEAST_SIGHTINGS = 3
const MOST_REMEMBERED = 50_000

/** In how many packs this thread has seen a passage, by its checksum. */
const sightings = new Map<number, number>()

/** The text itself decides where it is cut, so a change in one paragraph leaves the other passages as they were. */
function* cut(json: Buffer, offset: number): Generator<Passage> {
  const text = json.toString('latin1')
  const last = text.lastIndexOf('\\n')
  for (let start = text.indexOf('\\n'), at = start; at < last;) {
    const found = text.indexOf('\\n\\n', at + 1)
    const end = found === -1 ? last : found
    if (end === last || (end - at) % PARAGRAPHS === 0) {
      if (end - start >= LEAST_BYTES) yield { start: offset + start, bytes: json.subarray(start, end) }
      start = end
    }
    at = end
  }
}

/** Moves the passages that are worth sharing out of these events' places in a pack's bytes. */
export function takePassages(db: Connection, bytes: Buffer, places: [start: number, end: number][]): Passage[] {
  const passages = places.flatMap(([start, end]) =>
    end - start < LEAST_BYTES ? [] : [...cut(bytes.subarray(start, end), start)],
  )
  if (sightings.size > MOST_REMEMBERED) sightings.clear()
  return [...Map.groupBy(passages, (passage) => crc32(passage.bytes))].flatMap(([checksum, alike]) => {
    const seen = (sightings.get(checksum) ?? 0) + 1
    sightings.set(checksum, seen)
    if (seen < LEAST_SIGHTINGS && !db.get('SELECT 1 FROM passages WHERE checksum = ?', checksum)) return []
    return alike.map(({ start, bytes: place }) => {
      const copy = Buffer.from(place)
      place.fill(0)
      return { start, bytes: copy }
    })
  })
}

/** Inside a write. */
export function storePassages(db: Connection, pack: number, passages: Passage[]): void {
  for (const { start, bytes } of passages) {
    const values = [crc32(bytes), bytes]
    const passage =
      db.column('SELECT key FROM passages WHERE checksum = ? AND bytes = ?', values)[0] ??
      db.run('INSERT INTO passages VALUES (NULL, ?, ?)', values).lastInsertRowid
    db.run('INSERT INTO passage_uses VALUES (?, ?, ?)', pack, start, passage)
  }
}

export const readPassages = (db: Connection, pack: number): Passage[] =>
  db.all('SELECT start, bytes FROM passage_uses CROSS JOIN passages ON key = passage WHERE pack = ?', pack)
