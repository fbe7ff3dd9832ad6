// Most events have no row. They are compressed together in packs, which hold all that their rows would. The packs of a
// session follow one another, and the rows of its other events lie in between. `log.ts` reads both as one.
import zlib from 'node:zlib'
import type { EventType } from '../../shared/events/index.ts'
import type { Connection } from './connection.ts'
import { type Passage, readPassages, storePassages, takePassages } from './passages.ts'

/** SQL cannot look into these. Every other type has a row, for `body ->> …`. A type's place here is its stored code. */
const PACKED_TYPES: string[] = [
  'tool.called',
  'tool.result',
  'permission.requested',
  'permission.granted',
  'assistant.message_completed',
  'context.compacted',
  'engine.event',
  'usage.recorded',
  'subagent.started',
  'subagent.completed',
  'import.read',
] satisfies EventType[]

/**
 * Where the fields of an event's entry start: its distance from the pack's first event, its type's code, the end of its
 * body, its salt, and the first bytes of its chain value. Those are enough to name an edited event, and the whole value
 * follows from the events before it.
 */
const [DISTANCE, TYPE, END, SALT, CHECK, ENTRY_BYTES] = [0, 2, 3, 7, 23, 27]
const LONGEST_SPAN = 0xffff

/** Reading one event unpacks its whole pack. */
const PACK_CHARACTERS = 2 ** 17
/** A batch below both limits, such as a live call and its decision, stays in rows. */
const [LEAST_CHARACTERS, LEAST_EVENTS] = [2 ** 12, 4]
const KEPT_PACKS = 8
/** A character of a string takes at most this many bytes. */
const WIDEST = 3

/** The type's bit in a pack's `types`, or 0 for a type that is never packed. */
export const bitOf = (type: string): number => (PACKED_TYPES.includes(type) ? 1 << PACKED_TYPES.indexOf(type) : 0)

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
    params: { [zlib.constants.ZSTD_c_compressionLevel]: 2 },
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

export interface PackRow {
  key: number
  span: number
  types: number
  size: number
  chains: string
  entries: Buffer
  bytes: Buffer
  passages: Passage[]
  /** The key of the pack after it. */
  next: number | null
}

export const loadPack = (db: Connection, key: number): PackRow => ({
  ...db.get<PackRow>(
    `SELECT key, span, types, size, lower(hex(chains)) AS chains, entries, bytes,
       (SELECT min(key) FROM packs INDEXED BY packs_listed WHERE key > @key) AS next
     FROM packs WHERE key = @key`,
    { key },
  )!,
  passages: readPassages(db, key),
})

/** A pack as it was read. Nothing in it has been checked, and it is unpacked only when a body is asked for. */
export class Pack {
  readonly key: number
  /** 0 if the columns that readers find it by are untrue, since some of them would then see events that others miss. */
  readonly count: number
  readonly row: PackRow
  /** The events' digests, if the thread that reads ahead has worked them out. They never come from the store. */
  readonly digests: string[]
  #unpacked?: Buffer
  #hex?: string

  constructor(row: PackRow, unpacked?: Buffer, digests: string[] = []) {
    const { key, span, types, chains, entries, next } = row
    this.key = key
    this.row = row
    this.#unpacked = unpacked
    this.digests = digests
    const count = Math.floor(entries.length / ENTRY_BYTES)
    let [held, last, isSound] = [0, key - 1, count > 0 && this.keyAt(0) === key && chains.length === 128]
    for (let index = 0; index < count; index++) {
      held |= bitOf(this.typeAt(index))
      isSound &&= this.typeAt(index) !== '' && last < (last = this.keyAt(index))
    }
    this.count = isSound && held === types && last === key + span && last < (next ?? Infinity) ? count : 0
  }

  /** A pack that is damaged reads as empty, so a check of the chain names its first event as edited. */
  get unpacked(): Buffer {
    if (this.#unpacked) return this.#unpacked
    try {
      const { bytes, size, passages } = this.row
      this.#unpacked = zlib.zstdDecompressSync(bytes, { chunkSize: size + zlib.constants.Z_MIN_CHUNK })
      for (const passage of passages) passage.bytes.copy(this.#unpacked, passage.start)
    } catch {
      this.#unpacked = Buffer.of()
    }
    return this.#unpacked
  }

  events(): PackedEvent[] {
    return Array.from({ length: this.count }, (_, index) => new PackedEvent(this, index))
  }

  /** A field of an entry, in hex. Converting all entries at once costs far less than converting each field. */
  hexAt(index: number, from: number, to: number): string {
    this.#hex ??= this.row.entries.toString('hex')
    return this.#hex.slice(2 * (index * ENTRY_BYTES + from), 2 * (index * ENTRY_BYTES + to))
  }

  keyAt(index: number): number {
    return this.key + this.row.entries.readUInt16LE(index * ENTRY_BYTES + DISTANCE)
  }

  typeAt(index: number): string {
    return PACKED_TYPES[this.row.entries[index * ENTRY_BYTES + TYPE]!] ?? ''
  }
}

/** What an event's row would hold. Each field is read only when it is asked for. */
export class PackedEvent {
  readonly key: number
  readonly type: string
  readonly digest = null
  readonly isInPlace = 1
  readonly pack: Pack
  readonly #index: number

  constructor(holder: Pack, index: number) {
    this.key = holder.keyAt(index)
    this.type = holder.typeAt(index)
    this.pack = holder
    this.#index = index
  }

  get chain(): string {
    if (this.#index === this.pack.count - 1) return this.pack.row.chains.slice(64)
    return this.#index === 0 ? this.pack.row.chains.slice(0, 64) : this.pack.hexAt(this.#index, CHECK, ENTRY_BYTES)
  }

  get salt(): string {
    return this.pack.hexAt(this.#index, SALT, CHECK)
  }

  get hashedAs(): string | undefined {
    return this.pack.digests[this.#index]
  }

  get body(): Buffer {
    const [{ entries }, at] = [this.pack.row, this.#index * ENTRY_BYTES + END]
    return this.pack.unpacked.subarray(this.#index && entries.readUInt32LE(at - ENTRY_BYTES), entries.readUInt32LE(at))
  }
}

const kept = new WeakMap<Connection, Map<number, Pack>>()

export const forgetPacks = (db: Connection): void => void kept.delete(db)

/**
 * Call it in the snapshot that gave the key and the size, which an erasure changes. Packs are kept only for this turn of
 * the event loop, so erased text does not linger in other connections.
 */
export function readPack(db: Connection, key: number, size: number): Pack {
  let packs = kept.get(db)
  if (!packs) {
    kept.set(db, (packs = new Map()))
    setImmediate(forgetPacks, db)
  }
  let found = packs.get(key)
  if (found?.row.size !== size) packs.set(key, (found = new Pack(loadPack(db, key))))
  if (packs.size > KEPT_PACKS) packs.delete(packs.keys().next().value!)
  return found
}
