// A session's project: a repository, with its subfolders and worktrees.
import { DEMO_PROJECT } from '../../shared/listing.ts'
import { findOnDisk, isHome, lastName, lineageOf, readWorktreePath } from '../platform/repositories.ts'
import type { Connection } from './connection.ts'
import { deleteLedger } from './derived.ts'
import { resetUsage } from './usage.ts'

interface Placing {
  project: string
  isRepository: number
  basis: 'seen' | 'guessed' | 'stray'
}

const PLACING = 'SELECT project, is_repository AS isRepository, basis FROM session_projects'

/** An expression over a session's row in `summaries`. A received session has only its folder. */
export const PROJECT =
  "coalesce((SELECT project FROM session_projects AS placed WHERE placed.session = summaries.session), summaries.folder, '')"

export const projectOfSession = (db: Connection, session: number): string =>
  db.column<string>(`SELECT ${PROJECT} FROM summaries WHERE session = ?`, session)[0] ?? ''

const isKnownRepository = (db: Connection, folder: string): boolean =>
  db.get(`${PLACING} WHERE project = ? AND is_repository`, folder) !== undefined

/** Steps through the index from one project to the next, without reading the sessions between. */
const listProjects = (db: Connection): string[] =>
  db.column(
    `WITH RECURSIVE found (name) AS (
       SELECT '' UNION ALL
       SELECT (SELECT min(project) FROM session_projects WHERE project > name) FROM found WHERE name NOT NULL
     ) SELECT name FROM found WHERE name != ''`,
  )

/** For a folder that is gone, or on another machine. A branch shows that it was in a repository. */
function guess(db: Connection, folder: string, hasBranch: boolean): Placing {
  const worktree = readWorktreePath(folder)
  const place = worktree?.root ?? folder
  for (const above of lineageOf(place)) {
    const known = db.get<Placing>(`${PLACING} WHERE folder = ? AND basis = 'seen' AND is_repository`, above)
    if (known || isKnownRepository(db, above))
      return { project: known?.project ?? above, isRepository: 1, basis: 'guessed' }
  }
  if (!worktree || worktree.root)
    return { project: place, isRepository: Number((hasBranch || place !== folder) && !isHome(place)), basis: 'guessed' }
  const [only, another] = listProjects(db).filter(
    (project) => worktree.names.includes(lastName(project)) && isKnownRepository(db, project),
  )
  return only && !another
    ? { project: only, isRepository: 1, basis: 'guessed' }
    : { project: folder, isRepository: 0, basis: 'stray' }
}

function place(db: Connection, folder: string, hasBranch: boolean): Placing {
  const found = findOnDisk(folder)
  if (found) return { project: found.root, isRepository: Number(found.isRepository), basis: 'seen' }
  return db.get<Placing>(`${PLACING} WHERE folder = ? AND basis = 'seen'`, folder) ?? guess(db, folder, hasBranch)
}

function save(db: Connection, session: number, folder: string, { project, isRepository, basis }: Placing): void {
  const before = db.get<Placing>(`${PLACING} WHERE session = ?`, session)
  db.run('REPLACE INTO session_projects VALUES (?, ?, ?, ?, ?)', session, folder, project, isRepository, basis)
  if (before?.project === project) return
  if (db.get('SELECT 1 FROM ledger_progress WHERE session = ?', session)) deleteLedger(db, session)
  resetUsage(db, session)
  // Has lists, here and in other processes, look at the session again.
  db.run('UPDATE summaries SET revision = (SELECT max(revision) + 1 FROM summaries) WHERE session = ?', session)
}

/** Logs come in any order, so a repository may become known only after its subfolders and worktrees. */
function adopt(db: Connection, root: string): void {
  const inside = (slash: string): string => `folder BETWEEN @root || '${slash}' AND @root || '${slash}\u{10ffff}'`
  const rows = db.all<{ session: number; folder: string }>(
    `SELECT session, folder FROM session_projects WHERE basis != 'seen' AND (${inside('/')} OR ${inside('\\')})
     UNION SELECT session, folder FROM session_projects WHERE basis = 'stray' AND instr(folder, @name)`,
    { root, name: lastName(root) },
  )
  for (const { session, folder } of rows) save(db, session, folder, guess(db, folder, true))
}

/** Inside a write, whenever a session's folder or branch may have changed. */
export function placeSession(db: Connection, session: number): void {
  const facts = db.get<{ folder: string | null; branch: string | null; isDemo: number | null }>(
    `SELECT coalesce(launch ->> 'project', folder) AS folder, summary ->> 'branch' AS branch, launch ->> 'demo' AS isDemo
     FROM summaries CROSS JOIN sessions ON key = session
     WHERE session = @session AND NOT EXISTS (SELECT 1 FROM received_files WHERE session = @session)`,
    { session },
  )
  if (!facts?.folder) return
  const folder = facts.folder.replace(/(?<=[^\\/:])[\\/]+$/, '')
  if (facts.isDemo) return save(db, session, folder, { project: DEMO_PROJECT, isRepository: 0, basis: 'seen' })
  // Outside a repository, some agents write HEAD for the branch.
  const placing = place(db, folder, Boolean(facts.branch) && facts.branch !== 'HEAD')
  const isNew = placing.isRepository && !isKnownRepository(db, placing.project)
  save(db, session, folder, placing)
  if (isNew) adopt(db, placing.project)
}

/** The project that a person means by its name, or by any folder in it. `folder` is the same text as a full path. */
export function findProject(db: Connection, typed: string, folder: string): string {
  const projects = listProjects(db)
  if (projects.includes(typed)) return typed
  const { project } = place(db, /^[A-Z]:[\\/]/i.test(typed) ? typed : folder, false)
  const [named, another] = projects.filter((each) => lastName(each) === typed)
  return named && !another ? named : project
}
