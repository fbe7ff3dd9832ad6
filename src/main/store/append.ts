import { randomBytes } from 'node:crypto'
import type { DocketEvent } from '../../shared/events/index.ts'
import { project } from '../../shared/projection/project.ts'
import { digestOf, extendChain, SALT_BYTES } from '../chain/chain.ts'
import { erasedSecrets } from './removal-list.ts'
import { withoutErased } from '../secrets/mask.ts'
import { witnessAppend } from './witness.ts'
import type { Connection } from './connection.ts'
import { StoredProjection } from './derived.ts'
import { shortId } from './event-ids.ts'
import { eventKey, sessionKey } from './keys.ts'
import { readHead } from './log.ts'
import { type Pack, pack, storePacks } from './packs.ts'
import { placeSession } from './projects.ts'
import { markUsageDue, resetUsage } from './usage.ts'

interface HashedEvent {
  event: DocketEvent
  shortId: string
  type: string
  body: string
  salt: string
  digest: string
}

/** Events ready to be chained. */
export interface Prepared {
  events: HashedEvent[]
  packs: Pack[]
}

function hashEvents(events: DocketEvent[]): HashedEvent[] {
  const salts = randomBytes(events.length * SALT_BYTES)
  return events.map((event, index) => {
    const salt = salts.toString('hex', index * SALT_BYTES, (index + 1) * SALT_BYTES)
    const body = JSON.stringify(event)
    return { event, shortId: shortId(event.id), type: event.type, body, salt, digest: digestOf(salt, body) }
  })
}

/** The costly half of an append, which needs no lock. */
export function prepareEvents(events: DocketEvent[]): Prepared {
  const hashed = hashEvents(events)
  return { events: hashed, packs: pack(hashed) }
}

/** Each event as it is to be stored, or null where its id is taken. */
function admit(db: Connection, session: number, isEmpty: boolean, events: HashedEvent[]): (HashedEvent | null)[] {
  const [erased, seen] = [erasedSecrets(db.home), new Set<string>()]
  const stored = db.statement('SELECT 1 FROM events WHERE session = ? AND id IN (?, ?)').pluck()
  return events.map((given) => {
    const { event, shortId: id } = given
    if (seen.size === seen.add(id).size || (!isEmpty && stored.get(session, id, event.id))) return null
    const clean = withoutErased(event, erased)
    return clean === event ? given : hashEvents([clean])[0]!
  })
}

/**
 * Chains the events and updates the projection in one transaction. The head is read under the write lock, so no two
 * processes can fork the chain, and no erased secret can slip past its erasure. Returns each event's `seq`, or null
 * where the session already had its id.
 */
export function appendPrepared(db: Connection, sessionId: string, prepared: Prepared): (number | null)[] {
  return db.write(() => {
    const [session, before] = [sessionKey(db, sessionId), readHead(db, sessionId)]
    const admitted = admit(db, session, before.count === 0, prepared.events)
    const events = admitted.filter((event) => event !== null)
    if (events.length === 0) return admitted.map(() => null)
    const packs = admitted.every((event, index) => event === prepared.events[index]) ? prepared.packs : pack(events)
    const pointers = storePacks(db, packs, (index) => eventKey(session, before.count + index + 1))
    const insert = db.statement('INSERT INTO events VALUES (?, ?, ?, ?, unhex(?), unhex(?), NULL, ?)')
    const state = new StoredProjection(db, session, sessionId)
    const { folder, branch } = state.summary
    let { count, chain } = before
    const seqs = admitted.map((hashed) => {
      if (!hashed) return null
      const stored = pointers.get(count - before.count) ?? hashed.body
      chain = extendChain(chain, hashed.digest)
      insert.run(eventKey(session, ++count), session, hashed.shortId, hashed.type, chain, hashed.salt, stored)
      project(state, count, hashed.event)
      return count
    })
    state.save()
    if (folder !== state.summary.folder || branch !== state.summary.branch) placeSession(db, session)
    const added = new Set(events.map(({ type }) => type))
    if (added.has('import.reread') || added.has('record.erased')) resetUsage(db, session)
    else if (added.has('usage.recorded')) markUsageDue(db, session)
    witnessAppend(db, session, before, { count, chain })
    return seqs
  })
}

export const appendEvents = (db: Connection, sessionId: string, events: DocketEvent[]): (number | null)[] =>
  appendPrepared(db, sessionId, prepareEvents(events))
