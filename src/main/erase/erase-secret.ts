// Erasing one secret from everything that Docket keeps. The events that held it stay, with a mask in its place.
import { isHeadProblem, type SecretReach } from '../../shared/audit/record.ts'
import { DocketError } from '../../shared/errors.ts'
import { osUser } from '../platform/os-user.ts'
import { fingerprintsOf } from '../secrets/fingerprints.ts'
import { spellingsOf } from '../secrets/known.ts'
import { maskErased } from '../secrets/mask.ts'
import { eraseBesideEvents, findEventsWhere } from './secret-queries.ts'
import { hasSession, scrub } from './queries.ts'
import { requireUnowned } from '../store/ownership.ts'
import { isReceived } from '../store/seals.ts'
import type { Connection } from '../store/connection.ts'
import { readEvent } from '../store/log.ts'
import { sessionKey } from '../store/keys.ts'
import { forgetInSearchIndex } from '../search/forget.ts'
import { findLeftovers, type Leftovers, removeLeftovers } from './leftovers.ts'
import { text } from './messages.ts'
import { hasKnownShape } from '../../shared/events/schema.ts'
import { addRemoval, erasedSecrets, holdsErasedSecret, type Removal } from '../store/removal-list.ts'
import { applyToBackups, deleteReceived, maskedCopies, reindex, requireNothingLeft, restate } from './removal.ts'
import type { SigningKey } from '../chain/signature.ts'
import { verifyStored } from '../seals/verify-stored.ts'

/** Anything shorter is in nearly every event. */
const SHORTEST_SECRET = 4

interface Places {
  events: Map<string, number[]>
  /** Sessions that hold it in a damaged pack. */
  damaged: Set<string>
  leftovers: Leftovers
}

function locate(db: Connection, secret: string): Places {
  if (secret.length < SHORTEST_SECRET) throw new DocketError('usage', text.tooShort(SHORTEST_SECRET))
  const [spellings, fingerprints] = [spellingsOf(secret), fingerprintsOf(secret)]
  const [events, damaged] = [new Map<string, number[]>(), new Set<string>()]
  const holds = (body: string): boolean => spellings.some((each) => body.includes(each))
  for (const [sessionId, seqs] of findEventsWhere(db, holds, damaged)) {
    const copies = maskedCopies(db, sessionId, seqs, fingerprints)
    // Masking a word such as `denied` would change what the record says, now and in every later session.
    for (const [seq, copy] of copies)
      if (!hasKnownShape(copy) && hasKnownShape(readEvent(db, sessionId, seq)?.event))
        throw new DocketError('usage', text.wordOfTheRecord)
    if (copies.size > 0) events.set(sessionId, [...copies.keys()])
  }
  return { events, damaged, leftovers: findLeftovers(db.home, spellings) }
}

function reachOf(db: Connection, { events, leftovers }: Places): SecretReach {
  const sessionIds = [...new Set([...events.keys(), ...leftovers.sessionIds])].filter((id) => hasSession(db, id))
  const received = sessionIds.filter((id) => isReceived(db, id))
  return { sessionIds, received, events: [...events.values()].reduce((sum, seqs) => sum + seqs.length, 0) }
}

/** Where a secret is. One that was erased before is never "not found", so that an erasure which broke off can be finished. */
export function findSecret(db: Connection, secret: string): SecretReach {
  const found = locate(db, secret)
  const places =
    found.events.size + found.damaged.size + found.leftovers.sessionIds.length + found.leftovers.files.length
  if (places === 0 && !holdsErasedSecret(db.home, secret)) throw new DocketError('not-found', text.notFound)
  return reachOf(db, found)
}

export function eraseSecret(db: Connection, secret: string, reason: string | undefined, key: SigningKey): SecretReach {
  const { home } = db
  for (const sessionId of findSecret(db, secret).sessionIds) requireUnowned(db, sessionId)
  const fingerprints = fingerprintsOf(secret)
  const why = { reason: reason && maskErased(reason, fingerprints), osUser: osUser() }
  const removal: Removal = { kind: 'secret', fingerprints, ...why }
  // Appends read the list under the write lock, so whatever the second search misses was masked on its way in.
  if (maskErased(secret, erasedSecrets(home)) !== maskErased(secret, fingerprints))
    db.write(() => addRemoval(home, removal))
  const found = locate(db, secret)
  const [reach, left] = [reachOf(db, found), Array.from(found.damaged, text.leftInDamaged)]
  for (const [sessionId, seqs] of found.events) {
    const { problem } = verifyStored(db, sessionId)
    if (reach.received.includes(sessionId)) {
      const session = sessionKey(db, sessionId)
      deleteReceived(db, sessionId, removal)
      forgetInSearchIndex(home, session)
    }
    // A person can still accept such a record, which an unsigned erasure would make impossible.
    else if (isHeadProblem(problem?.code)) left.push(text.leftInEdited(sessionId))
    else {
      // A new seal on an edited record would bury the evidence, so there the secret goes without one.
      restate(db, sessionId, seqs, why, problem ? undefined : key)
      reindex(db, sessionId)
    }
  }
  eraseBesideEvents(db, (each) => maskErased(each, fingerprints))
  removeLeftovers(home, found.leftovers, fingerprints)
  left.push(...applyToBackups(home, removal, key))
  scrub(db)
  requireNothingLeft(left)
  return reach
}
