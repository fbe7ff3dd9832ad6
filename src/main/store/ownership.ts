// A running session has one owner, which holds a file lock. The system frees that lock however the process ends,
// so unlike a process id it can never point at a stranger.
import { randomUUID } from 'node:crypto'
import { existsSync, realpathSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { codeOf, DocketError } from '../../shared/errors.ts'
import { newEvent } from '../../shared/events/index.ts'
import { isUnderWay, type SessionStatus } from '../../shared/views.ts'
import { privateFolder } from '../platform/paths.ts'
import { appendEvents } from './append.ts'
import type { Connection } from './connection.ts'
import { text } from './messages.ts'
import { ensureSession } from './sessions.ts'
import { sessionKey } from './keys.ts'

const heldLocks = new Map<string, Sqlite.Database>()

const lockFile = (db: Connection, owner: string): string => join(privateFolder(db.home, 'locks'), owner)

function isAlive(db: Connection, owner: string): boolean {
  let lock: Sqlite.Database | undefined
  try {
    lock = new Sqlite(lockFile(db, owner), { timeout: 0, readonly: true })
    lock.pragma('schema_version')
    return false
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return true
    if (existsSync(lockFile(db, owner))) throw error
    return false
  } finally {
    lock?.close()
  }
}

function dropLock(db: Connection, owner: string): void {
  heldLocks.get(owner)?.close()
  heldLocks.delete(owner)
  rmSync(lockFile(db, owner), { force: true })
}

/** Takes the session's lock. Returns the owner's id, for `releaseSession`. */
export function claimSession(db: Connection, sessionId: string): string {
  const owner = randomUUID()
  const lock = new Sqlite(lockFile(db, owner))
  heldLocks.set(owner, lock)
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    db.write(() => {
      ensureSession(db, sessionId)
      const { changes } = db.run('UPDATE sessions SET owner = ? WHERE id = ? AND owner IS NULL', owner, sessionId)
      if (changes === 0) throw new DocketError('session-owned', text.owned)
    })
    return owner
  } catch (error) {
    dropLock(db, owner)
    throw error
  }
}

const HOST = 'host'

/** Takes the lock that keeps to one host of hooks for a data folder. False while another process has it. */
export function claimHost(db: Connection): boolean {
  const lock = new Sqlite(lockFile(db, HOST), { timeout: 0 })
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    heldLocks.set(HOST, lock)
    return true
  } catch (error) {
    lock.close()
    if (codeOf(error) === 'SQLITE_BUSY') return false
    throw error
  }
}

/** The file stays, since a process that has it open would otherwise lock another than the next one does. */
export function releaseHost(_db: Connection): void {
  heldLocks.get(HOST)?.close()
  heldLocks.delete(HOST)
}

export function releaseSession(db: Connection, owner: string): void {
  try {
    db.write(() => {
      db.run(
        // One that a log or a hook has been given keeps its place, or the conversation would get a second session.
        `DELETE FROM sessions WHERE owner = ? AND NOT EXISTS (SELECT 1 FROM events WHERE session = sessions.key)
         AND NOT EXISTS (SELECT 1 FROM packed_ids WHERE session = sessions.key)
         AND key NOT IN (SELECT session FROM imported_sessions)`,
        owner,
      )
      db.run('UPDATE sessions SET owner = NULL WHERE owner = ?', owner)
    })
  } finally {
    dropLock(db, owner)
  }
}

/**
 * The `DOCKET_OWNER` of an owner's processes. It names the data folder, so recovering a copy ends none of the
 * original's.
 */
export const markOfOwner = (db: Connection, owner: string): string => join(realpathSync(db.home), 'locks', owner)

export const listAbandoned = (db: Connection): { id: string; owner: string }[] =>
  db
    .all<{ id: string; owner: string }>('SELECT id, owner FROM sessions WHERE owner IS NOT NULL')
    .filter(({ owner }) => !isAlive(db, owner))

/** Closes the run of an owner that died. Returns whether it left a record. */
export function closeAbandoned(db: Connection, owner: string): boolean {
  return db.write(() => {
    // No row is found if the owner has just released the session, or another process has just recovered it.
    const left = db.get<{ id: string; status: SessionStatus; origin: string }>(
      "SELECT sessions.id, status, summary ->> 'origin' AS origin FROM summaries JOIN sessions ON key = session WHERE owner = ?",
      owner,
    )
    // An attached agent outlives its host. The next host ends the run if the agent has gone too.
    if (left && isUnderWay(left.status) && left.origin !== 'attached')
      appendEvents(db, left.id, [newEvent('run.ended', { outcome: 'interrupted' })])
    return left !== undefined
  })
}

export function requireUnowned(db: Connection, sessionId: string): number {
  const session = sessionKey(db, sessionId)
  if (db.get('SELECT 1 FROM sessions WHERE key = ? AND owner IS NOT NULL', session))
    throw new DocketError('session-owned', text.sharedInUse)
  return session
}
