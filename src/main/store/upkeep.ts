// What an upgrade, an erasure or a deletion leaves to do. Every step commits with its progress, so it may be cut off anywhere.
import type { Connection } from './connection.ts'
import { clearSomeDropped, nextDropped } from './drop-session.ts'
import { LAST_SEQ, seqOf } from './keys.ts'
import { type BodyRow, bodyAt } from './log.ts'
import { forgetPacks, pack, storePacks } from './packs.ts'
import { fillSome } from './rebuild.ts'
import { isAgentAtWork, writeBriefly } from './short-writes.ts'

const CHARACTERS_PER_STEP = 2 ** 18

/** Rows with no salt are erased. A masked copy in one is left as it is, since a pack may still go by its key. */
const TO_PACK = `SELECT key, type, body, body GLOB '@*' AS isPacked FROM events
  WHERE key > ? AND salt NOT NULL AND body NOT NULL ORDER BY key`

/** The progress stays on record, at this value, until the file has been written anew. */
const ALL_PACKED = Number.MAX_SAFE_INTEGER

const packedUpTo = (db: Connection): number | undefined =>
  db.column<number>("SELECT value FROM meta WHERE name = 'packed_up_to'")[0]

/** Inside a write: packs some events of one session that version 1 stored. Returns whether there were any. */
function packSome(db: Connection): boolean {
  const after = packedUpTo(db)
  if (after === undefined) return false
  const rows: (BodyRow & { type: string; isPacked: number })[] = []
  let [characters, end] = [0, Infinity]
  for (const row of db.statement<(typeof rows)[number]>(TO_PACK).iterate(after)) {
    if (row.key > end || characters > CHARACTERS_PER_STEP) break
    end = row.key - seqOf(row.key) + LAST_SEQ
    characters += row.body.length
    rows.push(row)
  }
  const plain = rows.filter(({ isPacked }) => !isPacked)
  const keyOf = (index: number): number => plain[index]!.key
  for (const [index, pointer] of storePacks(db, pack(plain), keyOf))
    db.run('UPDATE events SET body = ? WHERE key = ?', pointer, keyOf(index))
  // This commit gives up the original text, so the packs are first read back from the database.
  forgetPacks(db)
  if (plain.some(({ key, body }) => bodyAt(db, key) !== body)) throw new Error('A pack did not read back as written.')
  db.run("UPDATE meta SET value = ? WHERE name = 'packed_up_to'", rows.at(-1)?.key ?? ALL_PACKED)
  return rows.length > 0
}

/** False for a file from version 1. Such a file cannot give pages back, and its free space may hold deleted text. */
export const keepsItselfClean = (db: Connection): boolean =>
  db.pragma('auto_vacuum') === 2 && packedUpTo(db) === undefined

/** Writes the file anew, under the write lock throughout. */
export function rewriteFile(db: Connection): void {
  db.sqlite.exec('PRAGMA secure_delete = ON; PRAGMA auto_vacuum = INCREMENTAL; VACUUM')
}

/** A step of what must be done before the derived tables are right and removed rows are gone. False once it is. */
function settleSome(db: Connection): boolean {
  if (nextDropped(db) === undefined) return fillSome(db)
  writeBriefly(db, () => clearSomeDropped(db))
  return true
}

export function settle(db: Connection): void {
  while (settleSome(db));
}

export const isUpkeepDue = (db: Connection): boolean =>
  db.get('SELECT 1 FROM outdated_sessions UNION ALL SELECT 1 FROM dropped_sessions') !== undefined ||
  !keepsItselfClean(db)

/** One step. The last of an upgrade shrinks the file, which holds the lock for long and so is put off while an agent works. */
export function doSomeUpkeep(db: Connection): 'more' | 'put-off' | 'done' {
  if (settleSome(db)) return 'more'
  if ((packedUpTo(db) ?? ALL_PACKED) < ALL_PACKED) {
    writeBriefly(db, () => packSome(db))
    return 'more'
  }
  if (keepsItselfClean(db)) return 'done'
  if (isAgentAtWork(db)) return 'put-off'
  rewriteFile(db)
  db.run("DELETE FROM meta WHERE name = 'packed_up_to'")
  db.sqlite.pragma('wal_checkpoint(TRUNCATE)')
  return 'done'
}
