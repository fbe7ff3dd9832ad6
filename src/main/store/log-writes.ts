// Puts chained events into rows and packs, and takes them out of packs again. All of it runs inside a write.
import type { Connection } from './connection.ts'
import { seqOf } from './keys.ts'
import { chainAt, rowAt } from './log.ts'
import { pack, type Packable, storePack } from './packing.ts'
import { forgetPacks, PackedEvent } from './packs.ts'

export interface NewRow extends Packable {
  /** Null for a received event, and for one whose id is in `packed_ids` already. */
  id: string | null
  chain: string
  digest: string | null
}

export function insertRow(db: Connection, session: number, { key, id, type, chain, salt, digest, body }: NewRow): void {
  const values = [key, session, id, type, chain, salt, salt === null ? digest : null, body]
  db.run('INSERT INTO events VALUES (?, ?, ?, ?, unhex(?), unhex(?), unhex(?), ?)', values)
}

/** Returns the rows that the packs leave out. */
export function storePacks(db: Connection, session: number, rows: NewRow[], packs = pack(db, rows)): NewRow[] {
  if (packs.length === 0) return rows
  const packed = new Set(packs.flatMap(({ members }) => members))
  for (const each of packs) storePack(db, each, rows)
  const ids = Array.from(packed, (index) => [rows[index]!.id, seqOf(rows[index]!.key)])
  db.run(
    'INSERT INTO packed_ids SELECT ?, value ->> 0, value ->> 1 FROM jsonb_each(?) WHERE value ->> 0 NOT NULL',
    session,
    JSON.stringify(ids),
  )
  return rows.filter((_, index) => !packed.has(index))
}

export function storeRows(db: Connection, session: number, rows: NewRow[], packs = pack(db, rows)): void {
  for (const row of storePacks(db, session, rows, packs)) insertRow(db, session, row)
}

/** Takes these events out of their packs, and returns them. The others there are packed again. */
export function takeFromPacks(db: Connection, session: number, keys: number[]): NewRow[] {
  const [wanted, taken]: [Set<number>, NewRow[]] = [new Set(keys), []]
  // A key that is taken leaves the set before its turn comes.
  for (const chosen of wanted) {
    const found = rowAt(db, chosen)
    if (!(found instanceof PackedEvent)) continue
    const others: NewRow[] = []
    for (const { key, type, salt, body } of found.pack.events()) {
      const row = { key, id: null, type, chain: chainAt(db, session, seqOf(key)) ?? '', salt, digest: null }
      ;(wanted.delete(key) ? taken : others).push({ ...row, body: String(body) })
    }
    db.run('DELETE FROM packs WHERE key = ?', found.pack.key)
    forgetPacks(db)
    storeRows(db, session, others)
  }
  return taken
}
