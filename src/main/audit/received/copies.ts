// A colleague's session can arrive many times, as it grows or with less withheld.
import { forgetInSearchIndex } from '../../search/forget.ts'
import type { Connection } from '../../store/connection.ts'
import { dropSession } from '../../store/drop-session.ts'
import { eventKey } from '../../store/keys.ts'
import { bodyAt, chainAt, eventAt } from '../../store/log.ts'
import { readReceived } from '../../store/seals.ts'
import { isFullyReceived } from './queries.ts'

interface Copy {
  id: string
  session: number
}

/** Evidence ends in outlines and a seal of its own, which a later copy of the session does not repeat. */
const CLOSING_TYPES = ['record.restated', 'record.sealed']

/** Whether one copy has the other's events, and shows as much of each. A record that was rewritten has another chain. */
function covers(db: Connection, { session: one }: Copy, { session: other }: Copy): boolean {
  let last = readReceived(db, other)!.seal.count
  while (last > 1 && CLOSING_TYPES.includes(eventAt(db, eventKey(other, last))?.event.type ?? '')) last--
  const shown = (session: number, seq: number): number => bodyAt(db, eventKey(session, seq)).length
  const [withheld, theirs] = [one, other].map((session) => new Set(readReceived(db, session)!.seal.withheld))
  return (
    chainAt(db, one, last) === chainAt(db, other, last) &&
    [...withheld!].every((seq) => seq > last || (theirs!.has(seq) && shown(one, seq) >= shown(other, seq)))
  )
}

/** Of a new copy and the same signer's earlier ones, drops those that add nothing. Returns the one that holds the new. */
export function mergeCopies(
  db: Connection,
  sessionId: string,
): { status: 'added' | 'updated' | 'known'; sessionId: string } {
  const { result, dropped } = db.write(() => {
    const copies = db.all<Copy>(
      `SELECT (SELECT id FROM sessions WHERE key = copy.session) AS id, copy.session
       FROM sessions CROSS JOIN received_files AS given ON given.session = key CROSS JOIN received_files AS copy
       WHERE sessions.id = ? AND copy.original_id = given.original_id
         AND copy.seal ->> 'publicKey' = given.seal ->> 'publicKey'`,
      sessionId,
    )
    const fresh = copies.find(({ id }) => id === sessionId)!
    const earlier = copies.filter((copy) => copy !== fresh && isFullyReceived(db, copy.id))
    const fuller = earlier.find((copy) => covers(db, copy, fresh))
    const spare = fuller ? [fresh] : earlier.filter((copy) => covers(db, fresh, copy))
    for (const { session } of spare) dropSession(db, session)
    const status = fuller ? 'known' : spare.length > 0 ? 'updated' : 'added'
    return { result: { status, sessionId: fuller?.id ?? sessionId } as const, dropped: spare }
  })
  for (const { session } of dropped) forgetInSearchIndex(db.home, session)
  return result
}
