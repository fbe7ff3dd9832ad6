// Taking content out of the log. An erased row keeps its digest, so the chain and every receipt still hold.
import { DocketError } from '../../shared/errors.ts'
import { type DocketEvent, type EventData, newEvent } from '../../shared/events/index.ts'
import { digestOf } from '../chain/chain.ts'
import { text } from './messages.ts'
import type { SigningKey } from '../chain/signature.ts'
import { spellingsOf } from '../secrets/known.ts'
import { appendEvents } from '../store/append.ts'
import type { Connection } from '../store/connection.ts'
import { StoredProjection } from '../store/derived.ts'
import { type LogRow, rowAt, scanLog } from '../store/log.ts'
import { insertRow, takeFromPacks } from '../store/log-writes.ts'
import { placeSession } from '../store/projects.ts'
import { rebuildOrMark } from '../store/rebuild.ts'
import { eventKey, seqOf, sessionKey } from '../store/keys.ts'
import { readingsOf } from '../import/queries.ts'
import { appendSeal, readReceived } from '../store/seals.ts'
import { text as auditText } from '../audit/messages.ts'

/** Without these the record could pass for another: a demo for a live session, say. */
const LASTING_TYPES = /^(record\.|session\.started$|run\.ended$|import\.reread$)/
const RESTATEMENTS = "FROM events WHERE session = ? AND type = 'record.restated' AND body IS NOT NULL"

const findEvents = (rows: Generator<LogRow>, test: (body: string, type: string) => boolean): number[] =>
  rows
    .filter(({ body, type }) => test(String(body), type))
    .map(({ key }) => seqOf(key))
    .toArray()

/** The events of one session that hold a text. */
export function findEventsContaining(db: Connection, sessionId: string, wanted: string): number[] {
  const spellings = spellingsOf(wanted)
  return findEvents(scanLog(db, sessionKey(db, sessionId)), (body) => spellings.some((each) => body.includes(each)))
}

/**
 * By session, the events whose stored text passes a test. Restatements are left out, as they follow their rows.
 * `damaged` gains the sessions that have such text in a pack whose events cannot be told apart.
 */
export function findEventsWhere(
  db: Connection,
  holds: (body: string) => boolean,
  damaged = new Set<string>(),
): Map<string, number[]> {
  const found = new Map<string, number[]>()
  for (const { key, id } of db.all<{ key: number; id: string }>('SELECT key, id FROM sessions ORDER BY key')) {
    const rows = scanLog(db, key, { onDamaged: ({ unpacked }) => holds(String(unpacked)) && damaged.add(id) })
    const seqs = findEvents(rows, (body, type) => !/^record\.(sealed|restated)$/.test(type) && holds(body))
    if (seqs.length > 0) found.set(id, seqs)
  }
  return found
}

export function requireErasable(db: Connection, sessionId: string, seqs: number[]): void {
  const session = sessionKey(db, sessionId)
  if (readReceived(db, session)) throw new DocketError('read-only', auditText.receivedIsReadOnly)
  for (const seq of seqs) {
    const row = rowAt(db, eventKey(session, seq))
    if (!row || row.body === null) throw new DocketError('no-event', text.nothingToErase(seq))
    if (LASTING_TYPES.test(row.type)) throw new DocketError('lasting-event', text.lasting(seq, row.type))
  }
}

function replaceContent(db: Connection, session: number, seqs: number[], copies: Map<number, DocketEvent>): void {
  const keys = seqs.map((seq) => eventKey(session, seq))
  for (const row of takeFromPacks(db, session, keys))
    insertRow(db, session, { ...row, salt: null, digest: digestOf(row.salt!, row.body!), body: null })
  for (const key of keys) {
    const [{ salt, body } = {}, copy] = [rowAt(db, key), copies.get(seqOf(key))]
    if (salt) db.run('UPDATE events SET digest = unhex(?), salt = NULL WHERE key = ?', digestOf(salt, body ?? ''), key)
    db.run('UPDATE events SET body = ? WHERE key = ?', copy ? JSON.stringify(copy) : null, key)
  }
}

