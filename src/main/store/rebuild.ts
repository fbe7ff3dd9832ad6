// Makes the derived tables again from the events. A session is marked as outdated until its rows are all in place, so
// any process can share the work, or finish it after a crash.
import { DEFAULT_AGENT } from '../../shared/sources.ts'
import type { Connection } from './connection.ts'
import { deleteLedger, DERIVED_SCHEMA, DERIVED_TABLES, DERIVED_VERSION, rebuildProjection } from './derived.ts'
import { deleteSomeByKey, LEDGER_TABLES } from './drop-session.ts'
import { isStoreFailure } from './failures.ts'
import { readHead } from './log.ts'
import { placeSession } from './projects.ts'
import { inShortWrites, writeBriefly } from './short-writes.ts'
import { resetUsage } from './usage.ts'

/** A session with up to this many events is rebuilt in one transaction, which takes about as long as a call's hook. */
const SHORT_SESSION = 300
const ROWS_PER_STEP = 50

interface Outdated {
  key: number
  id: string
}

const OUTDATED = 'SELECT key, id FROM outdated_sessions CROSS JOIN sessions ON key = session'

const derivedVersionOf = (db: Connection): number =>
  db.column<number>("SELECT value FROM meta WHERE name = 'derived_version'")[0] ?? 0

export const derivedTablesAreCurrent = (db: Connection): boolean => derivedVersionOf(db) === DERIVED_VERSION

/** Rebuilding them would take them from under a newer Docket that shares the store. */
export const derivedTablesAreNewer = (db: Connection): boolean => derivedVersionOf(db) > DERIVED_VERSION

/** Inside a write, once the session's projection is in place. */
function finish(db: Connection, session: number): void {
  deleteLedger(db, session)
  resetUsage(db, session)
  placeSession(db, session)
  db.run('DELETE FROM outdated_sessions WHERE session = ?', session)
}

/** Inside a write: rebuilds a short session, and returns whether it was one. A long one is left to `fillDerivedTables`. */
export function rebuildOrMark(db: Connection, { key, id }: Outdated): boolean {
  if (readHead(db, id).count > SHORT_SESSION) {
    db.run('INSERT OR IGNORE INTO outdated_sessions VALUES (?)', key)
    return false
  }
  rebuildProjection(db, key, id)
  finish(db, key)
  return true
}

/** The columns that tell a table's rows apart: its primary key, or else its unique index. */
function identityOf(db: Connection, table: string): string {
  const key = db.column<string>('SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk', table)
  const unique = `SELECT info.name FROM pragma_index_list(?) list, pragma_index_info(list.name) info WHERE "unique"`
  return (key.length > 0 ? key : db.column<string>(unique, table)).map((name) => `"${name}"`).join()
}

/**
 * Projects a session into temporary tables, which hide the real ones and need no lock. What differs is left in
 * `gone_TABLE` and `new_TABLE`.
 */
function findDifferences(db: Connection, { key, id }: Outdated): void {
  db.sqlite.exec(DERIVED_SCHEMA.replaceAll('CREATE TABLE', 'CREATE TEMP TABLE'))
  rebuildProjection(db, key, id)
  for (const table of DERIVED_TABLES) {
    const [identity, stored] = [identityOf(db, table), `main.${table} WHERE session = ${key}`]
    // This leaves out the columns that SQLite works out.
    const all = db.column<string>(`SELECT '"' || name || '"' FROM pragma_table_info(?)`, table).join()
    db.sqlite.exec(`
      CREATE TEMP TABLE gone_${table} AS SELECT ${identity} FROM ${stored} EXCEPT SELECT ${identity} FROM temp.${table};
      CREATE TEMP TABLE new_${table} AS SELECT ${all} FROM temp.${table} EXCEPT SELECT ${all} FROM ${stored};
      DROP TABLE temp.${table}`)
  }
}

/** Each step brings rows to their final state, so two processes can take these at once. */
function* applyDifferences(db: Connection, session: number): Generator<void> {
  const some = `WHERE rowid > @done AND rowid <= @done + ${ROWS_PER_STEP}`
  // The summary comes last, since its change tells the views to look again.
  for (const table of [...DERIVED_TABLES.filter((each) => each !== 'summaries'), 'summaries']) {
    const changes = {
      [`gone_${table}`]: `DELETE FROM ${table} WHERE (${identityOf(db, table)}) IN (SELECT * FROM gone_${table} ${some})`,
      [`new_${table}`]: `REPLACE INTO ${table} SELECT * FROM new_${table} ${some}`,
    }
    if (table === 'summaries') while (deleteSomeByKey(db, LEDGER_TABLES, session)) yield
    for (const [source, change] of Object.entries(changes)) {
      const [rows = 0] = db.column<number>(`SELECT count(*) FROM ${source}`)
      for (let done = 0; done < rows; done += ROWS_PER_STEP) {
        yield
        db.run(change, { done })
      }
    }
  }
  db.run('UPDATE summaries SET revision = (SELECT max(revision) + 1 FROM summaries) WHERE session = ?', session)
  finish(db, session)
}

