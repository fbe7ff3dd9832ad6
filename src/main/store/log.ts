// Reading the event log, whether an event has a row or lies in a pack.
import type { DocketEvent, StoredEvent } from '../../shared/events/index.ts'
import { chainStart, digestOf, extendChain } from '../chain/chain.ts'
import type { Connection } from './connection.ts'
import { eventKey, LAST_SEQ, rangeOf, seqOf, sessionKey } from './keys.ts'
import { bitOf, type Pack, PackedEvent, readPack } from './packs.ts'

export interface ChainHead {
  count: number
  /** In hex. */
  chain: string
}

/** Nothing in it has been checked. Hashes and salts are in hex. */
export interface LogRow {
  key: number
  type: string
  /** Inside a pack, only its first bytes. `chainAt` gives all of it. */
  chain: string
  salt: string | null
  /** Stands in for the salt and the body when the content is withheld or erased. */
  digest: string | null
  /** The event as JSON. */
  body: string | Buffer | null
  /** 0 if it is filed under another session, where some readers would miss it. */
  isInPlace: number
}

export interface Stretch {
  after?: number
  upTo?: number
  type?: string
  newestFirst?: boolean
  /** Whether to give the events that have no content too. */
  withEmpty?: boolean
  /** In place of the usual way to get a pack. */
  readPack?: typeof readPack
  /** Hears of a pack that gives no events, because it is not as Docket writes them. */
  onDamaged?: (pack: Pack) => void
}

const ROW = `key, type, lower(hex(chain)) AS chain, iif(salt IS NULL, NULL, lower(hex(salt))) AS salt,
  iif(salt IS NULL, lower(hex(digest)), NULL) AS digest, body, session = key >> 32 AS isInPlace`

const PACKS = 'FROM packs INDEXED BY packs_listed WHERE'

const NEXT_PACK = `SELECT key, size ${PACKS} key BETWEEN @from AND @to AND key + max(span, 0) > @after
  AND (@types = -1 OR types & @types) ORDER BY key`

function* packedEvents(db: Connection, after: number, upTo: number, stretch: Stretch): Generator<LogRow> {
  const { type, newestFirst, readPack: read = readPack } = stretch
  const types = type === undefined ? -1 : bitOf(type)
  if (types === 0) return
  const [first] = db.column<number | null>(`SELECT max(key) ${PACKS} key BETWEEN ? AND ?`, after - seqOf(after), after)
  const range = { from: first ?? after, to: upTo, after, types }
  const select = db.statement<{ key: number; size: number }>(`${NEXT_PACK} ${newestFirst ? 'DESC' : ''} LIMIT 1`)
  for (let found; (found = select.get(range));) {
    const pack = read(db, found.key, found.size)
    if (pack.count === 0) stretch.onDamaged?.(pack)
    for (let step = 0; step < pack.count; step++) {
      const index = newestFirst ? pack.count - 1 - step : step
      const key = pack.keyAt(index)
      if (key > after && key <= upTo && (type === undefined || pack.typeAt(index) === type))
        yield new PackedEvent(pack, index)
    }
    if (newestFirst) range.to = pack.key - 1
    else range.from = pack.key + 1
  }
}

/** A stretch of a session's log, as of one moment. The connection cannot write, or scan again, until it ends. */
export function* scanLog(db: Connection, session: number, stretch: Stretch = {}): Generator<LogRow> {
  const { type, newestFirst, withEmpty } = stretch
  const [after, upTo] = [eventKey(session, stretch.after ?? 0), eventKey(session, stretch.upTo ?? LAST_SEQ)]
  const ofType =
    type === undefined ? 'WHERE' : 'INDEXED BY events_by_type WHERE session = @session AND type = @type AND'
  // A row from outside the stretch comes last, and so keeps the snapshot open for all the packs.
  const rows = db.statement<LogRow>(
    `SELECT ${ROW} FROM events ${ofType} key > @after AND key <= @upTo ${withEmpty ? '' : 'AND body NOT NULL'}
     UNION ALL SELECT ${newestFirst ? '@after' : '@upTo + 1'}, NULL, NULL, NULL, NULL, NULL, NULL
     ORDER BY key ${newestFirst ? 'DESC' : ''}`,
  )
  const packed = packedEvents(db, after, upTo, stretch)
  const comesFirst = (one: LogRow, other: LogRow): boolean => (newestFirst ? one.key > other.key : one.key < other.key)
  let next: IteratorResult<LogRow> | undefined
  for (const row of rows.iterate({ session, type, after, upTo })) {
    for (next ??= packed.next(); !next.done && comesFirst(next.value, row); next = packed.next()) yield next.value
    if (row.key > after && row.key <= upTo) yield row
  }
}

