// What an upgrade, an erasure or a deletion leaves to do. Every step commits with its progress, so it may be cut off anywhere.
import { SALT_BYTES } from '../chain/chain.ts'
import type { Connection } from './connection.ts'
import { clearSomeDropped, nextDropped } from './drop-session.ts'
import { bodyAt } from './log.ts'
import { type NewRow, storePacks } from './log-writes.ts'
import { fillSome } from './rebuild.ts'
import { isAgentAtWork, writeBriefly } from './short-writes.ts'

const CHARACTERS_PER_STEP = 2 ** 18

/** Erased rows and stand-ins stay as they are, and so do rows that no pack could hold. */
const TO_PACK = `SELECT key, session, id, type, lower(hex(chain)) AS chain, lower(hex(salt)) AS salt, NULL AS digest, body
  FROM events WHERE key > ? AND key < ? AND body NOT NULL AND length(salt) = ${SALT_BYTES} AND length(chain) = 32
    AND session = key >> 32 AND key NOT IN (SELECT key FROM unreadable_events) ORDER BY key`

/** The progress stays on record, at this value, until the file has been written anew. */
const ALL_PACKED = Number.MAX_SAFE_INTEGER

const packedUpTo = (db: Connection): number | undefined =>
  db.column<number>("SELECT value FROM meta WHERE name = 'packed_up_to'")[0]

/** Inside a write: packs some events of one session that version 1 stored. Returns whether any may be left. */
function packSome(db: Connection): boolean {
  const after = packedUpTo(db)
  if (after === undefined) return false
  // Events that came after the upgrade may be in packs, and no new pack may reach across those.
  const [nextPack] = db.column<number | null>('SELECT min(key) FROM packs WHERE key > ?', after)
  const rows: (NewRow & { session: number })[] = []
  let characters = 0
  for (const row of db.statement<(typeof rows)[number]>(TO_PACK).iterate(after, nextPack ?? ALL_PACKED)) {
    if (row.session !== (rows[0] ?? row).session || characters > CHARACTERS_PER_STEP) break
    characters += row.body!.length
    rows.push(row)
  }
  const left = new Set(storePacks(db, rows[0]?.session ?? 0, rows))
  const packed = rows.filter((row) => !left.has(row))
  for (const { key } of packed) db.run('DELETE FROM events WHERE key = ?', key)
  // This commit gives up the original text, so the packs are first read back from the database.
  if (packed.some(({ key, body }) => bodyAt(db, key) !== body)) throw new Error('A pack did not read back as written.')
  const done = rows.at(-1)?.key ?? nextPack ?? ALL_PACKED
  db.run("UPDATE meta SET value = ? WHERE name = 'packed_up_to'", done)
  return done < ALL_PACKED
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
