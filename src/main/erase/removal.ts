// Erasing events and deleting sessions, in the store and in every copy of it.
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import type { DeletionNote } from '../../shared/audit/record.ts'
import { DocketError, messageOf } from '../../shared/errors.ts'
import type { DocketEvent } from '../../shared/events/index.ts'
import { osUser } from '../platform/os-user.ts'
import { promptFolder } from '../platform/paths.ts'
import { findFingerprints, type Fingerprint } from '../secrets/fingerprints.ts'
import { maskErased, withoutErased } from '../secrets/mask.ts'
import {
  eraseBesideEvents,
  eraseContent,
  findEventsWhere,
  listErasedRows,
  requireErasable,
  touchSession,
} from './secret-queries.ts'
import {
  chainOf,
  deleteWithNote,
  deletionNoteFor,
  hasSession,
  keepDeletionNote,
  listDeletions,
  scrub,
  withForks,
} from './queries.ts'
import { requireUnowned } from '../store/ownership.ts'
import { isReceived } from '../store/seals.ts'
import { Connection } from '../store/connection.ts'
import { sessionKey } from '../store/keys.ts'
import { readEvent } from '../store/log.ts'
import { inAllReadings } from '../store/readings.ts'
import { readAnyVersion, upgrade } from '../store/open.ts'
import { forgetInSearchIndex } from '../search/forget.ts'
import { hasSessionsIn, readMeasuredProject } from '../store/lookups.ts'
import { snapshotFolder } from '../git/snapshots.ts'
import { forgetWithholding, passOnWithholding } from '../export/withheld-list.ts'
import { filesIn, removeRuntimeData } from './leftovers.ts'
import { text } from './messages.ts'
import { addRemoval, erasedSecrets, readRemovals, type Removal, type Why } from '../store/removal-list.ts'
import type { SigningKey } from '../chain/signature.ts'
import { requireIntact, verifyStored } from '../seals/verify-stored.ts'

/** One change to a database that a removal calls for. */
type Step = () => void

/** A new seal on an edited record would bury the evidence, so there the content goes without one. */
const keyFor = (db: Connection, sessionId: string, key?: SigningKey): SigningKey | undefined =>
  verifyStored(db, sessionId).ok ? key : undefined

/** Each of these events without the erased secrets, if it holds any. */
export function maskedCopies(
  db: Connection,
  sessionId: string,
  seqs: number[],
  erased: Fingerprint[],
): Map<number, DocketEvent> {
  const copies = new Map<number, DocketEvent>()
  for (const seq of seqs) {
    const event = readEvent(db, sessionId, seq)?.event
    const copy = event && withoutErased(event, erased)
    if (copy && copy !== event) copies.set(seq, copy)
  }
  return copies
}

export function restate(db: Connection, sessionId: string, seqs: number[], why: Why, key?: SigningKey): void {
  const copies = maskedCopies(db, sessionId, seqs, erasedSecrets(db.home))
  if (copies.size > 0)
    eraseContent(db, sessionId, { seqs: [...copies.keys()], reason: why.reason, osUser: why.osUser }, key, copies)
}

/** A masked event would break its sender's seal, so a received session that holds a secret goes whole. */
export function deleteReceived(db: Connection, sessionId: string, why: Why): void {
  const note = deletionNoteFor(db, sessionId, why.osUser ?? osUser())
  deleteWithNote(db, { ...note, folder: note.folder && maskErased(note.folder, erasedSecrets(db.home)) })
}

/** Reads only tables that every version of the database has, so that a backup with nothing to remove stays as it is. */
function stepsFor(db: Connection, removal: Removal, damaged: Set<string>, key?: SigningKey): Step[] {
  if (removal.kind === 'session') {
    const { note, firstChain } = removal
    const isThere = hasSession(db, note.sessionId) && (!firstChain || firstChain === chainOf(db, note.sessionId, 1))
    return isThere ? [() => deleteWithNote(db, note)] : []
  }
  const { reason, osUser: by } = removal
  if (removal.kind === 'events') {
    const { sessionId, events } = removal
    const seqs = events.flatMap(([seq, chain]) =>
      chainOf(db, sessionId, seq) === chain && readEvent(db, sessionId, seq) ? seq : [],
    )
    if (seqs.length === 0) return []
    return [() => eraseContent(db, sessionId, { seqs, reason, osUser: by }, keyFor(db, sessionId, key))]
  }
  return [...findEventsWhere(db, (body) => findFingerprints(body, removal.fingerprints).length > 0, damaged)].map(
    ([sessionId, seqs]) =>
      (): void =>
        isReceived(db, sessionId)
          ? deleteReceived(db, sessionId, removal)
          : restate(db, sessionId, seqs, removal, keyFor(db, sessionId, key)),
  )
}

/** Returns the sessions that still hold an erased secret, in a damaged pack. */
function apply(db: Connection, removals: Removal[], key?: SigningKey): string[] {
  const damaged = new Set<string>()
  let changed = false
  for (const removal of removals) {
    const steps = readAnyVersion(db, () => stepsFor(db, removal, damaged, key))
    if (steps.length > 0) upgrade(db)
    for (const step of steps) step()
    const beside = removal.kind === 'secret' && eraseBesideEvents(db, (each) => maskErased(each, removal.fingerprints))
    changed ||= beside || steps.length > 0
  }
  if (changed) scrub(db)
  return [...damaged].filter((sessionId) => hasSession(db, sessionId))
}