const AT_KEY = `SELECT ${ROW}, NULL AS size FROM events WHERE key = @key UNION ALL SELECT * FROM (
  SELECT key, NULL, NULL, NULL, NULL, NULL, NULL, size ${PACKS} key BETWEEN @key >> 32 << 32 AND @key ORDER BY key DESC LIMIT 1)`

export function rowAt(db: Connection, key: number): LogRow | undefined {
  // Iterating keeps the snapshot open for the pack.
  for (const found of db.statement<LogRow & { size: number | null }>(AT_KEY).iterate({ key })) {
    if (found.size === null) return found
    const pack = readPack(db, found.key, found.size)
    for (let index = 0; index < pack.count; index++) if (pack.keyAt(index) === key) return new PackedEvent(pack, index)
  }
  return undefined
}

export const storedEventOf = ({ key, body }: LogRow): StoredEvent => ({
  seq: seqOf(key),
  event: JSON.parse(String(body)) as DocketEvent,
})

const wholeChains = new WeakMap<Pack, Map<number, string>>()

/** After an edit, what is worked out is not what was stored. The stored bytes then stand, so that the edit still shows. */
function chainsIn(db: Connection, session: number, pack: Pack): Map<number, string> {
  const [chains, first] = [new Map<number, string>(), seqOf(pack.key)]
  const stretch = { after: first - 1, upTo: first + pack.row.span, withEmpty: true }
  let chain = ''
  for (const { key, salt, body, chain: stored } of scanLog(db, session, stretch)) {
    const whole = stored.length < 64 ? extendChain(chain, digestOf(salt ?? '', body ?? '')) : stored
    chains.set(key, (chain = whole.startsWith(stored) ? whole : stored.padEnd(64, '0')))
  }
  wholeChains.set(pack, chains)
  return chains
}

export function chainAt(db: Connection, session: number, seq: number): string | undefined {
  const row = rowAt(db, eventKey(session, seq))
  if (!(row instanceof PackedEvent) || row.chain.length === 64) return row?.chain
  return (wholeChains.get(row.pack) ?? chainsIn(db, session, row.pack)).get(row.key)
}

const HEAD = `SELECT key, lower(hex(chain)) AS chain FROM events
    WHERE key = (SELECT max(key) FROM events WHERE key > @first AND key <= @last)
  UNION ALL SELECT key + span, lower(hex(substr(chains, 33))) FROM packs
    WHERE key = (SELECT max(key) ${PACKS} key > @first AND key <= @last)`

/** Undefined for a session with no events. */
export function headOf(db: Connection, session: number): ChainHead | undefined {
  const [first, last] = rangeOf(session)
  const [one, other] = db.all<{ key: number; chain: string }>(HEAD, { first, last })
  const latest = one && other && other.key > one.key ? other : one
  return latest && { count: seqOf(latest.key), chain: latest.chain }
}

export const readHead = (db: Connection, sessionId: string): ChainHead =>
  headOf(db, sessionKey(db, sessionId)) ?? { count: 0, chain: chainStart(sessionId) }

/** Up to `limit` events after that `seq`. Those whose content was withheld or erased are passed over. */
export const readEvents = (db: Connection, sessionId: string, after: number, limit: number): StoredEvent[] =>
  scanLog(db, sessionKey(db, sessionId), { after }).take(limit).map(storedEventOf).toArray()

export function eventAt(db: Connection, key: number): StoredEvent | null {
  const row = rowAt(db, key)
  return row && row.body !== null ? storedEventOf(row) : null
}

/** An event's JSON, or nothing if it is withheld or erased. */
export const bodyAt = (db: Connection, key: number): string => String(rowAt(db, key)?.body ?? '')

export const readEvent = (db: Connection, sessionId: string, seq: number): StoredEvent | null =>
  eventAt(db, eventKey(sessionKey(db, sessionId), seq))
