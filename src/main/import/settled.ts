// Nearly all of a history is as the last import left it. Those logs are set aside before any planning, so that the rest of
// an import costs by what has changed.
import type { ImportedSession } from '../../shared/import.ts'
import type { Connection } from '../store/connection.ts'
import { mayBeRenamed } from './import-log.ts'
import { isSameVersion, type Log, reportOf } from './log.ts'
import { pagesOfLogs } from './queries.ts'
import { isOutdated } from './reader-versions.ts'
import type { Scan } from './scan.ts'

interface Sifted {
  /** By path. A new file may yet join one of these logs. */
  settled: Map<string, ImportedSession>
  unsettled: Log[]
}

const isUnchanged = (scan: Scan, { path, source, files }: Log): boolean =>
  scan.coversAround(path) &&
  files.every(
    (file) => !file.missing && !isOutdated(file, source) && isSameVersion(file.version, scan.files.get(file.path)),
  )

/** Takes the files of the settled logs out of the scan. */
export async function siftLogs(db: Connection, scan: Scan): Promise<Sifted> {
  const sifted: Sifted = { settled: new Map(), unsettled: [] }
  for (const page of pagesOfLogs(db))
    for (const log of page) {
      if (isUnchanged(scan, log) && !(await mayBeRenamed(log))) {
        sifted.settled.set(log.path, reportOf(log, log.sessionId, 0))
        for (const { path } of log.files) scan.files.delete(path)
      } else sifted.unsettled.push(log)
    }
  return sifted
}