/**
 * The erasure, its note and its seal are one commit, so the record verifies at every moment. `copies` take the places
 * of the events that have one. With no key nothing is sealed, which is for a record that does not verify anyway.
 */
export function eraseContent(
  db: Connection,
  sessionId: string,
  note: EventData<'record.erased'>,
  key: SigningKey | undefined,
  copies = new Map<number, DocketEvent>(),
): void {
  db.write(() => {
    const session = sessionKey(db, sessionId)
    const chosen = new Set(note.seqs)
    const outdated = db
      .all<{ key: number; seq: number }>(`SELECT key, body ->> '$.data.seq' AS seq ${RESTATEMENTS}`, session)
      .flatMap((row) => (chosen.has(row.seq) ? seqOf(row.key) : []))
    const erased = [...note.seqs, ...outdated].sort((a, b) => a - b)
    replaceContent(db, session, erased, copies)
    // An importer's state may quote the events. Without it, the log is read from its start and known ids are passed over.
    db.run('UPDATE imported_logs SET state = NULL WHERE session = ?', session)
    const restated = Array.from(copies, ([seq, event]) => newEvent('record.restated', { seq, event }))
    appendEvents(db, sessionId, [...restated, newEvent('record.erased', note)])
    if (key) appendSeal(db, sessionId, key, { erased })
    rebuildOrMark(db, { key: session, id: sessionId })
  })
}

/** Takes a secret out of what the database holds beside the events. Returns whether there was any. */
export function eraseBesideEvents(db: Connection, masked: (text: string) => string): boolean {
  const before = db.column<number>('SELECT total_changes()')[0]
  for (const { key, launch } of db.all<{ key: number; launch: string }>('SELECT * FROM sessions WHERE launch NOT NULL'))
    if (masked(launch) !== launch) {
      const clean: unknown = JSON.parse(launch, (_, value: unknown) =>
        typeof value === 'string' ? masked(value) : value,
      )
      db.run('UPDATE sessions SET launch = ? WHERE key = ?', JSON.stringify(clean), key)
    }
  for (const { session, paths } of db.all<{ session: number; paths: string }>(
    "SELECT session, folder || ' ' || project AS paths FROM session_projects",
  ))
    if (masked(paths) !== paths) {
      db.run('DELETE FROM session_projects WHERE session = ?', session)
      placeSession(db, session)
    }
  // A rule that denies or asks stays, and matches whatever stands in the secret's place.
  for (const { id, effect, pattern } of db.all<{ id: number; effect: string; pattern: string }>(
    'SELECT * FROM rules',
  )) {
    if (masked(pattern) === pattern) continue
    const wider = masked(pattern).replace(/\[masked:erased:\d+\]/g, '*')
    if (effect === 'allow') db.run('DELETE FROM rules WHERE id = ?', id)
    else db.run('UPDATE OR REPLACE rules SET pattern = ? WHERE id = ?', wider, id)
  }
  for (const path of db.column<string>('SELECT path FROM imported_logs WHERE state NOT NULL'))
    for (const state of db.column<Buffer>('SELECT state FROM imported_logs WHERE path = ?', path))
      if (readingsOf(state).some((each) => masked(each) !== each))
        db.run('UPDATE imported_logs SET state = NULL WHERE path = ?', path)
  return db.column<number>('SELECT total_changes()')[0] !== before
}

/** Has the search index and other processes look at a session again. */
export const touchSession = (db: Connection, sessionId: string): void =>
  db.write(() => new StoredProjection(db, sessionKey(db, sessionId), sessionId).save())

/** What was erased whole, by session, for those erasures that were made before a list of them was kept. */
export const listErasedRows = (db: Connection): { sessionId: string; seq: number; chain: string }[] =>
  db
    .all<{ sessionId: string; key: number; chain: string }>(
      `SELECT sessions.id AS sessionId, events.key, lower(hex(chain)) AS chain FROM sessions CROSS JOIN events ON session = sessions.key
       WHERE EXISTS (SELECT 1 FROM events note WHERE note.session = sessions.key AND note.type = 'record.erased')
         AND body IS NULL AND type NOT IN ('record.restated', 'withheld')`,
    )
    .map(({ key, ...row }) => ({ ...row, seq: seqOf(key) }))
