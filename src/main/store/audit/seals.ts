import { newEvent, type StoredEvent } from '../../../shared/events/index.ts'
import { type ChainSeal, chainStatement, type FileSeal, type SigningKey, signStatement } from '../../audit/signature.ts'
import { appendEvents } from '../append.ts'
import type { Connection } from '../connection.ts'
import { eventKey, sessionKey } from '../keys.ts'
import { readHead } from '../log.ts'

export const listSealingKeys = (db: Connection): string[] => db.column('SELECT public_key FROM sealing_keys')

/** Undefined for this installation's own sessions. */
export function readReceived(db: Connection, session: number): { originalId: string; seal: FileSeal } | undefined {
  const row = db.get<{ original_id: string; seal: string }>('SELECT * FROM received_files WHERE session = ?', session)
  return row && { originalId: row.original_id, seal: JSON.parse(row.seal) as FileSeal }
}

export function appendSeal(
  db: Connection,
  sessionId: string,
  key: SigningKey,
  notes: Pick<ChainSeal, 'afterCrash' | 'erased'>,
): StoredEvent | undefined {
  return db.write(() => {
    const session = sessionKey(db, sessionId)
    const { count, chain } = readHead(db, sessionId)
    const [headType] = db.column<string>('SELECT type FROM events WHERE key = ?', eventKey(session, count))
    if (count === 0 || headType === 'record.sealed' || readReceived(db, session)) return undefined
    const claim = { count, chain, signedAt: new Date().toISOString(), ...notes }
    const event = newEvent('record.sealed', { ...claim, ...signStatement(chainStatement(sessionId, claim), key) })
    appendEvents(db, sessionId, [event])
    db.run('INSERT OR IGNORE INTO sealing_keys VALUES (?)', key.publicKey)
    return { seq: count + 1, event }
  })
}

export const isReceived = (db: Connection, sessionId: string): boolean =>
  readReceived(db, sessionKey(db, sessionId)) !== undefined
