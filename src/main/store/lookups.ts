import type { EventType, StoredEvent } from '../../shared/events/index.ts'
import type { Call } from '../../shared/views.ts'
import type { Connection } from './connection.ts'
import { readCall } from './derived.ts'
import { sessionKey } from './keys.ts'
import { scanLog, storedEventOf } from './log.ts'
import { readingStart } from './readings.ts'

/** A session's latest events of these types, oldest first. `limit` holds for each type, and -1 takes them all. */
export function readEventsOfTypes(
  db: Connection,
  sessionId: string,
  types: EventType[],
  limit: number,
  afterSeq = 0,
): StoredEvent[] {
  const session = sessionKey(db, sessionId)
  const after = Math.max(afterSeq, readingStart(db, session))
  return types
    .flatMap((type) => [...scanLog(db, session, { after, type, newestFirst: true }).take(limit < 0 ? Infinity : limit)])
    .map(storedEventOf)
    .sort((a, b) => a.seq - b.seq)
}

/** A session's latest calls of these tools, oldest first. `limit` holds for each tool. */
export function readCallsOfTools(db: Connection, sessionId: string, toolNames: string[], limit: number): Call[] {
  const session = sessionKey(db, sessionId)
  const select = 'SELECT call FROM calls WHERE session = ? AND tool_name = ? ORDER BY key DESC LIMIT ?'
  return toolNames.flatMap((name) => db.documents<Call>(select, session, name, limit)).sort((a, b) => a.seq - b.seq)
}

/** The folder under whose name the snapshots of a launched or attached session are kept. */
export const readMeasuredProject = (db: Connection, sessionId: string): string | undefined =>
  db.column<string | null>(
    `SELECT coalesce(launch ->> 'project', (
       SELECT folder FROM attached_sessions CROSS JOIN summaries USING (session) WHERE session = key
     )) FROM sessions WHERE id = ?`,
    sessionId,
  )[0] ?? undefined

export const hasSessionsIn = (db: Connection, project: string): boolean =>
  db.get(
    `SELECT 1 FROM sessions WHERE launch ->> 'project' = @project
     UNION ALL SELECT 1 FROM attached_sessions CROSS JOIN summaries USING (session) WHERE folder = @project`,
    { project },
  ) !== undefined

/** A fork works in the same worktree as the session that it came from. */
export const isWorktreeInUse = (db: Connection, path: string, besideSessionId: string): boolean =>
  db.get(
    "SELECT 1 FROM sessions WHERE owner IS NOT NULL AND id != ? AND launch ->> '$.worktree.path' = ?",
    besideSessionId,
    path,
  ) !== undefined

export function readCallsById(db: Connection, sessionId: string, callIds: string[]): Call[] {
  const session = sessionKey(db, sessionId)
  return callIds.flatMap((callId) => readCall(db, session, callId) ?? [])
}
