// Compares the database with the sealed heads. A head is written only after its seal is on disk, so a crash between the
// two leaves a record ahead of its head. That verifies, and the next seal updates the head.
import { closeSync, fsyncSync, openSync } from 'node:fs'
import type { HeadProblem, MissingSession } from '../../shared/audit/record.ts'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { type HeadsMark, receiptOf, type SigningKey } from '../chain/signature.ts'
import type { Connection } from './connection.ts'
import { databaseFile } from './failures.ts'
import { LAST_SEQ } from './keys.ts'
import { resolveSessionId } from './sessions.ts'
import {
  findHead,
  matchesMark,
  putHeads,
  readHeadsFile,
  type SealedHead,
  signHeads,
  writeHeadsFile,
} from './heads-file.ts'
import { chainAt, headOf } from './log.ts'

interface HeadsState {
  mark?: HeadsMark
  /** Heads whose seals are committed. One that is `forced` may lower the head on file. */
  waiting: Map<string, SealedHead & { forced: boolean }>
  key?: SigningKey
  /** Set while heads are written in batches. */
  batchedSince?: number
}

const BATCH_MS = 1000

const headsStates = new WeakMap<Connection, HeadsState>()

function headsStateOf(db: Connection): HeadsState {
  if (!headsStates.has(db)) headsStates.set(db, { waiting: new Map() })
  return headsStates.get(db)!
}

/** False for a backup opened with the same data folder: the heads describe only the live database. */
const hasHeads = (db: Connection): boolean => db.sqlite.name === databaseFile(db.home)

/** Makes later checks on this connection compare the heads file with the keychain's mark. */
export function expectMark(db: Connection, mark: HeadsMark | undefined): void {
  headsStateOf(db).mark = mark
}

export const expectsMark = (db: Connection): boolean => headsStateOf(db).mark !== undefined

/** The last seal that the database holds for each session recorded here. With no seal, the count is 0. */
const headsInDatabase = (db: Connection): SealedHead[] =>
  db.all(
    `SELECT sessions.id AS sessionId, coalesce(seal.key & ${LAST_SEQ}, 0) AS count, lower(hex(seal.chain)) AS chain,
       coalesce(iif(json_valid(body), body ->> '$.data.signedAt', NULL), '') || '' AS sealedAt, 0 AS doubted
     FROM sessions LEFT JOIN events seal
       ON seal.key = (SELECT max(key) FROM events WHERE session = sessions.key AND type = 'record.sealed')
     WHERE sessions.key NOT IN (SELECT session FROM received_files)`,
  )

/** Writes to the heads file. Only when the file is missing is it first filled from the database's seals. */
export const changeHeads = (db: Connection, write?: (file: Connection) => void): void =>
  writeHeadsFile(db.home, () => headsInDatabase(db).filter(({ count }) => count > 0), write)

/** Makes the file for a database from before there was one. */
export function ensureHeads(db: Connection): void {
  if (!readHeadsFile(db.home, () => true)) changeHeads(db)
}

export const lastSealOf = (db: Connection, session: number): number =>
  db.column<number | null>(
    `SELECT max(key) & ${LAST_SEQ} FROM events WHERE session = ? AND type = 'record.sealed'`,
    session,
  )[0] ?? 0

const keyOf = (db: Connection, sessionId: string): number | undefined =>
  db.column<number>('SELECT key FROM sessions WHERE id = ?', sessionId)[0]

export interface KeptHead extends SealedHead {
  /** The head belongs to a deleted session, whose id a new session has taken. */
  isStale?: boolean
}

/** Read the head before the events: a seal is stored before its head, so the events then include it. */
export function readSealedHead(db: Connection, sessionId: string): KeptHead | undefined {
  if (!hasHeads(db)) return undefined
  const { mark } = headsStateOf(db)
  const lost: SealedHead | undefined = mark && { sessionId, count: 0, chain: '', sealedAt: '', doubted: 1 }
  const found = readHeadsFile(db.home, (file) => {
    const head = findHead(file, sessionId)
    if (!matchesMark(file, mark, [sessionId])) return { head: lost }
    const session = keyOf(db, sessionId)
    const isGone = file.get('SELECT 1 FROM gone WHERE sessionId = ?', sessionId) !== undefined
    return { head: head && { ...head, isStale: isGone && (session === undefined || lastSealOf(db, session) === 0) } }
  })
  return found ? found.head : lost
}

/** How the stored chain falls short of a head. It compares one link, so the chain up to that is still to be verified. */
export function problemWithHead(db: Connection, head: KeptHead | undefined): HeadProblem | undefined {
  if (!head || head.isStale) return undefined
  const session = keyOf(db, head.sessionId)
  const last = session === undefined ? undefined : headOf(db, session)
  if (session === undefined || !last) return 'missing-session'
  if (head.doubted) return 'heads-changed'
  if (chainAt(db, session, head.count) === head.chain) return undefined
  return last.count >= head.count ? 'rewritten' : 'behind-seal'
}

/** Changes and signs the heads file. If it was tampered with, every head is first marked as doubted. */
function changeSigned(db: Connection, key: SigningKey, sessionIds: string[], change: (file: Connection) => void): void {
  changeHeads(db, (file) => {
    if (!matchesMark(file, key.mark, sessionIds)) {
      const known = [...headsInDatabase(db), ...file.all<SealedHead>('SELECT * FROM heads')]
      file.sqlite.exec('DELETE FROM heads; DELETE FROM buckets; DELETE FROM checked_views')
      putHeads(
        file,
        known.map((head) => ({ ...head, doubted: 1 })),
      )
    }
    change(file)
    signHeads(file, key)
  })
}

