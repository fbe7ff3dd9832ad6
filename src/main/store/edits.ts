// The edits that nothing measured: those in an imported log, outside the folder, or from before calls were measured.
// They are kept by file, with the session's totals, so that listing some files does not read every call.
import { isAbsolute, relative } from 'node:path'
import type { Call, SessionSummary } from '../../shared/views.ts'
import type { Connection } from './connection.ts'
import { eventKey, sessionKey } from './keys.ts'

export const EDITS_TABLES = ['edits', 'edit_totals']

export const EDITS_SCHEMA = `
  CREATE TABLE edits (
    session INTEGER NOT NULL,
    path    TEXT NOT NULL,     -- From the session's folder, if it lies inside.
    seq     INTEGER NOT NULL,  -- That of the call.
    added   INTEGER NOT NULL,
    removed INTEGER NOT NULL,
    PRIMARY KEY (session, path, seq)
  ) WITHOUT ROWID;

  CREATE TABLE edit_totals (
    session INTEGER PRIMARY KEY,
    files   INTEGER NOT NULL,
    added   INTEGER NOT NULL,
    removed INTEGER NOT NULL
  );
`

export interface EditTotals {
  count: number
  linesAdded: number
  linesRemoved: number
}

export interface EditedFile {
  path: string
  linesAdded: number
  linesRemoved: number
  /** The tool that wrote it first. */
  firstTool: string
  callIds: string[]
}

function withinFolder(folder: string | null, path: string): string {
  const inside = folder && isAbsolute(path) ? relative(folder, path) : path
  return (/^\.\.([\\/]|$)/.test(inside) ? path : inside).replaceAll('\\', '/').replace(/^\.\//, '')
}

/** Brings the rows of these calls up to date. Only a call up to `afterSeq` can have any yet. */
export function recordEdits(
  db: Connection,
  session: number,
  { id, folder }: SessionSummary,
  afterSeq: number,
  calls: Call[],
): void {
  const change = { files: 0, added: 0, removed: 0 }
  function tally(path: string, { added, removed }: Record<'added' | 'removed', number>, sign: 1 | -1): void {
    if (!db.get('SELECT 1 FROM edits WHERE session = ? AND path = ?', session, path)) change.files += sign
    change.added += sign * added
    change.removed += sign * removed
  }
  for (const { seq, paths, outcome, changed, linesAdded, linesRemoved } of calls)
    for (const [index, path] of [...new Set(paths.map((each) => withinFolder(folder, each)))].entries()) {
      if (seq <= afterSeq) {
        const remove = 'DELETE FROM edits WHERE session = ? AND path = ? AND seq = ? RETURNING added, removed'
        for (const old of db.all<typeof change>(remove, session, path, seq)) tally(path, old, -1)
      }
      if (outcome !== 'succeeded' || changed || path.endsWith(`${id}/plan.md`)) continue
      // A call's lines are known only in all, and must count once.
      const lines = index === 0 ? { added: linesAdded, removed: linesRemoved } : { added: 0, removed: 0 }
      tally(path, lines, 1)
      db.run('INSERT OR IGNORE INTO edits VALUES (?, ?, ?, ?, ?)', session, path, seq, lines.added, lines.removed)
    }
  if (!change.files && !change.added && !change.removed) return
  db.run(
    `INSERT INTO edit_totals VALUES (@session, @files, @added, @removed)
     ON CONFLICT DO UPDATE SET files = files + @files, added = added + @added, removed = removed + @removed`,
    { session, ...change },
  )
  // A session with no edits left has no row, so that the rows do not depend on how events were batched.
  if (change.files < 0) db.run('DELETE FROM edit_totals WHERE session = ? AND files = 0', session)
}

/**
 * The first files by path, each with its last calls, and the totals of all. The files in `apart` are left out of both,
 * and returned by themselves. A limit of -1 is none.
 */
export const readEdits = (
  db: Connection,
  sessionId: string,
  apart: string[],
  limits: { files: number; calls: number },
): EditTotals & { files: EditedFile[]; apart: EditedFile[] } =>
  db.read(() => {
    const session = sessionKey(db, sessionId)
    const read = (test: 'IN' | 'NOT IN', limit: number): EditedFile[] =>
      db
        .all<Omit<EditedFile, 'callIds'> & { callIds: string }>(
          `SELECT path, linesAdded, linesRemoved,
             (SELECT tool_name FROM calls WHERE key = @start + first) AS firstTool,
             (SELECT json_group_array(call_id) FROM calls WHERE key IN (
               SELECT @start + seq FROM edits WHERE session = @session AND path = file.path ORDER BY seq DESC LIMIT @calls
             )) AS callIds
           FROM (
             SELECT path, sum(added) AS linesAdded, sum(removed) AS linesRemoved, min(seq) AS first FROM edits
             WHERE session = @session AND path ${test} (SELECT value FROM json_each(@apart))
             GROUP BY path ORDER BY path LIMIT @limit
           ) AS file`,
          { session, start: BigInt(eventKey(session, 0)), apart: JSON.stringify(apart), calls: limits.calls, limit },
        )
        .map((file) => ({ ...file, callIds: JSON.parse(file.callIds) as string[] }))
    const totals = db.get<EditTotals>(
      'SELECT files AS count, added AS linesAdded, removed AS linesRemoved FROM edit_totals WHERE session = ?',
      session,
    ) ?? { count: 0, linesAdded: 0, linesRemoved: 0 }
    const setApart = read('IN', -1)
    for (const { linesAdded, linesRemoved } of setApart) {
      totals.count--
      totals.linesAdded -= linesAdded
      totals.linesRemoved -= linesRemoved
    }
    return { ...totals, files: read('NOT IN', limits.files), apart: setApart }
  })
