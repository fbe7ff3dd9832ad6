import { chmodSync } from 'node:fs'
import { join } from 'node:path'
import { DocketError } from '../../shared/errors.ts'
import { privateFolder } from '../paths.ts'
import { Connection } from './connection.ts'
import { derivedTablesAreCurrent, rebuildDerivedTables } from './derived.ts'
import { text } from './messages.ts'
import { MIGRATIONS } from './migrations/index.ts'

const versionOf = (db: Connection): number => db.sqlite.pragma('user_version', { simple: true }) as number

function migrate(db: Connection): void {
  // Another process may have done it while this one waited for the lock.
  for (const step of MIGRATIONS.slice(versionOf(db))) db.sqlite.exec(step)
  db.sqlite.pragma(`user_version = ${MIGRATIONS.length}`)
  if (!derivedTablesAreCurrent(db)) rebuildDerivedTables(db)
}

/** Opens the store in this thread, creating or upgrading it as needed. */
export function openDatabase(home: string): Connection {
  const file = join(privateFolder(home), 'docket.db')
  const db = new Connection(home, file)
  try {
    const version = versionOf(db)
    if (version > MIGRATIONS.length) throw new DocketError('newer-database', text.newer(file))
    if (version === 0) chmodSync(file, 0o600)
    db.sqlite.pragma('journal_mode = WAL')
    // A decision must survive a power cut before its call may run.
    db.sqlite.pragma('synchronous = FULL')
    if (version < MIGRATIONS.length || !derivedTablesAreCurrent(db)) db.write(() => migrate(db))
    return db
  } catch (error) {
    db.close()
    throw error
  }
}
