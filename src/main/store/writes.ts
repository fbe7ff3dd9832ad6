// Where in the record each file was written and each commit made. It holds no content, only the way to the events.
import { posix } from 'node:path'
import type { DocketEvent } from '../../shared/events/index.ts'
import type { Call, SessionSummary } from '../../shared/views.ts'
import type { Connection } from './connection.ts'
import { EDITS_TABLES, recordEdits } from './edits.ts'
import { eventKey, LAST_SEQ, seqOf } from './keys.ts'
import { readingStart } from './readings.ts'

export const WRITES_SCHEMA = `
  CREATE TABLE writes (
    session INTEGER NOT NULL,
    seq     INTEGER NOT NULL,  -- That of a tool.called or changes.measured event, or of one that tells of a commit.
    path    TEXT NOT NULL,     -- Absolute, with forward slashes. Empty for a commit.
    name    TEXT NOT NULL,     -- The path's last part, or the commit's id.
    time    INTEGER NOT NULL,
    PRIMARY KEY (session, seq, path)
  ) WITHOUT ROWID;
  CREATE INDEX writes_by_name ON writes (name, path);
  CREATE INDEX writes_by_time ON writes (time);
`

const TYPES = ['changes.measured', 'changes.commit_made', 'changes.committed', 'worktree.landed'] as const

/** By its text alone, since a log may come from another system. */
export function fullPath(folder: string | null, path: string): string {
  const whole = /^([A-Z]:)?[\\/]/i.test(path) ? path : `${folder ?? ''}/${path}`
  return posix.normalize(whole.replaceAll('\\', '/'))
}

/** Adds these calls, and the session's events after `afterSeq`. */
export function recordWrites(
  db: Connection,
  session: number,
  summary: SessionSummary,
  afterSeq: number,
  calls: Iterable<Call>,
): void {
  const { folder, events, eventCounts } = summary
  const writing = [...calls].filter(({ kind }) => kind === 'write')
  recordEdits(db, session, summary, afterSeq, writing)
  const add = (seq: number, time: number, path: string, name = posix.basename(path)): unknown =>
    db.run('INSERT OR IGNORE INTO writes VALUES (?, ?, ?, ?, ?)', session, seq, path, name, time || 0)
  for (const { paths, seq, calledAt } of writing)
    if (seq > afterSeq) for (const path of paths) add(seq, calledAt, fullPath(folder, path))
  for (const type of TYPES.filter((each) => eventCounts[each])) {
    const rows = db.all<{ key: number; body: string }>(
      `SELECT key, body FROM events INDEXED BY events_by_type
       WHERE session = ? AND type = ? AND key > ? AND key <= ? AND body NOT NULL`,
      session,
      type,
      eventKey(session, afterSeq),
      eventKey(session, events),
    )
    for (const { key, body } of rows) {
      const event = JSON.parse(body) as DocketEvent<(typeof TYPES)[number]>
      const time = Date.parse(event.timestamp)
      if (event.type === 'changes.measured')
        for (const { path } of event.data.files) add(seqOf(key), time, fullPath(folder, path))
      else add(seqOf(key), time, '', event.type === 'worktree.landed' ? event.data.after : event.data.commit)
    }
  }
}

/** For when the session's folder changes. All its paths follow, so the rows do not depend on how events were batched. */
export function recordWritesAgain(db: Connection, session: number, summary: SessionSummary): void {
  for (const table of ['writes', ...EDITS_TABLES]) db.run(`DELETE FROM ${table} WHERE session = ?`, session)
  const range = [eventKey(session, 0), eventKey(session, LAST_SEQ)]
  const calls = db.documents<Call>("SELECT call FROM calls WHERE key BETWEEN ? AND ? AND kind = 'write'", range)
  recordWrites(db, session, summary, readingStart(db, session), calls)
}
