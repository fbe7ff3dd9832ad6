import { chmodSync, readdirSync, rmSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf, DocketError, messageOf } from '../../shared/errors.ts'
import { privateFolder } from '../platform/paths.ts'
import { ensureHeads } from './heads.ts'
import { backUp, newBackupFile } from './backup.ts'
import { Connection } from './connection.ts'
import { derivedTablesAreCurrent, derivedTablesAreNewer, replaceDerivedTables } from './rebuild.ts'
import { blockFor } from './short-writes.ts'
import { settle } from './upkeep.ts'
import { damagedStore, databaseFile, explainFailure, isStoreFailure, LOCK_PATIENCE_MS } from './failures.ts'
import { text } from './messages.ts'
import { packsTable } from './migrations/2-packs.ts'
import { MIGRATIONS } from './migrations/index.ts'

const versionOf = (db: Connection): number => db.pragma('user_version')

const sizeOf = (file: string): number => statSync(file, { throwIfNoEntry: false })?.size ?? 0

/** Inside the upgrade's write, so that of several processes only one copies the database. */
function backUpBeforeUpgrade(db: Connection, version: number): void {
  const source = new Connection(db.home, db.sqlite.name)
  try {
    const file = newBackupFile(db.home, `version-${version}`)
    // An upgrade that was killed has left its draft.
    for (const name of readdirSync(dirname(file))) if (/^version-.*\.part/.test(name)) rmSync(join(dirname(file), name))
    backUp(source, file)
  } catch (error) {
    throw codeOf(error) === 'store-damaged' ? error : new DocketError('no-backup', text.notUpgraded(messageOf(error)))
  } finally {
    source.close()
  }
}

function migrate(db: Connection, migrations: string[]): void {
  // Another process may have migrated while this one waited for the lock.
  for (const step of migrations.slice(versionOf(db))) db.sqlite.exec(step)
  db.sqlite.pragma(`user_version = ${migrations.length}`)
  if (!derivedTablesAreCurrent(db)) replaceDerivedTables(db)
}

/** Lets `read` see the log of a backup that has not been upgraded. Version 1 has no packs, so it is shown an empty table. */
export function readAnyVersion<Result>(db: Connection, read: () => Result): Result {
  if (versionOf(db) > 1) return read()
  db.sqlite.exec(packsTable.replace('TABLE', 'TEMP TABLE'))
  try {
    return read()
  } finally {
    db.sqlite.exec('DROP TABLE temp.packs')
  }
}

/** Brings a backup to this version, so that it can be changed like the store. */
export function upgrade(db: Connection): void {
  if (versionOf(db) > MIGRATIONS.length) throw new DocketError('newer-database', text.newer(db.sqlite.name))
  if (versionOf(db) < MIGRATIONS.length || !derivedTablesAreCurrent(db)) db.write(() => migrate(db, MIGRATIONS))
  settle(db)
}

/**
 * Changing the journal mode ignores `busy_timeout`, so this retries when two processes create the database together.
 */
export function startWriteAheadLog(db: Connection, autoVacuum?: 'FULL' | 'INCREMENTAL'): void {
  for (const deadline = Date.now() + LOCK_PATIENCE_MS; ;) {
    try {
      if (autoVacuum) db.sqlite.pragma(`auto_vacuum = ${autoVacuum}`)
      return void db.sqlite.pragma('journal_mode = WAL')
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || Date.now() > deadline) throw error
      blockFor(10)
    }
  }
}

function prepare(db: Connection, file: string, migrations: string[]): void {
  db.sqlite.pragma(`busy_timeout = ${LOCK_PATIENCE_MS}`)
  const version = db.read(() => {
    if (versionOf(db) <= 0 && db.get('SELECT 1 FROM sqlite_schema')) throw damagedStore(db.home)
    return versionOf(db)
  })
  if (version > migrations.length || (version > 0 && derivedTablesAreNewer(db)))
    throw new DocketError('newer-database', text.newer(file))
  if (version === 0) chmodSync(file, 0o600)
  startWriteAheadLog(db, version === 0 ? 'INCREMENTAL' : undefined)
  // A decision must survive a power cut before its call may run.
  db.sqlite.pragma('synchronous = FULL')
  // On macOS, a plain fsync leaves the data in the drive's cache.
  db.sqlite.pragma('fullfsync = ON')
  // `sweep` relies on every connection zeroing what it frees, also one that is open while an old file is written anew.
  db.sqlite.pragma('secure_delete = ON')
  if (version === migrations.length && derivedTablesAreCurrent(db)) return
  db.write(() => {
    if (version > 0 && versionOf(db) < migrations.length) backUpBeforeUpgrade(db, version)
    migrate(db, migrations)
  })
}

/** Ignores a failure to make the heads file: reading needs none, and sealing and verifying report the failure. */
function tryEnsureHeads(db: Connection): void {
  try {
    ensureHeads(db)
  } catch (error) {
    if (!isStoreFailure(error) && codeOf(error) !== 'heads-damaged') throw error
  }
}

/**
 * Opens the store in this thread, creating or upgrading it as needed. It waits until all derived tables are filled,
 * unless the caller will fill those of each session before it reads them.
 */
export function openDatabase(home: string, migrations = MIGRATIONS, { waits = true } = {}): Connection {
  let db: Connection | undefined
  try {
    const file = databaseFile(privateFolder(home))
    // SQLite would take this for a new database, and delete the log with the latest events in it.
    if (sizeOf(`${file}-wal`) > 0 && sizeOf(file) === 0) throw damagedStore(home)
    db = new Connection(home, file)
    prepare(db, file, migrations)
    tryEnsureHeads(db)
    if (waits) settle(db)
    return db
  } catch (error) {
    db?.close()
    throw explainFailure(error, home)
  }
}
