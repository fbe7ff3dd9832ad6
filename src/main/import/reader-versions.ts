// Which versions of the readers the stored logs were read by. Every command asks, so this loads little.
import { formatOf, FORMATS } from '../agents/registry.ts'
import type { Connection } from '../store/connection.ts'
import type { LogFile } from './log.ts'

const READERS = FORMATS.map(({ source, version }) => `${source} ${version}`).join()

export const readerOf = (source: string): number => formatOf(source)?.version ?? 0

/** Files that were read before readers had versions name none. */
export const isOutdated = (file: LogFile, source: string): boolean =>
  file.sourceRecords > 0 && (file.reader ?? 1) < readerOf(source)

export const mayNeedRereading = (db: Connection): boolean =>
  db.get("SELECT 1 FROM imported_logs WHERE (SELECT value FROM meta WHERE name = 'readers') IS NOT ?", READERS) !==
  undefined

export function noteReadersCurrent(db: Connection): void {
  if (!db.get("SELECT 1 FROM meta WHERE name = 'readers' AND value = ?", READERS))
    db.run("REPLACE INTO meta VALUES ('readers', ?)", READERS)
}
