import type { ToolCall } from '../../shared/actions.ts'
import type { Call, SessionSummary } from '../../shared/views.ts'
import type { Attachment } from '../config/attachments.ts'
import type { ComingPrompt } from '../import/hook-merge.ts'
import { ATTACHED_COLUMNS, type AttachedRow, HOOKED, launchedAs, readAttached } from '../store/attached.ts'
import { eventWithId } from '../store/event-ids.ts'
import type { Connection } from '../store/connection.ts'
import { sessionKey } from '../store/keys.ts'
import { readEventsOfTypes } from '../store/lookups.ts'
import { readEvents } from '../store/log.ts'
import { markOfOwner } from '../store/ownership.ts'
import { countEvents, readLaunch, readSession } from '../store/sessions.ts'

// Every store thread loads this file, and few of them ever read a log.
const following = (): Promise<typeof import('../import/follow.ts')> => import('../import/follow.ts')

export const followLog = async (
  db: Connection,
  sessionId: string,
  row: AttachedRow,
  prompt?: ComingPrompt,
): Promise<boolean> => (await following()).followLog(db, sessionId, row, prompt)

export const sweepLogs = async (db: Connection, attachment: Attachment): Promise<string[]> =>
  (await following()).sweepLogs(db, attachment)

export async function findLoggedParent(
  db: Connection,
  sessionId: string,
  call: ToolCall,
  hookedId: string,
): Promise<string | undefined> {
  const { HookMerge } = await import('../import/hook-merge.ts')
  const row = readAttached(db, sessionId)
  return row && new HookMerge(db, sessionId, row.agent, row.since, true).parentOf(call, hookedId)
}

export const readLogStart = async (_: Connection, path: string): Promise<number | undefined> =>
  (await following()).logStart(path)

/** The session that the conversation's log would be imported into, so that there is one whichever comes first. */
export async function sessionForHooks(db: Connection, agent: string, nativeId: string): Promise<string> {
  const [{ sessionForLog }, { safeId }] = await Promise.all([
    import('../import/queries.ts'),
    import('../import/probe.ts'),
  ])
  return sessionForLog(db, agent, safeId(nativeId), null)
}

export function saveAttached(db: Connection, sessionId: string, row: AttachedRow): void {
  db.run(
    `INSERT INTO attached_sessions VALUES (?, ?, ?, ?, ?, ?)
     ON CONFLICT DO UPDATE SET log_path = excluded.log_path, process = excluded.process`,
    sessionKey(db, sessionId),
    row.agent,
    row.nativeId,
    row.since,
    row.logPath,
    row.process,
  )
}

export interface AttachedState {
  row?: AttachedRow
  summary?: SessionSummary
  /** Set by the host once it has recorded a start. */
  isStarted?: boolean
  /** The calls of hooks that have no result yet. */
  open: Call[]
}

export const readAttachedState = (db: Connection, sessionId: string): AttachedState => ({
  row: readAttached(db, sessionId),
  summary: countEvents(db, sessionId) > 0 ? readSession(db, sessionId) : undefined,
  open: db.documents<Call>(
    `SELECT call FROM calls INDEXED BY calls_by_outcome
     WHERE session = ? AND outcome = 'running' AND call_id GLOB '${HOOKED}*' ORDER BY key`,
    sessionKey(db, sessionId),
  ),
})

/** The runs that an earlier host left unfinished. */
export const listAttachedRuns = (db: Connection): AttachedRow[] =>
  db.all(
    `SELECT ${ATTACHED_COLUMNS} FROM attached_sessions JOIN summaries USING (session) WHERE status IN ('running', 'waiting')`,
  )

export function readSubagentName(db: Connection, sessionId: string, eventId: string): string | undefined {
  const event = eventWithId(db, sessionKey(db, sessionId), eventId)?.event
  return event?.type === 'subagent.started' ? event.data.agentName : undefined
}

export interface LaunchedRun {
  /** Whether the conversation is this session's. */
  isItsConversation: boolean
  /** When the first call under this owner was made. */
  firstCallAt?: number
}

const FIRST_EVENTS = 50

/** Undefined unless Docket is running this session now, under the owner that the mark names. */
export function readLaunchedRun(
  db: Connection,
  sessionId: string,
  mark: string,
  agent: string,
  nativeId: string,
): LaunchedRun | undefined {
  const [owner] = db.column<string | null>('SELECT owner FROM sessions WHERE id = ?', sessionId)
  if (!owner || markOfOwner(db, owner) !== mark || readAttached(db, sessionId)) return undefined
  const isItsConversation = readLaunch(db, sessionId) !== undefined && launchedAs(db, agent, nativeId) === sessionId
  const start = readEventsOfTypes(db, sessionId, ['session.started', 'session.resumed'], 1).at(-1)?.seq ?? 0
  for (
    let after = start, page;
    (page = readEvents(db, sessionId, after, FIRST_EVENTS)).length > 0;
    after = page.at(-1)!.seq
  ) {
    const call = page.find(({ event }) => event.type === 'tool.called')
    if (call) return { isItsConversation, firstCallAt: Date.parse(call.event.timestamp) }
  }
  return { isItsConversation }
}
