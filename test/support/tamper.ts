// What someone who can write the database, and lacks the key, can do to it.
import { chainStart, digestOf, extendChain } from '../../src/main/chain/chain.ts'
import { dropSession } from '../../src/main/store/drop-session.ts'
import type { Connection } from '../../src/main/store/connection.ts'
import { scanLog } from '../../src/main/store/log.ts'
import { insertRow, takeFromPacks } from '../../src/main/store/log-writes.ts'
import { rebuildDerivedTables } from '../../src/main/store/rebuild.ts'
import { eventKey, sessionKey } from '../../src/main/store/keys.ts'

/** Gives every event a row, where SQL can edit it. */
export function unpackAll(db: Connection) {
  db.write(() => {
    for (const session of db.column<number>('SELECT DISTINCT key >> 32 FROM packs')) {
      const keys = Array.from(scanLog(db, session), ({ key }) => key)
      for (const row of takeFromPacks(db, session, keys)) insertRow(db, session, row)
    }
    db.run('UPDATE events SET id = packed.id FROM packed_ids packed WHERE key = (packed.session << 32) + seq')
    db.run('DELETE FROM packed_ids')
  })
}

/** Changes a session's rows, works the chain out anew, and rebuilds the derived tables. */
export function rewrite(db: Connection, id: string, change: (rows: any[]) => any[]) {
  const session = sessionKey(db, id)
  unpackAll(db)
  const rows = change(db.all('SELECT *, hex(salt) AS salt FROM events WHERE session = ? ORDER BY key', session))
  db.run('DELETE FROM events WHERE session = ?', session)
  let chain = chainStart(id)
  for (const [index, { id: eventId, type, salt, body }] of rows.entries()) {
    chain = extendChain(chain, digestOf(salt, body))
    const values = [eventKey(session, index + 1), session, eventId, type, chain, salt, body]
    db.run('INSERT INTO events VALUES (?, ?, ?, ?, unhex(?), unhex(?), NULL, ?)', ...values)
  }
  rebuildDerivedTables(db)
}

export const unsealedWith = (from: string, to: string) => (rows: any[]) =>
  rows.filter(({ type }) => type !== 'record.sealed').map((row) => ({ ...row, body: row.body.replaceAll(from, to) }))

export const upToFirstSeal = (rows: any[]) => rows.slice(0, rows.findIndex(({ type }) => type === 'record.sealed') + 1)

export const drop = (db: Connection, id: string) => db.write(() => dropSession(db, sessionKey(db, id)))
