// Reads attached agents' logs for the host of the hooks. It runs on the store's writing thread, so that one connection
// witnesses all of a session's events and no seal has to list any as late.
import { setImmediate as nextTurn } from 'node:timers/promises'
import { formatOf } from '../agents/registry.ts'
import type { Attachment } from '../config/attachments.ts'
import { type AttachedRow, launchedAs } from '../store/attached.ts'
import type { Connection } from '../store/connection.ts'
import type { ComingPrompt } from './hook-merge.ts'
import { importLog, type LogImport } from './import-log.ts'
import type { Log } from './log.ts'
import { planImport, type PlannedLog } from './plan.ts'
import { probe, safeId } from './probe.ts'
import { listLogs, pagesOfLogs } from './queries.ts'
import { planUnasked } from './run.ts'
import { Scan } from './scan.ts'

const NEVER = { aborted: false, throwIfAborted: () => undefined }

const ignore = (): void => undefined

/** The host seals. Returns whether anything was added. */
async function readOn(db: Connection, log: PlannedLog, scan: Scan, owner?: LogImport['owner']): Promise<boolean> {
  const format = formatOf(log.source)
  if (!format || scan.dueFiles(log).length === 0) return false
  const job = { db, format, watching: true, owner, signal: NEVER, seal: ignore, onStored: ignore, onProblem: ignore }
  return (await importLog(log, job)).added > 0
}

/** When the session of a log began, if the log is there yet. */
export const logStart = async (path: string): Promise<number | undefined> =>
  (await probe(path).catch(() => undefined))?.time

export async function followLog(
  db: Connection,
  sessionId: string,
  { agent, nativeId, logPath, subagentLogs = [] }: AttachedRow,
  prompt?: ComingPrompt,
): Promise<boolean> {
  const [scan, sourceId] = [new Scan(logPath ? [logPath, ...subagentLogs] : [], true, ignore), safeId(nativeId)]
  let added = false
  for (const log of await planImport(scan, { logs: listLogs(db, sessionId) }, new Map(), NEVER))
    if (log.source === agent && log.sourceId === sourceId) added = (await readOn(db, log, scan, { prompt })) || added
  return added
}

/**
 * Reads the logs that have grown with no hook firing. Returns the sessions that gained events. It goes in short turns,
 * since calls wait for this thread and a history may have thousands of logs.
 */
export async function sweepLogs(db: Connection, { logFolders, since }: Attachment): Promise<string[]> {
  const scan = new Scan([], true, ignore)
  for (const _ of scan.adding(logFolders, true)) await nextTurn()
  for (const [path, { modifiedAt }] of scan.files) if (modifiedAt < since) scan.files.delete(path)
  if (scan.files.size === 0) return []
  const known: Log[] = []
  for (const page of pagesOfLogs(db)) {
    known.push(...page)
    await nextTurn()
  }
  const grown: string[] = []
  for (const log of await planUnasked(db, scan, { logs: known }, NEVER)) {
    if (scan.dueFiles(log).length === 0 || launchedAs(db, log.source, log.sourceId)) continue
    if ((await readOn(db, log, scan)) && log.sessionId) grown.push(log.sessionId)
  }
  return grown
}
