// Storing someone else's audit file.
import type { DocketEvent } from '../../../shared/events/index.ts'
import { project } from '../../../shared/projection/project.ts'
import type { FileSeal } from '../../chain/signature.ts'
import type { Connection } from '../../store/connection.ts'
import { closeReceivedRun, StoredProjection } from '../../store/derived.ts'
import { eventKey, sessionKey } from '../../store/keys.ts'
import { storeRows } from '../../store/log-writes.ts'
import { pack } from '../../store/packing.ts'
import { dropSession } from '../../store/drop-session.ts'

export interface ReceivedRecord {
  seq: number
  chain: string
  digest: string
  /** These three are absent when it is withheld. With no salt, the other two are the masked copy of an erased event. */
  salt?: string
  body?: string
  event?: DocketEvent
  /** False when `event` only stands in for `body`. */
  isReadable: boolean
}

export const isFullyReceived = (db: Connection, sessionId: string): boolean =>
  db.get(
    `SELECT 1 FROM sessions JOIN received_files ON received_files.session = key JOIN summaries USING (session)
     WHERE sessions.id = ? AND summary ->> 'events' >= seal ->> 'count'`,
    sessionId,
  ) !== undefined

/** The session is marked as received before its first event, so that it can never be sealed as one recorded here. */
export function startReceived(db: Connection, sessionId: string, originalId: string, seal: FileSeal): number {
  return db.write(() => {
    const unfinished = db.column<number>(
      'SELECT key FROM sessions JOIN received_files ON session = key WHERE id = ?',
      sessionId,
    )
    for (const session of unfinished) dropSession(db, session)
    db.run('INSERT INTO sessions (id) VALUES (?)', sessionId)
    const session = sessionKey(db, sessionId)
    db.run('INSERT INTO received_files VALUES (?, ?, ?)', session, originalId, JSON.stringify(seal))
    return session
  })
}

export function appendReceived(db: Connection, session: number, sessionId: string, records: ReceivedRecord[]): void {
  db.write(() => {
    const state = new StoredProjection(db, session, sessionId)
    const rows = records.map(({ seq, chain, digest, salt = null, body = null, event, isReadable }) => {
      const stored = isReadable ? body : JSON.stringify(event)
      return {
        key: eventKey(session, seq),
        id: null,
        type: event?.type ?? 'withheld',
        chain,
        salt,
        digest,
        body: stored,
      }
    })
    // Chain values in a pack are worked out from its bodies, so a stand-in stays out.
    const packable = rows.map((row, index) => (records[index]!.isReadable ? row : { ...row, body: null }))
    storeRows(db, session, rows, pack(db, packable))
    for (const { seq, body, event, isReadable } of records) {
      if (!isReadable) db.run('INSERT INTO unreadable_events VALUES (?, ?)', eventKey(session, seq), body)
      if (event) project(state, seq, event)
      state.summary.events = seq
    }
    state.save()
  })
}

export function finishReceived(db: Connection, session: number, sessionId: string, records: ReceivedRecord[]): void {
  db.write(() => {
    appendReceived(db, session, sessionId, records)
    closeReceivedRun(db, session, sessionId)
  })
}
