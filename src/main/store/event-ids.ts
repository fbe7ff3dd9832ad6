// A stored id only finds an event, whose body has the id itself. So a short hash is stored in place of a long id.
// Events from version 1 have the id as it is, and look-ups try both.
import { hash } from 'node:crypto'
import type { StoredEvent } from '../../shared/events/index.ts'
import type { Connection } from './connection.ts'
import { seqOf } from './keys.ts'
import { eventAt } from './log.ts'

/** 72 bits, so that no two of a session's ids are ever taken for one. */
const HASH_CHARACTERS = 12

/** A log's record has the id before any colon, and its further events a suffix. */
export const recordIdOf = (id: string): string => id.split(':', 1)[0]!

/** Only the record's part is hashed. */
export function shortId(given: string): string {
  // SQLite would store half a character differently from JSON and from a parameter.
  const id = given.toWellFormed()
  const record = recordIdOf(id)
  if (record.length <= HASH_CHARACTERS) return id
  return hash('sha256', record, 'base64').slice(0, HASH_CHARACTERS) + id.slice(record.length)
}

/** A table of `session`, `id` and `key`, for the events in rows and those that were packed. */
export const EVENT_IDS =
  '(SELECT session, id, key FROM events UNION ALL SELECT session, id, (session << 32) + seq FROM packed_ids)'

const BY_ID = `SELECT key FROM ${EVENT_IDS} WHERE session = ? AND id IN (?, ?)`

export const keyOfIds = (db: Connection, session: number, short: string, whole: string): number | undefined =>
  db.column<number>(BY_ID, session, short, whole)[0]

/** `prefix` is that of an id that was set aside. */
export const keyOfEvent = (db: Connection, session: number, id: string, prefix = ''): number | undefined =>
  keyOfIds(db, session, prefix + shortId(id), prefix + id)

export function seqOfEvent(db: Connection, session: number, id: string): number | undefined {
  const key = keyOfEvent(db, session, id)
  return key === undefined ? undefined : seqOf(key)
}

export function eventWithId(db: Connection, session: number, id: string): StoredEvent | null {
  const key = keyOfEvent(db, session, id)
  return key === undefined ? null : eventAt(db, key)
}
