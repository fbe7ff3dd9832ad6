// Deleting sessions. Besides an erasure, it is the only change that the log ever takes that is no append.
import { spawnSync } from 'node:child_process'
import type { DeletionNote } from '../../shared/audit/record.ts'
import { DocketError } from '../../shared/errors.ts'
import { text } from './messages.ts'
import { receiptOf } from '../chain/signature.ts'
import type { Connection } from '../store/connection.ts'
import { sessionKey } from '../store/keys.ts'
import { readHead } from '../store/log.ts'
import { readSession } from '../store/sessions.ts'
import { noteDeleted } from '../store/heads.ts'
import { readReceived } from '../store/seals.ts'
import { chainAt } from '../store/log.ts'
import { unlistSession } from '../store/drop-session.ts'
import { databaseFile } from '../store/failures.ts'
import { keepsItselfClean, rewriteFile, settle } from '../store/upkeep.ts'
import { workerFile } from '../platform/paths.ts'

export const hasSession = (db: Connection, sessionId: string): boolean =>
  db.get('SELECT 1 FROM sessions WHERE id = ?', sessionId) !== undefined

export const listNotStored = (db: Connection, sessionIds: string[]): string[] =>
  sessionIds.filter((id) => !hasSession(db, id))

export const chainOf = (db: Connection, sessionId: string, seq: number): string | undefined =>
  hasSession(db, sessionId) ? chainAt(db, sessionKey(db, sessionId), seq) : undefined

/** A session, its forks, and theirs. */
export function withForks(db: Connection, sessionId: string): string[] {
  const forks = db.all<{ id: string; original: string }>(
    `SELECT sessions.id, body ->> '$.data.fromSessionId' AS original
     FROM sessions CROSS JOIN events ON session = sessions.key AND type = 'session.forked' WHERE launch IS NOT NULL`,
  )
  const family = new Set([sessionId])
  for (const member of family) for (const { id, original } of forks) if (original === member) family.add(id)
  return [...family]
}

/** The note has no title, since that is the start of a prompt. */
export function deletionNoteFor(db: Connection, sessionId: string, osUser: string): DeletionNote {
  const { source, folder, events, toolCalls, startedAt } = readSession(db, sessionId)
  const receipt = receiptOf(readReceived(db, sessionKey(db, sessionId))?.seal ?? readHead(db, sessionId))
  return { sessionId, source, folder, events, toolCalls, startedAt, deletedAt: Date.now(), osUser, receipt }
}

export function keepDeletionNote(db: Connection, note: DeletionNote): void {
  const json = JSON.stringify(note)
  db.run('INSERT INTO deletions (note) SELECT ? WHERE NOT EXISTS (SELECT 1 FROM deletions WHERE note = ?)', json, json)
}

/** The session's rows go with the next `scrub`. */
export function deleteWithNote(db: Connection, note: DeletionNote): void {
  db.write(() => {
    keepDeletionNote(db, note)
    noteDeleted(db, note.sessionId)
    unlistSession(db, sessionKey(db, note.sessionId))
  })
}

export const listDeletions = (db: Connection, limit = -1): DeletionNote[] =>
  db.documents('SELECT note FROM deletions ORDER BY id DESC LIMIT ?', limit)

const CHECKPOINT_TRIES = 6

/** A file of up to this many pages is written anew sooner than a process starts, and holds no call up. */
const SMALL_FILE_PAGES = 512

/** Finishes the removals that were begun, and leaves no trace of their rows in the file or its log. */
export function scrub(db: Connection): void {
  // A backup from version 1 may have lost only a rule, and then stays at its version.
  if (db.pragma('user_version') > 1) settle(db)
  if (db.sqlite.name === databaseFile(db.home) && keepsItselfClean(db) && db.pragma('page_count') > SMALL_FILE_PAGES) {
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
    const swept = spawnSync(process.execPath, [workerFile('sweep'), db.home], { env, windowsHide: true })
    if (swept.status === 0) return
    throw new DocketError('residue', `${text.residue}\n${String(swept.error ?? swept.stderr).trim()}`)
  }
  rewriteFile(db)
  for (let tries = 0; tries < CHECKPOINT_TRIES; tries++) if (db.pragma('wal_checkpoint(TRUNCATE)') === 0) return
  throw new DocketError('residue', text.residue)
}
