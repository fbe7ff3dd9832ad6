// Makes and stores packs. `packs.ts` describes and reads them.
import zlib from 'node:zlib'
import type { Connection } from './connection.ts'
import { bitOf, CHECK, DISTANCE, END, ENTRY_BYTES, forgetPacks, PACKED_TYPES, SALT, TYPE } from './packs.ts'
import { type Passage, storePassages, takePassages } from './passages.ts'

/** An entry has two bytes for its distance. */
const LONGEST_SPAN = 0xffff
/** Reading one event unpacks its whole pack. */
const PACK_CHARACTERS = 2 ** 17
/** A batch below both limits, such as a live call and its decision, stays in rows. */
const [LEAST_CHARACTERS, LEAST_EVENTS] = [2 ** 12, 4]
/** A character of a string takes at most this many bytes. */
const WIDEST = 3
/** Each call gets fresh memory for its tables. The level's usual ones take half as long again, for 0.4% less room. */
const COMPRESSION = {
  [zlib.constants.ZSTD_c_compressionLevel]: 3,
  [zlib.constants.ZSTD_c_hashLog]: 14,
  [zlib.constants.ZSTD_c_chainLog]: 14,
}

export interface Packable {
  /** Only the distances between keys count. */
  key: number
  type: string
  salt: string | null
  body: string | null
}

export interface NewPack {
  /** The indexes of its events among those that were given. */
  members: number[]
  types: number
  size: number
  entries: Buffer
  bytes: Buffer
  passages: Passage[]
}

const filling = Buffer.allocUnsafe(WIDEST * PACK_CHARACTERS)

function fill(db: Connection, all: Packable[], members: number[], characters: number): NewPack {
  const events = members.map((index) => all[index]!)
  const unpacked = characters > PACK_CHARACTERS ? Buffer.allocUnsafe(Buffer.byteLength(events[0]!.body!)) : filling
  const entries = Buffer.allocUnsafe(events.length * ENTRY_BYTES)
  const enginePlaces: [number, number][] = []
  let [size, types, at] = [0, 0, 0]
  for (const { key, type, salt, body } of events) {
    const start = size
    size += unpacked.write(body!, start)
    types |= bitOf(type)
    if (type === 'engine.event') enginePlaces.push([start, size])
    entries.writeUInt16LE(key - events[0]!.key, at + DISTANCE)
    entries[at + TYPE] = PACKED_TYPES.indexOf(type)
    entries.writeUInt32LE(size, at + END)
    entries.write(salt!, at + SALT, 'hex')
    at += ENTRY_BYTES
  }
  const passages = takePassages(db, unpacked, enginePlaces)
  const bytes = zlib.zstdCompressSync(unpacked.subarray(0, size), {
    chunkSize: (size >> 1) + zlib.constants.Z_MIN_CHUNK,
    params: COMPRESSION,
  })
  // Text that is erased later must not linger here.
  unpacked.fill(0, 0, size)
  return { members, types, size, entries, bytes, passages }
}

/** Compresses events of one session, which needs no lock. An event with no salt stays out. */
export function pack(db: Connection, events: Packable[]): NewPack[] {
  const packs: NewPack[] = []
  let [members, characters, first]: [number[], number, number] = [[], 0, 0]
  for (const [index, { key, type, salt, body }] of events.entries()) {
    if (!bitOf(type) || salt === null || body === null) continue
    if (members.length > 0 && (characters + body.length > PACK_CHARACTERS || key - first > LONGEST_SPAN)) {
      packs.push(fill(db, events, members, characters))
      ;[members, characters] = [[], 0]
    }
    if (members.push(index) === 1) first = key
    characters += body.length
  }
  if (characters >= LEAST_CHARACTERS || members.length >= LEAST_EVENTS)
    packs.push(fill(db, events, members, characters))
  return packs
}

/** Inside a write. `events` are those that were packed, now with their keys and chain values. */
export function storePack(db: Connection, made: NewPack, events: { key: number; chain: string }[]): void {
  const { members, types, size, entries, bytes, passages } = made
  const [first, last] = [events[members[0]!]!, events[members.at(-1)!]!]
  for (const [at, index] of members.entries())
    entries.write(events[index]!.chain, at * ENTRY_BYTES + CHECK, ENTRY_BYTES - CHECK, 'hex')
  const values = [first.key, last.key - first.key, types, size, first.chain + last.chain, entries, bytes]
  db.run('INSERT INTO packs VALUES (?, ?, ?, ?, unhex(?), ?, ?)', values)
  storePassages(db, first.key, passages)
  db.onRollback(() => forgetPacks(db))
}