/** Makes every erasure and deletion again in a database that was put back from a backup. Returns a line for what is left. */
export function applyRemovals(db: Connection, key: SigningKey): string[] {
  const removals = readRemovals(db.home)
  const damaged = apply(db, removals, key)
  for (const removal of removals) if (removal.kind === 'session') keepDeletionNote(db, removal.note)
  return damaged.map(text.restoredInDamaged)
}

/** Adds to the list what only this database knows to be removed. Call it before a backup takes its place. */
export function listEarlierRemovals(db: Connection): void {
  const removals = readRemovals(db.home)
  const listed = new Set(
    removals.flatMap((each) =>
      each.kind === 'session' ? each.note.receipt : each.kind === 'events' ? each.events.map(([, chain]) => chain) : [],
    ),
  )
  for (const note of listDeletions(db).reverse())
    if (!listed.has(note.receipt) && !hasSession(db, note.sessionId)) addRemoval(db.home, { kind: 'session', note })
  const unlisted = listErasedRows(db).filter(({ chain }) => !listed.has(chain))
  for (const [sessionId, rows] of Map.groupBy(unlisted, (row) => row.sessionId))
    addRemoval(db.home, { kind: 'events', sessionId, events: rows.map(({ seq, chain }) => [seq, chain]) })
}

/** Returns a line for each backup that could not be changed. */
export function applyToBackups(home: string, removal: Removal, key?: SigningKey): string[] {
  return filesIn(join(home, 'backups'))
    .filter((file) => file.endsWith('.db'))
    .flatMap((file) => {
      let backup: Connection | undefined
      try {
        const damaged = apply((backup = new Connection(home, file)), [removal], key)
        return damaged.length > 0 ? text.leftInDamagedBackup(file) : []
      } catch (error) {
        return text.leftInBackup(file, messageOf(error))
      } finally {
        backup?.close()
      }
    })
}

/** Call it once the content is gone from the store. What is left of the session is indexed again. */
export function reindex(db: Connection, sessionId: string): void {
  forgetInSearchIndex(db.home, sessionKey(db, sessionId))
  touchSession(db, sessionId)
}

export function requireNothingLeft(left: string[]): void {
  if (left.length > 0) throw new DocketError('residue', [text.notEverywhere, ...left].join('\n'))
}

/** A fork's runtime log starts with a copy of its original's, so the forks must be idle too. */
function requireIdleWithForks(db: Connection, sessionId: string): string[] {
  const family = withForks(db, sessionId)
  for (const id of family) requireUnowned(db, id)
  return family
}

/** Removes the whole content of events for good. The runtime's logs go too, since they hold the same text. */
export function eraseEvents(
  db: Connection,
  sessionId: string,
  chosen: number[],
  reason: string | undefined,
  key: SigningKey,
): void {
  requireIntact(verifyStored(db, sessionId))
  const seqs = [...new Set(inAllReadings(db, sessionKey(db, sessionId), chosen))].sort((a, b) => a - b)
  const why = { reason: reason && maskErased(reason, erasedSecrets(db.home)), osUser: osUser() }
  const events = seqs.map((seq): [number, string] => [seq, chainOf(db, sessionId, seq) ?? ''])
  const removal: Removal = { kind: 'events', sessionId, events, ...why }
  const family = db.write(() => {
    requireErasable(db, sessionId, seqs)
    const idle = requireIdleWithForks(db, sessionId)
    eraseContent(db, sessionId, { seqs, ...why }, key)
    addRemoval(db.home, removal)
    return idle
  })
  for (const id of family) removeRuntimeData(db.home, id)
  forgetInSearchIndex(db.home, sessionKey(db, sessionId), seqs)
  const left = applyToBackups(db.home, removal, key)
  scrub(db)
  requireNothingLeft(left)
}

export function deleteSession(db: Connection, sessionId: string): DeletionNote {
  const project = readMeasuredProject(db, sessionId)
  const session = sessionKey(db, sessionId)
  const { family, removal } = db.write(() => {
    const idle = requireIdleWithForks(db, sessionId)
    const note = deletionNoteFor(db, sessionId, osUser())
    const deletion = { kind: 'session', note, firstChain: chainOf(db, sessionId, 1) } as const
    passOnWithholding(db, sessionId)
    deleteWithNote(db, note)
    addRemoval(db.home, deletion)
    return { family: idle, removal: deletion }
  })
  rmSync(promptFolder(db.home, sessionId), { recursive: true, force: true, maxRetries: 3 })
  // A project's sessions share their snapshots.
  if (project && !hasSessionsIn(db, project))
    rmSync(snapshotFolder(db.home, project), { recursive: true, force: true, maxRetries: 3 })
  for (const id of family) removeRuntimeData(db.home, id)
  forgetInSearchIndex(db.home, session)
  const left = applyToBackups(db.home, removal)
  scrub(db)
  requireNothingLeft(left)
  forgetWithholding(db, sessionId)
  return removal.note
}