/** Gives up, and leaves the mark, if the session gains events meanwhile. */
function rebuildLong(db: Connection, session: Outdated): void {
  const headIfOutdated = (): string | undefined =>
    db.get(`${OUTDATED} WHERE session = ?`, session.key) ? readHead(db, session.id).chain : undefined
  const head = db.read(() => {
    const chain = headIfOutdated()
    if (chain) findDifferences(db, session)
    return chain
  })
  if (!head) return
  try {
    const steps = applyDifferences(db, session.key)
    inShortWrites(db, () => headIfOutdated() === head && !steps.next().done)
  } finally {
    db.sqlite.exec(DERIVED_TABLES.map((table) => `DROP TABLE gone_${table}; DROP TABLE new_${table};`).join(''))
  }
}

/** Rebuilds a few outdated sessions, the latest first, or only the one with this id. Returns whether there was any. */
export function fillSome(db: Connection, sessionId?: string): boolean {
  const next = (): Outdated | undefined =>
    sessionId === undefined
      ? db.get(`${OUTDATED} ORDER BY session DESC LIMIT 1`)
      : db.get('SELECT key, id FROM sessions CROSS JOIN outdated_sessions ON session = key WHERE id = ?', sessionId)
  let session: Outdated | undefined
  const isLong = db.read(() => (session = next()) && readHead(db, session.id).count > SHORT_SESSION)
  if (!session) return false
  try {
    if (isLong) rebuildLong(db, session)
    else writeBriefly(db, () => (session = next()) !== undefined && rebuildOrMark(db, session))
  } catch (error) {
    // A session whose events cannot be read is reported once, and must not keep the store from opening ever after.
    if (!isStoreFailure(error)) db.run('DELETE FROM outdated_sessions WHERE session = ?', session?.key)
    throw error
  }
  return true
}

export function fillDerivedTables(db: Connection, sessionId?: string): void {
  if (db.get('SELECT 1 FROM outdated_sessions')) while (fillSome(db, sessionId));
}

const MARK_ALL = 'INSERT OR IGNORE INTO outdated_sessions SELECT key FROM sessions'

/** What lists need of a summary and version 1 did not have. There, an imported session's source was its agent. */
const WITH_NEW_FIELDS = `json_insert(summary, '$.promptSeq', NULL, '$.undoable', json('[]'),
  '$.agent', iif(summary ->> 'source' IN ('live', 'demo'), '${DEFAULT_AGENT}', summary ->> 'source'),
  '$.origin', CASE summary ->> 'source' WHEN 'live' THEN 'launched' WHEN 'demo' THEN 'demo' ELSE 'imported' END)`

/**
 * Inside a write: puts empty tables of this version in place, for `fillDerivedTables`. The old summaries stay until
 * then, so that every session is listed and its usage can be counted.
 */
export function replaceDerivedTables(db: Connection): void {
  const columns = 'session, id, revision, updated_at, status, folder'
  const hasSummaries = db.get("SELECT 1 FROM sqlite_schema WHERE name = 'summaries'")
  if (hasSummaries) db.sqlite.exec('CREATE TEMP TABLE listed AS SELECT * FROM summaries WHERE json_valid(summary)')
  db.sqlite.exec(DERIVED_TABLES.map((table) => `DROP TABLE IF EXISTS ${table};`).join('') + DERIVED_SCHEMA)
  if (hasSummaries)
    db.sqlite.exec(`
      INSERT INTO summaries (${columns}, summary) SELECT ${columns}, ${WITH_NEW_FIELDS} FROM listed
      WHERE session IN (SELECT key FROM sessions);
      DROP TABLE listed`)
  for (const session of db.column<number>('SELECT session FROM summaries')) {
    resetUsage(db, session)
    placeSession(db, session)
  }
  db.run(MARK_ALL)
  db.run("REPLACE INTO meta VALUES ('derived_version', ?)", DERIVED_VERSION)
}

/** Rebuilds in place, so that every session stays readable meanwhile. */
export function rebuildDerivedTables(db: Connection): void {
  db.write(() => {
    db.sqlite.exec(DERIVED_SCHEMA.replace(/CREATE (TABLE|INDEX)/g, '$& IF NOT EXISTS'))
    for (const table of DERIVED_TABLES) db.run(`DELETE FROM ${table} WHERE session NOT IN (SELECT key FROM sessions)`)
    db.sqlite.exec('DELETE FROM usage; DELETE FROM usage_totals; UPDATE usage_progress SET seq = 0, due = 1')
    db.run(MARK_ALL)
  })
  fillDerivedTables(db)
}
