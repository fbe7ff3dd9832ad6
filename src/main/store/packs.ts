// Most events have no row. They are compressed together in packs, which hold all that their rows would. The packs of a
// session follow one another, and the rows of its other events lie in between. `log.ts` reads both as one.
import zlib from 'node:zlib'
import type { EventType } from '../../shared/events/index.ts'
import type { Connection } from './connection.ts'
import { type Passage, readPassages } from './passages.ts'

/** SQL cannot look into these. Every other type has a row, for `body ->> …`. A type's place here is its stored code. */
export const PACKED_TYPES: string[] = [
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
export const [DISTANCE, TYPE, END, SALT, CHECK, ENTRY_BYTES] = [0, 2, 3, 7, 23, 27]
const KEPT_PACKS = 8

/** The type's bit in a pack's `types`, or 0 for a type that is never packed. */
export const bitOf = (type: string): number => (PACKED_TYPES.includes(type) ? 1 << PACKED_TYPES.indexOf(type) : 0)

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
      isSound &&= this.typeAt(index) !== '' && last < this.keyAt(index)
      last = this.keyAt(index)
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
