import { setImmediate as nextTurn } from 'node:timers/promises'
import type { SeqRange, Verification } from '../../shared/audit/record.ts'
import { DocketError } from '../../shared/errors.ts'
import { asFields } from '../../shared/json.ts'
import { expectsMark, problemWithHead, readSealedHead } from '../store/heads.ts'
import { readOriginals, readRecords } from './records.ts'
import { readReceived } from '../store/seals.ts'
import type { Connection } from '../store/connection.ts'
import { seqOf, sessionKey } from '../store/keys.ts'
import type { LogRow } from '../store/log.ts'
import { PackedEvent } from '../store/packs.ts'
import { countEvents } from '../store/sessions.ts'
import { SALT_BYTES } from '../chain/chain.ts'
import { ownKeys } from './key.ts'
import { type Tick, untracked } from '../platform/progress.ts'
import { type CheckedRecord, RecordChecker } from '../chain/verify/checker.ts'
import type { Expectations } from '../chain/verify/expectations.ts'
import { Flaw } from '../chain/verify/flaw.ts'
import { type ChainRecord, parseObject } from '../chain/verify/format.ts'
import { KeptCopies } from '../chain/verify/kept-copies.ts'
import { text } from '../chain/verify/messages.ts'

const RECORDS_PER_TURN = 1024

/** Rejects a row that could not be written as a line of an audit file. */
function wellFormed(row: LogRow, original: string | undefined): ChainRecord {
  const [seq, { chain, salt, digest }] = [seqOf(row.key), row]
  if (chain.length !== 64 && !(row instanceof PackedEvent && chain.length === 8)) throw new Flaw('edited', seq)
  if (salt === null && digest?.length === 64) return { seq, chain, digest }
  if (salt?.length !== 2 * SALT_BYTES) throw new Flaw('malformed')
  if (original !== undefined) return { seq, chain, salt, body: original }
  return { seq, chain, salt, body: row.body ?? '', hashedAs: row instanceof PackedEvent ? row.hashedAs : undefined }
}

/** Whether a row that stands in for a malformed event shows just that event's text. */
function standsIn({ type, body }: LogRow, original: string): boolean {
  const shown = parseObject(body ?? '')
  return type === 'engine.event' && shown?.type === type && asFields(shown.data).data === original
}

/** Yields a stored session's records as it checks them, and returns the result. */
export function* checkedRecords(
  db: Connection,
  sessionId: string,
  expectations: Expectations,
  tick: Tick,
): Generator<CheckedRecord, Verification> {
  const head = readSealedHead(db, sessionId)
  const shortfall = problemWithHead(db, head)
  if (shortfall === 'missing-session') {
    const empty = new RecordChecker(expectations)
    empty.start(sessionId)
    return empty.fail(new Flaw(shortfall))
  }
  const session = sessionKey(db, sessionId)
  const received = readReceived(db, session)
  const expected = received?.seal.count ?? countEvents(db, sessionId)
  const keys = ownKeys(db.home)
  const checker = new RecordChecker(
    expectations,
    received && !keys.includes(received.seal.publicKey) ? undefined : keys,
  )
  // The head was compared with a stored value, and must also be met by the chain that is worked out here.
  const isHeadThere = head !== undefined && !head.isStale && !shortfall && !received
  checker.start(received?.originalId ?? sessionId)
  const [copies, originals] = [new KeptCopies(received !== undefined), readOriginals(db, session)]
  try {
    for (const row of readRecords(db, session, expected)) {
      const [{ type }, original] = [row, originals.get(row.key)]
      checker.line = checker.count + 2
      if (received && checker.count === expected) {
        // Renaming a received session appends a local event, which the file's seal does not cover.
        if (type === 'session.renamed') continue
        throw new Flaw('after-seal')
      }
      const record = checker.add(wellFormed(row, original))
      // The views read the row's other fields too, and the chain does not cover those.
      const isShownAsItIs =
        original === undefined
          ? !record.content || record.content.event.type === type
          : received && record.content && standsIn(row, original)
      if (!row.isInPlace || !isShownAsItIs) throw new Flaw('edited', record.seq)
      if (isHeadThere && record.seq === head.count && record.chain !== head.chain)
        throw new Flaw('rewritten', head.count)
      record.copy = copies.add(record, type, record.content ? null : (row.body?.toString() ?? null))
      // The key file's list of earlier keys is easier to forge than the keychain, so past the head only the current key
      // counts.
      if (type === 'record.sealed' && !received && !shortfall && expectsMark(db) && record.seq > (head?.count ?? 0))
        if (record.content && asFields(record.content.event.data).publicKey !== keys[0])
          throw new Flaw('foreign-seal', record.seq)
      if (record.seq % 256 === 0) tick(record.seq / expected)
      yield record
    }
    checker.line = checker.count + 2
    if (isHeadThere && checker.count < head.count) throw new Flaw('behind-seal', head.count)
    if (!shortfall && checker.count < expected) throw new Flaw('truncated', checker.count)
    if (received) checker.addFileSeal(received.seal)
    else checker.requireErasuresSealed()
    copies.finish()
    // Reported last, so that a problem with the head implies that the chain itself is intact.
    if (shortfall && !(received && shortfall === 'heads-changed')) throw new Flaw(shortfall, head?.count || undefined)
    return { ...checker.finish(), received: received !== undefined }
  } catch (error) {
    return checker.fail(error)
  }
}

export function verifyStored(
  db: Connection,
  sessionId: string,
  expectations: Expectations = {},
  tick = untracked,
): Verification {
  const records = checkedRecords(db, sessionId, expectations, tick)
  for (let next = records.next(); ; next = records.next()) if (next.done) return next.value
}

/** Shows each record to `visit`, and lets the thread hear signals and finish writes in between. */
export async function verifyInTurns(
  db: Connection,
  sessionId: string,
  tick: Tick,
  visit: (record: CheckedRecord) => void,
): Promise<Verification> {
  const records = checkedRecords(db, sessionId, {}, tick)
  try {
    for (let next = records.next(); ; next = records.next()) {
      if (next.done) return next.value
      visit(next.value)
      if (next.value.seq % RECORDS_PER_TURN === 0) await nextTurn()
    }
  } finally {
    records.return(undefined as never)
  }
}

/** The events since the last seal, which a file that is signed now seals late. */
export const unsealedRanges = ({ events, unsealed }: Verification): SeqRange[] =>
  unsealed > 0 ? [[events - unsealed + 1, events]] : []

export function requireIntact(verification: Verification): Verification {
  if (verification.problem) throw new DocketError('record-edited', text.refused(verification.problem.reason))
  return verification
}
