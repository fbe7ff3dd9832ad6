// Reads and seals the logs of a plan, on one thread.
import { codeOf, DocketError, messageOf } from '../../shared/errors.ts'
import type { ImportedSession } from '../../shared/import.ts'
import { formatOf } from '../agents/registry.ts'
import type { SigningKey } from '../chain/signature.ts'
import type { Connection } from '../store/connection.ts'
import { appendSeal } from '../store/seals.ts'
import { importLog, type LogImport, mayBeRenamed } from './import-log.ts'
import { reportIfLaunched } from './launched.ts'
import { reportOf } from './log.ts'
import { text } from './messages.ts'
import { overlapping } from './overlap.ts'
import type { PlannedLog } from './plan.ts'
import type { Scan } from './scan.ts'

export interface Reading extends Omit<LogImport, 'format' | 'seal' | 'onProblem'> {
  scan: Scan
  key?: SigningKey
  onSession(session: ImportedSession): void
}

export const sealer =
  ({ db, key, scan }: { db: Connection; key?: SigningKey; scan: Scan }): LogImport['seal'] =>
  (sessionId, path) => {
    try {
      if (key) appendSeal(db, sessionId, key, {})
    } catch (error) {
      // What was read is kept, unsealed.
      if (codeOf(error) !== 'record-edited' && codeOf(error) !== 'heads-damaged') throw error
      scan.report(path, new DocketError('not-sealed', `${path}: ${messageOf(error)}`))
    }
  }

/** Reports the logs that have nothing new, and returns the others. */
export async function withNews(logs: PlannedLog[], reading: Reading): Promise<PlannedLog[]> {
  const due: PlannedLog[] = []
  for (const log of logs) {
    if (!formatOf(log.source) || reading.signal.aborted) continue
    if (!log.sessionId || reading.scan.dueFiles(log).length > 0 || (await mayBeRenamed(log))) due.push(log)
    else reading.onSession(reportOf(log, log.sessionId, 0))
  }
  return due
}

/** One bad file never stops the rest. Only a store that cannot be written does. */
export async function readLogs(logs: PlannedLog[], reading: Reading): Promise<void> {
  const { db, scan, signal, rereading } = reading
  const job = { ...reading, seal: sealer(reading), onProblem: scan.report.bind(scan) }
  let failure: DocketError | undefined
  async function read(log: PlannedLog): Promise<ImportedSession | undefined> {
    const format = formatOf(log.source)
    if (signal.aborted || failure || !format) return undefined
    try {
      // A log that is read again has its session already.
      const ours = rereading?.formerSessions.has(log.path) ? undefined : await reportIfLaunched(db, log, format, signal)
      return ours ?? (await importLog(log, { ...job, format }))
    } catch (error) {
      if (codeOf(error)?.startsWith('SQLITE_'))
        failure ??= new DocketError('not-stored', text.notStored(messageOf(error)))
      // The user deleted the session meanwhile.
      else if (codeOf(error) !== 'no-session') scan.report(log.path, error)
      return undefined
    }
  }
  for await (const session of overlapping(logs, (log) => scan.bytesDue(log), read))
    if (session) reading.onSession(session)
  if (failure) throw failure
}
