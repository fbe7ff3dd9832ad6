import { randomBytes } from 'node:crypto'
import type { DocketEvent } from '../../shared/events/index.ts'
import { project } from '../../shared/projection/project.ts'
import { digestOf, extendChain, SALT_BYTES } from '../chain/chain.ts'
import { erasedSecrets } from './removal-list.ts'
import { withoutErased } from '../secrets/mask.ts'
import { witnessAppend } from './witness.ts'
import type { Connection } from './connection.ts'
import { StoredProjection } from './derived.ts'
import { keyOfIds, shortId } from './event-ids.ts'
import { eventKey, sessionKey } from './keys.ts'
import { readHead } from './log.ts'
import { type NewRow, storeRows } from './log-writes.ts'
import { type NewPack, pack } from './packing.ts'
import { placeSession } from './projects.ts'
import { markUsageDue, resetUsage } from './usage.ts'

interface HashedEvent extends NewRow {
  event: DocketEvent
  id: string
  digest: string
}

/** Events ready to be chained. Their keys and chain values are set then. */
export interface Prepared {
  events: HashedEvent[]
  packs: NewPack[]
}

function hashEvents(events: DocketEvent[]): HashedEvent[] {
  const salts = randomBytes(events.length * SALT_BYTES)
  return events.map((event, key) => {
    const salt = salts.toString('hex', key * SALT_BYTES, (key + 1) * SALT_BYTES)
    const body = JSON.stringify(event)
    return { event, key, id: shortId(event.id), type: event.type, chain: '', salt, digest: digestOf(salt, body), body }
  })
}

/** The costly half of an append, which needs no lock. */
export function prepareEvents(db: Connection, events: DocketEvent[]): Prepared {
  const hashed = hashEvents(events)
  return { events: hashed, packs: pack(db, hashed) }
}

/** Each event as it is to be stored, or null where its id is taken. */
function admit(db: Connection, session: number, isEmpty: boolean, events: HashedEvent[]): (HashedEvent | null)[] {
  const [erased, seen] = [erasedSecrets(db.home), new Set<string>()]
  return events.map((given) => {
    const { event, id } = given
    if (seen.size === seen.add(id).size || (!isEmpty && keyOfIds(db, session, id, event.id))) return null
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
    const state = new StoredProjection(db, session, sessionId)
    const { folder, branch } = state.summary
    let { count, chain } = before
    const seqs = admitted.map((hashed) => {
      if (!hashed) return null
      hashed.key = eventKey(session, ++count)
      hashed.chain = chain = extendChain(chain, hashed.digest)
      project(state, count, hashed.event)
      return count
    })
    const isAsPrepared = admitted.every((event, index) => event === prepared.events[index])
    storeRows(db, session, events, isAsPrepared ? prepared.packs : undefined)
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
  appendPrepared(db, sessionId, prepareEvents(db, events))
