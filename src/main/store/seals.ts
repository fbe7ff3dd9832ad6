import { codeOf, DocketError } from '../../shared/errors.ts'
import { type EventData, newEvent, type StoredEvent } from '../../shared/events/index.ts'
import {
  type ChainSeal,
  chainStatement,
  type FileSeal,
  receiptOf,
  signatureHolds,
  type SigningKey,
  signStatement,
} from '../chain/signature.ts'
import { reasons, text } from '../chain/verify/messages.ts'
import { appendEvents } from './append.ts'
import type { Connection } from './connection.ts'
import { sessionKey } from './keys.ts'
import { chainAt, readEvent, readHead } from './log.ts'
import {
  dropHead,
  expectMark,
  keepHead,
  lastSealOf,
  listAheadOfHeads,
  problemWithHead,
  readSealedHead,
  stampOfHeads,
} from './heads.ts'
import { forgetWitnessed, lostHead, unwitnessed } from './witness.ts'

type Notes = Pick<ChainSeal, 'afterCrash' | 'erased'>

export const listSealingKeys = (db: Connection): string[] => db.column('SELECT public_key FROM sealing_keys')

/** Undefined for this installation's own sessions. */
export function readReceived(db: Connection, session: number): { originalId: string; seal: FileSeal } | undefined {
  const row = db.get<{ original_id: string; seal: string }>('SELECT * FROM received_files WHERE session = ?', session)
  return row && { originalId: row.original_id, seal: JSON.parse(row.seal) as FileSeal }
}

/** With `startsAnew`, the new seal replaces the sealed head even if it does not extend that head's chain. */
function writeSeal(db: Connection, sessionId: string, key: SigningKey, notes: Notes, startsAnew: boolean): StoredEvent {
  const session = sessionKey(db, sessionId)
  const { count, chain } = readHead(db, sessionId)
  const late = unwitnessed(db, session, lastSealOf(db, session) + 1, count)
  const claim = { count, chain, signedAt: new Date().toISOString(), ...notes, late: late.length > 0 ? late : undefined }
  const event = newEvent('record.sealed', { ...claim, ...signStatement(chainStatement(sessionId, claim), key) })
  appendEvents(db, sessionId, [event])
  db.run('INSERT OR IGNORE INTO sealing_keys VALUES (?)', key.publicKey)
  const head = { sessionId, ...readHead(db, sessionId), sealedAt: claim.signedAt }
  db.afterCommit(() => {
    forgetWitnessed(db, session)
    keepHead(db, head, key, startsAnew)
  })
  return { seq: count + 1, event }
}

/** Writes the head of the last seal, if a crash came between that seal's commit and its head. */
function catchUpHead(db: Connection, sessionId: string, key: SigningKey): void {
  const head = readHead(db, sessionId)
  const event = readEvent(db, sessionId, head.count)?.event
  if (event?.type !== 'record.sealed') return
  const seal = event.data
  if (
    seal.publicKey === key.publicKey &&
    seal.chain === chainAt(db, sessionKey(db, sessionId), head.count - 1) &&
    signatureHolds(chainStatement(sessionId, seal), seal)
  )
    db.afterCommit(() => keepHead(db, { sessionId, ...head, sealedAt: seal.signedAt }, key))
}

/** For a note that only saves time, and so is worth neither a wait nor a failure. */
function runIfFree(db: Connection, sql: string, value: string): void {
  try {
    db.waitingAtMost(0, () => db.run(sql, value))
  } catch (error) {
    if (!codeOf(error)?.startsWith('SQLITE_')) throw error
  }
}

/** Writes the missing heads of sessions that had no owner to recover, such as those of a killed import. */
export function catchUpHeads(db: Connection, key: SigningKey): void {
  expectMark(db, key.mark)
  // Looking at every session would be a large part of an import that finds nothing new.
  const stamp = stampOfHeads(db)
  if (db.get("SELECT 1 FROM meta WHERE name = 'heads_caught_up' AND value = ?", stamp)) return
  const ahead = listAheadOfHeads(db)
  if (ahead.length === 0) runIfFree(db, "REPLACE INTO meta VALUES ('heads_caught_up', ?)", stamp)
  for (const sessionId of ahead)
    db.write(() => {
      if (!problemWithHead(db, readSealedHead(db, sessionId))) catchUpHead(db, sessionId, key)
    })
}

/** Undefined when there is nothing new to seal. Throws for a record that does not follow what was sealed before. */
export function appendSeal(db: Connection, sessionId: string, key: SigningKey, notes: Notes): StoredEvent | undefined {
  expectMark(db, key.mark)
  return db.write(() => {
    const session = sessionKey(db, sessionId)
    const { count } = readHead(db, sessionId)
    if (count === 0 || readReceived(db, session)) return undefined
    const kept = readSealedHead(db, sessionId)
    const lost = lostHead(db, session)
    const isAllWitnessed = !lost && unwitnessed(db, session, 1, count).length === 0
    const isNewSinceDoubt = kept?.doubted === 1 && kept.count === 0 && isAllWitnessed
    let problem = isNewSinceDoubt ? undefined : problemWithHead(db, kept)
    if (lost) {
      // Events that this connection wrote were altered. Their head is kept, so that every later check fails too.
      forgetWitnessed(db, session)
      if (!problem) keepHead(db, { sessionId, ...lost, sealedAt: new Date().toISOString() }, key)
      problem ??= 'rewritten'
    }
    if (problem) throw new DocketError('record-edited', text.notSealed(reasons[problem](lost?.count ?? kept?.count)))
    if (kept?.isStale) dropHead(db, sessionId, key)
    if (lastSealOf(db, session) < count) return writeSeal(db, sessionId, key, notes, isNewSinceDoubt)
    if ((kept?.count ?? 0) < count) catchUpHead(db, sessionId, key)
    return undefined
  })
}

/** Records that a person accepted the session in its present state, and seals it again. */
export function appendAcceptance(
  db: Connection,
  sessionId: string,
  note: Omit<EventData<'record.accepted'>, 'replaces'>,
  key: SigningKey,
): void {
  db.write(() => {
    const kept = readSealedHead(db, sessionId)
    const replaces = kept && !kept.doubted ? receiptOf(kept) : undefined
    forgetWitnessed(db, sessionKey(db, sessionId))
    appendEvents(db, sessionId, [newEvent('record.accepted', { ...note, replaces })])
    writeSeal(db, sessionId, key, {}, true)
  })
}

export const isReceived = (db: Connection, sessionId: string): boolean =>
  readReceived(db, sessionKey(db, sessionId)) !== undefined
