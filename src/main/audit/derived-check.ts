// Compares a session's derived rows, which the views show, with those that its events give.
import { createHash } from 'node:crypto'
import { Connection } from '../store/connection.ts'
import { DERIVED_SCHEMA, rebuildProjection } from '../store/derived.ts'
import { eventKey, LAST_SEQ, sessionKey } from '../store/keys.ts'
import { readHead } from '../store/log.ts'
import { MIGRATIONS } from '../store/migrations/index.ts'
import { readHeadsFile } from '../store/heads-file.ts'
import { unpackPoints } from '../store/timeline/series.ts'
import { changeHeads } from '../store/heads.ts'

const GATHERED_CHARACTERS = 2 ** 15

/**
 * A temporary database with empty derived tables, and the store attached for the rest. It never writes to the store.
 */
export class Replica extends Connection {
  /** Each derived table's SQL for one session's rows. */
  readonly #tables: { name: string; where: string; rows: string }[]

  constructor(db: Connection) {
    super(db.home, '')
    this.sqlite.exec(`PRAGMA foreign_keys = OFF; ${MIGRATIONS.join(';')}`)
    const names = (): string[] =>
      this.column("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'")
    for (const name of names()) if (!name.startsWith('ledger')) this.sqlite.exec(`DROP TABLE IF EXISTS ${name}`)
    this.sqlite.exec(DERIVED_SCHEMA)
    this.#tables = names().map((name) => this.#describe(name))
    this.run('ATTACH ? AS stored', db.sqlite.name)
  }

  /** Uses a deferred transaction, since an immediate one would lock the attached store as well. */
  override write<Result>(work: () => Result): Result {
    return this.read(work)
  }

  /** Runs `work` on one snapshot of the store, then rolls the replica's tables back to empty. */
  async inSnapshot<Result>(work: () => Promise<Result>): Promise<Result> {
    this.sqlite.exec('BEGIN')
    try {
      return await work()
    } finally {
      if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK')
    }
  }

  /** Whether the stored ledger has caught up with the session. Undefined when it has not begun. */
  isLedgerCurrent(sessionId: string): boolean | undefined {
    const [isCurrent] = this.column<number | null>(
      `SELECT ledger_progress.revision = summaries.revision
       FROM stored.ledger_progress LEFT JOIN stored.summaries USING (session) WHERE session = ?`,
      sessionKey(this, sessionId),
    )
    return isCurrent === undefined ? undefined : isCurrent === 1
  }

  /**
   * A hash of the session's chain head and its derived rows, in the replica (`main`) or in the store. One that is
   * `literal` is quicker, but depends on the batches in which the events came.
   */
  digest(schema: 'main' | 'stored', sessionId: string, withLedger: boolean, { literal = false } = {}): string {
    const digest = createHash('sha256').update(readHead(this, sessionId).chain)
    // The views read a call through a formula, which is part of its table's definition.
    const [calls = ''] = this.column<string>(`SELECT sql FROM ${schema}.sqlite_schema WHERE name = 'calls'`)
    digest.update(calls)
    const place = placeOf(this, sessionId)
    for (const { name, rows } of this.#tables) {
      if (!withLedger && name.startsWith('ledger')) continue
      digest.update(name)
      const texts =
        name === 'series' && !literal
          ? seriesPoints(this, schema, place.session)
          : this.statement<string>(rows.replaceAll('@table', `${schema}.${name}`))
              .pluck()
              .iterate(place)
      // Each update has a fixed cost, which is more than that of hashing a short row.
      let gathered = ''
      for (const text of texts)
        if ((gathered += text).length > GATHERED_CHARACTERS) {
          digest.update(gathered)
          gathered = ''
        }
      digest.update(gathered)
    }
    return digest.digest('hex')
  }

  /** Makes the session's rows in the store again. The ledger is left to catch up. */
  repair(db: Connection, sessionId: string): void {
    db.write(() => {
      for (const { name, where } of this.#tables) db.run(`DELETE FROM ${name} WHERE ${where}`, placeOf(db, sessionId))
      rebuildProjection(db, sessionKey(db, sessionId), sessionId)
    })
  }

  #describe(name: string): { name: string; where: string; rows: string } {
    const all = this.column<string>('SELECT name FROM pragma_table_info(?)', name)
    const where = [
      all.includes('key') && 'key BETWEEN @first AND @last',
      // The ledger's index by session has only the marked calls.
      all.includes('session') && `session = @session${name === 'ledger' ? ' AND marks != 0' : ''}`,
    ]
      .filter((test) => test && (name !== 'transcript' || test.startsWith('session')))
      .join(' OR ')
    const keys = this.column<string>('SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk', name)
    const columns = all.filter((column) => column !== 'revision').map((column) => `"${column}"`)
    const order = keys.length > 0 ? keys.map((column) => `"${column}"`).join() : '1'
    // A total that went back to 0 stays, so whether there is one depends on how the events came in batches.
    const counted = name === 'ledger_totals' ? 'AND calls != 0' : ''
    // Picking the keys first spares SQLite sorting whole rows.
    const picked = keys.join() === 'key' ? `key IN (SELECT key FROM @table WHERE ${where})` : where
    const rows = `SELECT json_array(${columns.join()}) FROM @table WHERE (${picked}) ${counted} ORDER BY ${order}`
    return { name, where, rows }
  }
}

/** A session's series as one text, which is the same however batches shared the points out among rows. */
function* seriesPoints(db: Connection, schema: string, session: number): Generator<string> {
  const rows = db.statement<{ name: string; position: number; points: string }>(
    `SELECT name, position, points FROM ${schema}.series WHERE session = ? ORDER BY name, position`,
  )
  let held: { name: string; point?: unknown[] } | undefined
  for (const { name, position, points } of rows.iterate(session)) {
    const parsed = unpackPoints(name, points)
    // A row's first point takes the place of the one before, if they have the same position.
    if (held && (held.name !== name || held.point?.[0] !== position)) yield `${JSON.stringify(held.point)},`
    if (held?.name !== name || parsed[0]?.[0] !== position) yield JSON.stringify([name, position])
    held = { name, point: parsed.pop() }
    if (parsed.length > 0) yield `${JSON.stringify(parsed).slice(1, -1)},`
  }
  yield JSON.stringify(held?.point ?? null)
}

function placeOf(db: Connection, sessionId: string): Record<'session' | 'first' | 'last', number> {
  const session = sessionKey(db, sessionId)
  return { session, first: eventKey(session, 0), last: eventKey(session, LAST_SEQ) }
}

export const readCheckedDigest = (db: Connection, sessionId: string): string | undefined =>
  readHeadsFile(
    db.home,
    (file) => file.column<string>('SELECT digest FROM checked_views WHERE sessionId = ?', sessionId)[0],
  )

export const saveCheckedDigest = (db: Connection, sessionId: string, digest: string): void =>
  changeHeads(db, (file) => file.run('REPLACE INTO checked_views VALUES (?, ?)', sessionId, digest))
