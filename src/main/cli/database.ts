import { messageOf } from '../../shared/errors.ts'
import { mayNeedRereading } from '../import/reader-versions.ts'
import { dataFolder } from '../platform/paths.ts'
import type { Connection } from '../store/connection.ts'
import { openDatabase } from '../store/open.ts'
import { listAbandoned } from '../store/ownership.ts'
import { warn } from './output.ts'

/** After an upgrade, imported sessions are read again before they are shown. If that fails, they show as they were. */
async function rereadOutdated(db: Connection): Promise<void> {
  const [{ Importer }, { Store }] = await Promise.all([import('../import/importer.ts'), import('../store/store.ts')])
  const importer = new Importer(new Store(db.home))
  let hasTold = false
  function tell(): void {
    if (!hasTold) warn('Reading imported logs again with this version of Docket. This happens once.')
    hasTold = true
  }
  try {
    await importer.reread(tell, new AbortController().signal)
  } catch (error) {
    warn(`docket: ${messageOf(error)}`)
  } finally {
    await importer.close()
  }
}

/**
 * Opens the store in this thread, which is the quickest start for a command that only asks and prints. With `asStored`,
 * no log is read again first.
 */
export async function withDatabase<Result>(
  work: (db: Connection) => Result | Promise<Result>,
  { asStored = false } = {},
): Promise<Result> {
  const db = openDatabase(dataFolder())
  try {
    if (listAbandoned(db).length > 0) {
      const { Core } = await import('../recorder/core.ts')
      await new Core().recover()
    }
    if (!asStored && mayNeedRereading(db)) await rereadOutdated(db)
    return await work(db)
  } finally {
    db.close()
  }
}
