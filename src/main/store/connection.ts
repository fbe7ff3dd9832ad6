import Sqlite from 'better-sqlite3'
import { codeOf } from '../../shared/errors.ts'

/**
 * SQLite prepares a statement anew for each run if the values might change its plan, which takes ten times as long as a
 * look-up. A plus before a parameter changes no value, and keeps it from the planner.
 */
const hidingValues = (sql: string): string =>
  sql.replace(/'[^']*'|"[^"]*"|(\?|[@:]\w+)/g, (part, parameter) => (parameter ? `+${part}` : part))

/** One SQLite connection, with its statements prepared once. */
export class Connection {
  readonly sqlite: Sqlite.Database
  /** The data folder. */
  readonly home: string
  readonly #statements = new Map<string, Sqlite.Statement>()
  #transaction?: Sqlite.Transaction<(work: () => unknown) => unknown>
  readonly #afterCommit: (() => void)[] = []
  readonly #onRollback: (() => void)[] = []

  constructor(home: string, file: string) {
    this.home = home
    this.sqlite = new Sqlite(file, { timeout: 5000 })
  }

  statement<Row = unknown>(sql: string): Sqlite.Statement<unknown[], Row> {
    let statement = this.#statements.get(sql)
    if (!statement) this.#statements.set(sql, (statement = this.sqlite.prepare(hidingValues(sql))))
    return statement as Sqlite.Statement<unknown[], Row>
  }

  run(sql: string, ...values: unknown[]): Sqlite.RunResult {
    const statement = this.statement(sql)
    return this.sqlite.inTransaction ? statement.run(...values) : this.whenFree(() => statement.run(...values))
  }

  get<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.statement<Row>(sql).get(...values)
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.statement<Row>(sql).all(...values)
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.statement<Value>(sql)
      .pluck()
      .all(...values)
  }

  /** The first column of each row, which holds JSON. */
  documents<Document>(sql: string, ...values: unknown[]): Document[] {
    return this.column<string>(sql, ...values).map((json) => JSON.parse(json) as Document)
  }

  /** The value of a pragma that gives one. */
  pragma<Value = number>(name: string): Value {
    return this.sqlite.pragma(name, { simple: true }) as Value
  }

  /** Runs `work` with this wait for another connection's lock, in place of the usual one. */
  waitingAtMost<Result>(milliseconds: number, work: () => Result): Result {
    return this.#withPragma('busy_timeout', milliseconds, work)
  }

  /** For work that reads many pages once each. Filling the cache with them would only cost fresh memory. */
  inOnePass<Result>(work: () => Result): Result {
    return this.#withPragma('cache_size', 100, work)
  }

  /**
   * Tries `attempt` every millisecond until it gives something, for as long as the connection waits for a lock. SQLite's own
   * waiting slows to ten tries a second, and would keep missing the short gaps that a busy writer leaves.
   */
  whenFree<Result>(attempt: () => Result | false): Result {
    const patience = this.pragma('busy_timeout')
    const deadline = performance.now() + patience
    return this.waitingAtMost(Math.min(1, patience), () => {
      do {
        try {
          const result = attempt()
          if (result) return result
        } catch (error) {
          if (!codeOf(error)?.startsWith('SQLITE_BUSY')) throw error
        }
      } while (performance.now() < deadline)
      throw new Sqlite.SqliteError('database is locked', 'SQLITE_BUSY')
    })
  }

  /** Takes the write lock at the start, so that what is read inside still holds at the commit. */
  write<Result>(work: () => Result): Result {
    const [commits, rollbacks] = [this.#afterCommit.length, this.#onRollback.length]
    let result: Result
    try {
      result = this.sqlite.inTransaction ? this.read(work) : this.#withLock(work)
    } catch (error) {
      this.#afterCommit.length = commits
      for (const undo of this.#onRollback.splice(rollbacks).reverse()) undo()
      throw error
    }
    if (!this.sqlite.inTransaction) {
      this.#onRollback.length = 0
      for (const then of this.#afterCommit.splice(0)) then()
    }
    return result
  }

  /** Inside `write`: runs once the outermost write has committed. */
  afterCommit(then: () => void): void {
    this.#afterCommit.push(then)
  }

  /** Inside `write`: runs if this write, or one around it, is rolled back. */
  onRollback(undo: () => void): void {
    this.#onRollback.push(undo)
  }

  /** Several queries that see one moment. Inside a transaction, it is a savepoint. */
  read<Result>(work: () => Result): Result {
    // Making the driver's wrapper costs more than a short transaction does, so it is made once.
    this.#transaction ??= this.sqlite.transaction((inner: () => unknown) => inner())
    return this.#transaction(work) as Result
  }

  close(): void {
    this.sqlite.close()
  }

  #withPragma<Result>(name: string, value: number, work: () => Result): Result {
    const usual = this.pragma(name)
    this.sqlite.pragma(`${name} = ${value}`)
    try {
      return work()
    } finally {
      this.sqlite.pragma(`${name} = ${usual}`)
    }
  }

  #withLock<Result>(work: () => Result): Result {
    this.run('BEGIN IMMEDIATE')
    try {
      const result = work()
      this.run('COMMIT')
      return result
    } finally {
      if (this.sqlite.inTransaction) this.run('ROLLBACK')
    }
  }
}
