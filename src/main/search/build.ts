// Brings the index up to date with the event log, whichever process wrote to that.
import { COLUMNS, columnsOf, INDEXED_TYPES, textsOf, TOKENIZER } from './words.ts'
import type { Connection } from '../store/connection.ts'
import { eventKey, seqOf } from '../store/keys.ts'
import { dropEntries } from './forget.ts'
import { type Place, ROW_ID, rowIdOf, SESSIONS_PER_SHARD, shardOf, wordTable, writeIndex } from './index-file.ts'
import { rowAt, scanLog, storedEventOf } from '../store/log.ts'
import { readingStart } from '../store/readings.ts'

interface Progress extends Place {
  seq: number
  chain: string | null
}

interface Changed {
  session: number
  revision: number
  events: number
}

type Due = Progress & Changed

const SLOT_EPOCH = Date.UTC(2020, 0, 1)
const LAST_SLOT = 2 ** 31 - 2 ** 24

/** A search reads all of a shard's matches that have dense rowids, so a longer session gets none. */
const MOST_DENSE = 2000

/** One merge writes no more than this, so that an erasure never waits long for the lock. */
const MERGED_PAGES = 2000

/** Sessions are indexed in groups with about this many events to go. */
const GROUP_EVENTS = 10_000

/** As much of an event's chain value as every event has stored. */
const markAt = (db: Connection, session: number, seq: number): string | null =>
  rowAt(db, eventKey(session, seq))?.chain.slice(0, 8) ?? null

function ensureShard(index: Connection, shard: number): void {
  const table = wordTable(shard)
  if (index.get('SELECT 1 FROM sqlite_schema WHERE name = ?', table)) return
  index.sqlite.exec(`
    CREATE VIRTUAL TABLE ${table} USING fts5(
      ${COLUMNS.join(', ')}, content = '', contentless_delete = 1, tokenize = "${TOKENIZER}");
    INSERT INTO ${table} (${table}, rank) VALUES ('hashsize', 16000000), ('automerge', 8)`)
}

function progressOf(db: Connection, index: Connection, { session, events }: Changed): Progress {
  const known = index.get<Progress>('SELECT slot, base, dense, seq, chain FROM indexed WHERE session = ?', session)
  const start = readingStart(db, session)
  if (known && known.seq >= start && (!known.chain || markAt(db, session, known.seq) === known.chain)) return known
  if (known) dropEntries(index, session)
  const [startedAt = 0] = db.column<number>("SELECT summary ->> 'startedAt' FROM summaries WHERE session = ?", session)
  let slot = Math.min(Math.max(1, Math.floor((startedAt - SLOT_EPOCH) / 1000)), LAST_SLOT)
  for (let step = 1; index.get('SELECT 1 FROM indexed WHERE slot = ?', slot); step *= 2)
    slot += Math.ceil(Math.random() * step)
  const [shard, dense] = [shardOf(session), events <= MOST_DENSE ? events : 0]
  const [base = 0] = index.column<number>('SELECT coalesce(max(base + dense), 0) FROM indexed WHERE shard = ?', shard)
  ensureShard(index, shard)
  index.run('INSERT INTO indexed VALUES (?, ?, ?, ?, ?, ?, NULL)', session, shard, slot, base, dense, start)
  return { slot, base, dense, seq: start, chain: null }
}

/** Returns whether it got to the session's end before the deadline. */
function indexSession(db: Connection, index: Connection, due: Due, deadline: number): boolean {
  const { session, seq: from } = due
  const insert = index.statement(
    `INSERT INTO ${wordTable(shardOf(session))} (rowid, ${COLUMNS.join(', ')})
     VALUES (${ROW_ID}${', ?'.repeat(COLUMNS.length)})`,
  )
  const [agent = ''] = db.column<string>("SELECT summary ->> 'agent' FROM summaries WHERE session = ?", session)
  let [seq, finished] = [from, true]
  for (const row of scanLog(db, session, { after: from })) {
    seq = seqOf(row.key)
    if (!INDEXED_TYPES.includes(row.type)) continue
    const columns = columnsOf(textsOf(storedEventOf(row).event, agent))
    if (columns) insert.run(rowIdOf(due, seq), columns)
    if (performance.now() > deadline) {
      finished = false
      break
    }
  }
  index.run('UPDATE indexed SET seq = ?, chain = ? WHERE session = ?', seq, markAt(db, session, seq), session)
  return finished
}

/** The next sessions to have changed after a revision, in that order. */
function nextGroup(db: Connection, index: Connection, since: number): Due[] {
  const group: Due[] = []
  let events = 0
  for (const changed of db.all<Changed>(
    "SELECT session, revision, summary ->> 'events' AS events FROM summaries WHERE revision > ? ORDER BY revision LIMIT 500",
    since,
  )) {
    const progress = progressOf(db, index, changed)
    group.push({ ...changed, ...progress })
    events += changed.events - progress.seq
    if (events >= GROUP_EVENTS) break
  }
  return group
}

/** SQLite starts a new segment whenever a row's id is lower than the last, and merging those costs more than writing. */
function byRowId(one: Due, other: Due): number {
  const [first, second] = [rowIdOf(one, one.seq + 1), rowIdOf(other, other.seq + 1)]
  return shardOf(one.session) - shardOf(other.session) || first[0] - second[0] || first[1] - second[1]
}

/** Each segment repeats the words, and a slower machine writes more of them. So a shard that has filled up is merged. */
function mergeIfFull(index: Connection, shard: number): void {
  const [sessions = 0] = index.column<number>('SELECT count(*) FROM indexed WHERE shard = ?', shard)
  const table = wordTable(shard)
  if (sessions === SESSIONS_PER_SHARD)
    index.run(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', -${MERGED_PAGES})`)
}

const indexedRevision = (index: Connection): number => index.column<number>('SELECT revision FROM progress')[0] ?? 0

const storeRevision = (db: Connection): number =>
  db.column<number | null>('SELECT max(revision) FROM summaries')[0] ?? 0

export const isIndexCurrent = (db: Connection, index: Connection): boolean =>
  indexedRevision(index) === storeRevision(db)

/**
 * Indexes for about `milliseconds`, and returns whether anything is left. The events are read under the index's write
 * lock, so words that are being erased are either never read or are forgotten afterwards.
 */
export function indexSome(db: Connection, index: Connection, milliseconds: number): boolean {
  if (isIndexCurrent(db, index)) return false
  return writeIndex(index, () =>
    db.read(() => {
      const deadline = performance.now() + milliseconds
      // A revision below the index's means that a backup was restored, or the latest session was deleted.
      let done = indexedRevision(index) > storeRevision(db) ? 0 : indexedRevision(index)
      for (let group; performance.now() < deadline && (group = nextGroup(db, index, done)).length > 0;) {
        if (!group.toSorted(byRowId).every((due) => indexSession(db, index, due, deadline))) break
        for (const shard of new Set(group.flatMap(({ session, chain }) => (chain ? [] : shardOf(session)))))
          mergeIfFull(index, shard)
        done = group.at(-1)!.revision
      }
      index.run('UPDATE progress SET revision = ?', done)
      return done !== storeRevision(db)
    }),
  )
}
