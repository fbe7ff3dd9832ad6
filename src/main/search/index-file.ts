// The search index is a file of its own, so that a second core can build it. It can always be made again from the
// events, and it holds words but not the texts: snippets come from the event log.
import { chmodSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, DocketError } from '../../shared/errors.ts'
import { defineMessages } from '../../shared/i18n.ts'
import { privateFolder } from '../platform/paths.ts'
import { Connection } from '../store/connection.ts'
import { startWriteAheadLog } from '../store/open.ts'

const text = defineMessages({
  en: { busy: 'Another Docket window or command is holding the search index. Close it, then try again.' },
  zh: { busy: '另一个 Docket 窗口或命令正在占用搜索索引。请关闭它后重试。' },
})

/** Raise it whenever the tables, or the words taken from an event, change. */
const INDEX_VERSION = 5

/** Removing words for good means rewriting their table, so each table holds only this many sessions. */
export const SESSIONS_PER_SHARD = 384

const PATIENCE_MS = 60_000

// A word's list holds the steps from one rowid to the next, so rowids that lie close take a third less room. A short
// session's first `dense` events therefore get `base + seq`. All others get `slot * 2^32 + seq`, which sorts by time.
const SCHEMA = `
  CREATE TABLE indexed (
    session INTEGER PRIMARY KEY,
    shard   INTEGER NOT NULL,
    slot    INTEGER NOT NULL UNIQUE,  -- Rises with the session's start.
    base    INTEGER NOT NULL,
    dense   INTEGER NOT NULL,
    seq     INTEGER NOT NULL,         -- The last event indexed,
    chain   TEXT                      -- and the start of its chain value, which tells when the store is another one.
  );
  CREATE INDEX indexed_by_shard ON indexed (shard, slot);
  CREATE INDEX indexed_by_base ON indexed (shard, base + dense);
  CREATE TABLE progress (revision INTEGER NOT NULL);
  INSERT INTO progress VALUES (0);
  PRAGMA user_version = ${INDEX_VERSION};
`

export const indexFile = (home: string): string => join(home, 'search.db')

export const shardOf = (session: number): number => Math.floor(session / SESSIONS_PER_SHARD)

export const wordTable = (shard: number): string => `words_${shard}`

/** Where a session's entries are. */
export interface Place {
  slot: number
  base: number
  dense: number
}

/** The two halves of an entry's rowid, which is too large for a number. */
export const rowIdOf = ({ slot, base, dense }: Place, seq: number): [high: number, low: number] =>
  seq <= dense ? [0, base + seq] : [slot, seq]

export const ROW_ID = '((? << 32) | ?)'

export const isDamage = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')

export function removeIndex(home: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(indexFile(home) + suffix, { force: true })
}

const versionOf = (index: Connection): unknown => index.pragma('user_version')

/** Empties the index in place, since other processes may have it open. */
export function resetIndex(index: Connection): void {
  for (const type of ['virtual', 'table']) {
    const tables = index.column<string>(
      "SELECT name FROM pragma_table_list WHERE type = ? AND name NOT LIKE 'sqlite%'",
      type,
    )
    for (const table of tables) index.sqlite.exec(`DROP TABLE "${table}"`)
  }
  index.sqlite.exec(SCHEMA)
}

function patiently<Result>(index: Connection, work: () => Result): Result {
  try {
    return index.waitingAtMost(PATIENCE_MS, work)
  } catch (error) {
    throw codeOf(error) === 'SQLITE_BUSY' ? new DocketError('index-busy', text.busy) : error
  }
}

export const writeIndex = <Result>(index: Connection, work: () => Result): Result =>
  patiently(index, () => index.write(work))

/** Empties the write-ahead log, which holds earlier versions of pages. */
export function emptyJournal(index: Connection): void {
  patiently(index, () => index.whenFree(() => index.pragma('wal_checkpoint(TRUNCATE)') === 0))
}

export function openIndex(home: string): Connection {
  const index = new Connection(home, indexFile(privateFolder(home)))
  try {
    // Most pages are written or read once, so a larger cache would only take memory.
    index.sqlite.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON; PRAGMA cache_size = -6000')
    if (versionOf(index) === INDEX_VERSION) return index
    chmodSync(indexFile(home), 0o600)
    // A merge frees as much room as it takes, and the file would keep that of the last one.
    startWriteAheadLog(index, 'FULL')
    index.write(() => versionOf(index) === INDEX_VERSION || resetIndex(index))
    return index
  } catch (error) {
    index.close()
    throw error
  }
}
