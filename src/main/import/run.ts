import {
  countSession,
  noTotals,
  type ImportedSession,
  type ImportMode,
  type ImportTotals,
  type ImportUpdate,
} from '../../shared/import.ts'
import { launchedAs } from '../store/attached.ts'
import { flushHeads } from '../store/heads.ts'
import { catchUpHeads } from '../store/seals.ts'
import type { Connection } from '../store/connection.ts'
import { listLogs, wasDeleted } from './queries.ts'
import type { Cancellation } from '../platform/threads/protocol.ts'
import { type FileVersion, type Log, reportOf } from './log.ts'
import { type KnownLogs, type PlannedLog, planImport, planRecent } from './plan.ts'
import { readLogs, sealer, withNews } from './read-logs.ts'
import { mayNeedRereading, noteReadersCurrent } from './reader-versions.ts'
import { findOutdated, pathsToReread } from './reread.ts'
import { Scan } from './scan.ts'
import { readOnTwoThreads } from './second-thread.ts'
import { siftLogs } from './settled.ts'
import { versionOf } from './sources.ts'
import { noteMissing } from './source-changes.ts'
import type { SigningKey } from '../chain/signature.ts'

/** With more new files than this, the last week's are imported before the rest are opened. */
const MANY_FILES = 1000

/** Files that hold nothing to import, so that neither a watch nor the count of what is waiting looks at them again. */
export const passedOver = new Map<string, FileVersion>()

/** A file that cannot be looked at just now is not taken for deleted. */
function exists(path: string): boolean {
  try {
    return versionOf(path) !== undefined
  } catch {
    return true
  }
}

function* noteDeletions(db: Connection, scan: Scan, logs: Log[]): Generator<ImportedSession> {
  for (const log of logs) {
    const gone = log.files.filter(
      ({ path, missing }) => !missing && !scan.files.has(path) && scan.covers(path) && !exists(path),
    )
    if (!log.sessionId || gone.length === 0) continue
    const moved = listLogs(db, log.sessionId).some(({ path }) => path !== log.path && exists(path))
    const added = noteMissing(db, log.sessionId, log, gone, moved)
    if (added > 0) yield { ...reportOf(log, log.sessionId, added), sourceChanged: 'deleted' }
  }
}

/** Plans an import of files that nobody named, leaving out the sessions that were deleted, and those that Docket ran. */
export async function planUnasked(
  db: Connection,
  scan: Scan,
  known: KnownLogs,
  signal: Cancellation,
  since?: number,
): Promise<PlannedLog[]> {
  return (await planImport(scan, known, passedOver, signal, since)).filter((log) => {
    const { sessionId, source, sourceId } = log
    if (sessionId || !(wasDeleted(db, source, sourceId) || launchedAs(db, source, sourceId))) return true
    for (const { path } of log.files) passedOver.set(path, scan.files.get(path) ?? { size: 0, modifiedAt: 0 })
    return false
  })
}

export async function importPaths(
  db: Connection,
  paths: string[],
  mode: ImportMode,
  onUpdate: (update: ImportUpdate) => void,
  signal: Cancellation,
  key?: SigningKey,
): Promise<ImportTotals> {
  const [totals, startedAt] = [noTotals(), Date.now()]
  const scan = new Scan(paths, mode !== 'named', (problem) => {
    totals.problems++
    onUpdate({ type: 'problem', problem })
  })
  function report(session: ImportedSession): void {
    if (mode === 'watch' && session.added === 0) return
    countSession(totals, session)
    onUpdate({ type: 'session', session })
  }

  if (key && mode !== 'watch') catchUpHeads(db, key)
  const { settled, unsettled } = await siftLogs(db, scan)
  if (settled.size + unsettled.length === 0) noteReadersCurrent(db)
  const outdated = findOutdated(
    db,
    unsettled.filter(({ files }) => files.some(({ path }) => scan.files.has(path))),
  )
  const formerSessions = new Map(
    [...outdated].flatMap(([id, all]) => all.flatMap(({ files }) => files.map(({ path }) => [path, id] as const))),
  )
  for (const path of formerSessions.keys()) {
    settled.delete(path)
    scan.addFile(path)
  }
  const passedOverNow = new Map<string, FileVersion>()
  const plan = (from: KnownLogs, since?: number): Promise<PlannedLog[]> =>
    mode === 'named' ? planImport(scan, from, passedOverNow, signal, since) : planUnasked(db, scan, from, signal, since)
  const progress = { doneBytes: 0, totalBytes: 0, logs: 0 }
  function onStored(sessionId: string, bytes: number): void {
    progress.doneBytes = Math.min(progress.totalBytes, progress.doneBytes + bytes)
    onUpdate({ type: 'progress', ...progress, sessionId })
  }
  const rereading = { outdated, formerSessions }
  const reading = {
    db,
    scan,
    key,
    signal,
    rereading,
    watching: mode === 'watch',
    startedAt,
    onStored,
    onSession: report,
  }

  const isLarge =
    outdated.size === 0 && unsettled.reduce((left, { files }) => left - files.length, scan.files.size) > MANY_FILES
  const recent = isLarge ? await planRecent(scan, (since) => plan({ logs: listLogs(db) }, since)) : []
  if (isLarge) {
    progress.totalBytes = scan.files.values().reduce((sum, { size }) => sum + size, 0)
    progress.logs = scan.files.size
    await readLogs(await withNews(recent, reading), reading)
  }
  const done = new Set(recent.flatMap(({ files }) => files.map(({ path }) => path)))
  const known = isLarge ? listLogs(db) : unsettled.filter(({ sessionId = '' }) => !outdated.has(sessionId))
  const others = (): Log[] => (isLarge ? [] : listLogs(db).filter(({ path }) => settled.has(path)))
  const logs = (await plan({ logs: known, others })).filter(({ files }) => files.some(({ path }) => !done.has(path)))
  for (const { path, replaces } of [...recent, ...logs]) settled.delete(replaces?.path ?? path)
  if (!signal.aborted) for (const session of settled.values()) report(session)
  const due = await withNews(logs, reading)
  progress.totalBytes = due.reduce((sum, log) => sum + scan.bytesDue(log), progress.doneBytes)
  progress.logs = settled.size + recent.length + logs.length
  // Sessions that are read again may merge, and a watch must stay light.
  await (outdated.size > 0 || mode === 'watch' ? readLogs : readOnTwoThreads)(due, reading)
  for (const session of signal.aborted ? [] : noteDeletions(db, scan, [...new Set([...known, ...logs])])) {
    sealer(reading)(session.id, session.path)
    report(session)
  }
  flushHeads(db)
  return { ...totals, cancelled: signal.aborted }
}

/** Reads again the sessions that an older reader stored, once after each upgrade that has a newer one. */
export async function rereadOutdated(
  db: Connection,
  onUpdate: (update: ImportUpdate) => void,
  signal: Cancellation,
  key?: SigningKey,
): Promise<ImportTotals> {
  if (!mayNeedRereading(db)) return noTotals()
  const totals = await importPaths(db, pathsToReread(db), 'histories', onUpdate, signal, key)
  if (!totals.cancelled) noteReadersCurrent(db)
  return totals
}
