import type { Connection } from '../store/connection.ts'
import { eventKey, LAST_SEQ } from '../store/keys.ts'
import { unpack, unpackBytes } from '../store/packs.ts'

const BATCH_SIZE = 2 ** 18

/** Text crosses from SQLite in half the time that bytes take. */
const RECORDS = `
  SELECT key - @base, type, lower(hex(chain)), salt IS NULL, lower(hex(coalesce(salt, digest))), coalesce(original, body),
    iif(original IS NULL, NULL, coalesce(body, '')), session = @session
  FROM events LEFT JOIN unreadable_events USING (key) WHERE key > @base + @after AND key <= @last ORDER BY key`

/** Nothing in it has been checked. Hashes and salts are in hex. */
export type StoredRecord = [
  seq: number,
  type: string,
  chain: string,
  isWithheld: 0 | 1,
  saltOrDigest: string,
  body: string | Buffer | null,
  /** What the views are given in place of a received file's malformed event. */
  standIn: string | null,
  isFiledUnderSession: 0 | 1,
  /** Never from the store: the thread that reads ahead adds it when it has time. */
  hashedAs?: string,
]

/** The next few records. A batch is short, so that no long read transaction blocks SQLite's checkpoints. */
export function readBatch(db: Connection, session: number, after: number): StoredRecord[] {
  const range = { session, after, base: BigInt(eventKey(session, 0)), last: eventKey(session, LAST_SEQ) }
  const batch: StoredRecord[] = []
  let size = 0
  for (const record of db.statement<StoredRecord>(RECORDS).raw().iterate(range)) {
    const [seq, , chain, isWithheld, , body, standIn] = record
    const key = eventKey(session, seq)
    if (standIn !== null) record[6] = unpack(db, key, standIn)
    else if (typeof body === 'string') record[5] = (isWithheld ? unpack : unpackBytes)(db, key, body)
    batch.push(record)
    if ((size += chain.length + (record[5]?.length ?? 0)) > BATCH_SIZE) break
  }
  return batch
}
