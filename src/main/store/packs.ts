// Bulky events are compressed together, in packs. The `body` of such an event's row is a pointer, `@SEQ,START,END`: the
// pack that starts at that `seq`, and the event's bytes in it. Read the body of a `PACKED_TYPES` event through `unpack`.
import zlib from 'node:zlib'
import type { EventType } from '../../shared/events/index.ts'
import type { Connection } from './connection.ts'
import { seqOf } from './keys.ts'

/**
 * SQL cannot look into these. Every other type stays JSON, for `body ->> …`. Usage has packs of its own, since it is
 * counted without the rest.
 */
const PACKED_TYPES: EventType[][] = [
  [
    'tool.called',
    'tool.result',
    'permission.requested',
    'permission.granted',
    'assistant.message_completed',
    'context.compacted',
    'engine.event',
  ],
  ['usage.recorded'],
]

/** Reading one event unpacks its whole pack. */
const PACK_CHARACTERS = 2 ** 17
/** Less than both of these, such as a live call and its decision, gains too little. */
const [LEAST_CHARACTERS, LEAST_EVENTS] = [2 ** 12, 4]
const KEPT_PACKS = 8
/** A character of a string takes at most this many bytes. */
const WIDEST = 3

const filling = Buffer.allocUnsafe(WIDEST * PACK_CHARACTERS)

const kept = new WeakMap<Connection, Map<number, Buffer>>()

export const forgetPacks = (db: Connection): void => void kept.delete(db)

/** Packs stay unpacked only for this turn of the event loop, so erased text does not linger in other connections. */
function keep(db: Connection, key: number, bytes: Buffer): Buffer {
  let packs = kept.get(db)
  if (!packs) {
    kept.set(db, (packs = new Map()))
    setImmediate(forgetPacks, db)
  }
  if (packs.set(key, bytes).size > KEPT_PACKS) packs.delete(packs.keys().next().value!)
  return bytes
}

/** A pack that is missing or damaged reads as empty, so a check of the chain names its first event as edited. */
function readPack(db: Connection, key: number): Buffer {
  const row = db.get<{ size: number; bytes: Buffer }>('SELECT size, bytes FROM packs WHERE key = ?', key)
  try {
    return row ? zlib.zstdDecompressSync(row.bytes, { chunkSize: row.size + zlib.constants.Z_MIN_CHUNK }) : Buffer.of()
  } catch {
    return Buffer.of()
  }
}

const compress = (bytes: Buffer): Buffer =>
  zlib.zstdCompressSync(bytes, {
    chunkSize: (bytes.length >> 1) + zlib.constants.Z_MIN_CHUNK,
    params: { [zlib.constants.ZSTD_c_compressionLevel]: 1 },
  })

function writePack(db: Connection, key: number, size: number, packed: Buffer): void {
  db.run('REPLACE INTO packs VALUES (?, ?, ?)', key, size, packed)
  kept.get(db)?.delete(key)
  db.onRollback(() => forgetPacks(db))
}

const isPointer = (stored: string): boolean => stored[0] === '@'

function follow(key: number, pointer: string): [pack: number, start: number, end: number] {
  // This runs for every event that is read, and `split` takes three times as long.
  const [first, last] = [pointer.indexOf(','), pointer.lastIndexOf(',')]
  const seq = Number(pointer.slice(1, first))
  return [key - seqOf(key) + seq, Number(pointer.slice(first + 1, last)), Number(pointer.slice(last + 1))]
}

/** An event's JSON, as text or as bytes. Call it while the row is being iterated, or in its transaction. */
export function unpackBytes(db: Connection, key: number, stored: string): string | Buffer {
  if (!isPointer(stored)) return stored
  const [packKey, start, end] = follow(key, stored)
  return (kept.get(db)?.get(packKey) ?? keep(db, packKey, readPack(db, packKey))).subarray(start, end)
}

/** `unpackBytes`, always as text. */
export const unpack = (db: Connection, key: number, stored: string): string => unpackBytes(db, key, stored).toString()

/** Inside a write: overwrites these rows' bytes in their packs. The other events keep their places. */
export function blankInPacks(db: Connection, rows: { key: number; body: string }[]): void {
  const places = rows.filter(({ body }) => isPointer(body)).map(({ key, body }) => follow(key, body))
  for (const [packKey, inPack] of Map.groupBy(places, ([key]) => key)) {
    const bytes = readPack(db, packKey)
    for (const [, start, end] of inPack) bytes.subarray(start, end).fill(0)
    writePack(db, packKey, bytes.length, compress(bytes))
  }
}

export interface Pack {
  size: number
  bytes: Buffer
  /** Each event's index among those that were given, and its place in the unpacked bytes. */
  members: [index: number, start: number, end: number][]
}

interface Unpacked {
  index: number
  body: string
}

function fill(events: Unpacked[], characters: number): Pack {
  const bytes = characters > PACK_CHARACTERS ? Buffer.allocUnsafe(Buffer.byteLength(events[0]!.body)) : filling
  let size = 0
  const members = events.map(({ index, body }): Pack['members'][0] => [index, size, (size += bytes.write(body, size))])
  const packed = compress(bytes.subarray(0, size))
  // Text that is erased later must not linger here.
  bytes.fill(0, 0, size)
  return { size, bytes: packed, members }
}

function* packsOf(events: Unpacked[]): Generator<Pack> {
  let [first, characters] = [0, 0]
  for (const [at, { body }] of events.entries()) {
    if (at > first && characters + body.length > PACK_CHARACTERS) {
      yield fill(events.slice(first, at), characters)
      ;[first, characters] = [at, 0]
    }
    characters += body.length
  }
  if (characters >= LEAST_CHARACTERS || events.length >= LEAST_EVENTS) yield fill(events.slice(first), characters)
}

/** Compresses events of one session, which needs no lock. An event with no `type` stays out. */
export function pack(events: { type?: string; body?: string }[]): Pack[] {
  const groups = PACKED_TYPES.map((): Unpacked[] => [])
  for (const [index, { type, body = '' }] of events.entries())
    groups[PACKED_TYPES.findIndex((types) => types.includes(type as EventType))]?.push({ index, body })
  return groups.flatMap((group) => [...packsOf(group)])
}

/** Inside a write. Returns, by an event's index, the pointer that its row gets in place of the body. */
export function storePacks(db: Connection, packs: Pack[], keyOf: (index: number) => number): Map<number, string> {
  const pointers = new Map<number, string>()
  for (const { size, bytes, members } of packs) {
    const key = keyOf(members[0]![0])
    writePack(db, key, size, bytes)
    for (const [index, start, end] of members) pointers.set(index, `@${seqOf(key)},${start},${end}`)
  }
  return pointers
}