/** Writes the queued heads. A failure is logged and leaves them queued, since their seals are already committed. */
export function flushHeads(db: Connection): void {
  const state = headsStateOf(db)
  const { waiting, key } = state
  if (!key || waiting.size === 0) return
  try {
    if (state.batchedSince !== undefined) {
      state.batchedSince = performance.now()
      const log = openSync(`${db.sqlite.name}-wal`, 'r+')
      try {
        fsyncSync(log)
      } finally {
        closeSync(log)
      }
    }
    changeSigned(db, key, [...waiting.keys()], (file) => {
      // Another process may have added a later seal, or deleted the session, meanwhile.
      const heads = [...waiting.values()].filter(({ sessionId, count, forced }) => {
        const kept = findHead(file, sessionId)
        return keyOf(db, sessionId) !== undefined && (forced || !kept || (!kept.doubted && kept.count < count))
      })
      putHeads(file, heads)
      for (const { sessionId } of heads) file.run('DELETE FROM gone WHERE sessionId = ?', sessionId)
    })
    waiting.clear()
  } catch (error) {
    console.error(`The list of last signatures was not written: ${messageOf(error)}`)
  }
}

/**
 * Has heads written once a second, each time after the database's log is synced, so that its commits need not wait for
 * the disk. Returns the function that ends this.
 */
export function batchHeads(db: Connection): () => void {
  const state = headsStateOf(db)
  state.batchedSince = performance.now()
  return () => {
    flushHeads(db)
    state.batchedSince = undefined
  }
}

/** It changes with every append and with every change of a head, and costs little to read. */
export function stampOfHeads(db: Connection): string {
  const heads = readHeadsFile(db.home, (file) => file.column('SELECT total(count) FROM heads'))
  return JSON.stringify([db.column('SELECT max(revision) FROM summaries'), heads])
}

/** The sessions that have a seal beyond their head. */
export function listAheadOfHeads(db: Connection): string[] {
  const counts = new Map(
    readHeadsFile(db.home, (file) =>
      file.statement<[string, number]>('SELECT sessionId, count FROM heads').raw().all(),
    ),
  )
  const seals = db.statement<[string, number | null]>(
    `SELECT id, (SELECT max(key) FROM events WHERE session = sessions.key AND type = 'record.sealed') & ${LAST_SEQ}
     FROM sessions NOT INDEXED WHERE key NOT IN (SELECT session FROM received_files)`,
  )
  return seals
    .raw()
    .all()
    .filter(([sessionId, count]) => (count ?? 0) > (counts.get(sessionId) ?? 0))
    .map(([sessionId]) => sessionId)
}

export function keepHead(db: Connection, head: Omit<SealedHead, 'doubted'>, key: SigningKey, forced = false): void {
  if (!hasHeads(db)) return
  const state = headsStateOf(db)
  state.key = key
  state.waiting.set(head.sessionId, {
    ...head,
    doubted: 0,
    forced: forced || state.waiting.get(head.sessionId)?.forced === true,
  })
  if (state.batchedSince === undefined || performance.now() - state.batchedSince > BATCH_MS) flushHeads(db)
}

export function dropHead(db: Connection, sessionId: string, key: SigningKey): void {
  changeSigned(db, key, [sessionId], (file) => putHeads(file, [], [sessionId]))
}

/** Records a coming deletion in the heads file, so that the session is never reported as missing. */
export function noteDeleted(db: Connection, sessionId: string): void {
  if (!hasHeads(db)) return
  changeHeads(db, (file) => file.run('REPLACE INTO gone VALUES (?, NULL, NULL)', sessionId))
}

export function noteLossAccepted(db: Connection, sessionIds: string[], osUser: string): void {
  changeHeads(db, (file) => {
    for (const id of sessionIds) file.run('REPLACE INTO gone VALUES (?, ?, ?)', id, new Date().toISOString(), osUser)
  })
}

/** The sealed sessions that no list shows and nobody deleted, the latest first. */
export function listMissingSessions(db: Connection): MissingSession[] {
  const absent = readHeadsFile(db.home, (file) => {
    const sealed = file.column<string>(
      `SELECT sessionId FROM heads LEFT JOIN gone USING (sessionId)
       WHERE count > 0 AND (gone.sessionId IS NULL OR acceptedAt IS NOT NULL)`,
    )
    const listed = new Set(db.column<string>('SELECT sessions.id FROM sessions JOIN summaries ON session = key'))
    return sealed
      .filter((id) => !listed.has(id))
      .map((sessionId) => {
        const head = findHead(file, sessionId)!
        const accepted = file.get<{ at: string; by: string }>(
          'SELECT acceptedAt AS at, acceptedBy AS "by" FROM gone WHERE sessionId = ?',
          sessionId,
        )
        return { sessionId, events: head.count, receipt: receiptOf(head), sealedAt: head.sealedAt, accepted }
      })
  })
  return (absent ?? []).sort((a, b) => b.sealedAt.localeCompare(a.sealedAt))
}

/** The full id of a session that may be missing. */
export function resolveStoredOrMissing(db: Connection, prefix: string): string {
  try {
    return resolveSessionId(db, prefix)
  } catch (error) {
    const [match, another] = listMissingSessions(db).filter(({ sessionId }) => prefix && sessionId.startsWith(prefix))
    if (!match || another || codeOf(error) !== 'no-session') throw error
    return match.sessionId
  }
}

/** Every session that is stored, or missing and not accepted as lost. */
export const listSessionsToVerify = (db: Connection): string[] => [
  ...new Set([
    ...listMissingSessions(db).flatMap(({ sessionId, accepted }) => (accepted ? [] : sessionId)),
    ...db.column<string>(
      'SELECT id FROM sessions WHERE key IN (SELECT session FROM summaries) OR EXISTS (SELECT 1 FROM events WHERE session = sessions.key) ORDER BY key DESC',
    ),
  ]),
]
