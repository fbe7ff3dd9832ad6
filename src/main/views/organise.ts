import type { InputOf } from '../../shared/api/index.ts'
import { type ListedSession, type ProjectGroup, SHOWN_PER_PROJECT } from '../../shared/listing.ts'
import type { SessionEntry } from '../../shared/views.ts'
import type { Connection } from '../store/connection.ts'
import { sessionKey } from '../store/keys.ts'
import { listActiveSessions, listSessions, readSession } from '../store/sessions.ts'
import { PROJECT } from '../store/projects.ts'
import { fillWords, fold, withCatalogue } from './catalogue.ts'

const FOUND_LIMIT = 8

function listed(db: Connection, entry: SessionEntry): ListedSession {
  const { session, project } = db.get<{ session: number; project: string }>(
    `SELECT session, ${PROJECT} AS project FROM sessions CROSS JOIN summaries ON session = key WHERE sessions.id = ?`,
    entry.id,
  )!
  const [tool = null] =
    entry.status === 'running'
      ? db.column<string>(
          `SELECT tool_name FROM calls INDEXED BY calls_by_outcome
           WHERE session = ? AND outcome = 'running' AND kind != 'agent' ORDER BY key DESC LIMIT 1`,
          session,
        )
      : []
  return { ...entry, project, tool }
}

const listedById = (db: Connection, ids: string[]): ListedSession[] => ids.map((id) => listed(db, readSession(db, id)))

function readShelf(db: Connection, { archived, project, below, limit }: InputOf<'sessions.shelf'>): ListedSession[] {
  const ids = db.column<string>(
    `SELECT id FROM catalogue WHERE archived = @archived ${project === undefined ? '' : 'AND project = @project'}
     AND (updated_at, id) < (@updatedAt, @id) ORDER BY updated_at DESC, id DESC LIMIT @limit`,
    { archived: Number(archived), project, limit, ...(below ?? { updatedAt: Number.MAX_SAFE_INTEGER, id: '' }) },
  )
  return listedById(db, ids)
}

export function listShelf(db: Connection, shelf: InputOf<'sessions.shelf'>): ListedSession[] {
  // The list that the window opens with does not wait for the catalogue.
  return shelf.archived || shelf.project !== undefined
    ? withCatalogue(db, () => readShelf(db, shelf))
    : db.read(() => listSessions(db, shelf).map((entry) => listed(db, entry)))
}

export const listBusySessions = (db: Connection): ListedSession[] =>
  db.read(() => listActiveSessions(db).map((entry) => listed(db, entry)))

/** Steps through the index from one project to the next, without reading the sessions between. */
const LATEST_PROJECTS = `
  WITH RECURSIVE projects (name) AS (
    SELECT min(project) FROM catalogue WHERE archived = 0
    UNION ALL
    SELECT (SELECT min(project) FROM catalogue WHERE archived = 0 AND project > name) FROM projects WHERE name NOT NULL
  )
  SELECT name FROM projects WHERE name NOT NULL
  ORDER BY (SELECT max(updated_at) FROM catalogue WHERE archived = 0 AND project = name) DESC LIMIT ?`

export function listProjects(db: Connection, { limit }: InputOf<'sessions.byProject'>): ProjectGroup[] {
  return withCatalogue(db, () =>
    db.column<string>(LATEST_PROJECTS, limit).map((project) => {
      const sessions = readShelf(db, { archived: false, project, limit: SHOWN_PER_PROJECT + 1 })
      return { project, sessions: sessions.slice(0, SHOWN_PER_PROJECT), hasMore: sessions.length > SHOWN_PER_PROJECT }
    }),
  )
}

/** "step 2" ranks "Step 2" above "Step 20", and that above "2 steps". The archive comes last. */
export function findSessions(db: Connection, { text }: InputOf<'sessions.find'>): ListedSession[] {
  const words = fold(text).split(/\s+/).filter(Boolean)
  if (words.length === 0) return listShelf(db, { archived: false, limit: FOUND_LIMIT })
  return withCatalogue(db, () => {
    fillWords(db)
    return listedById(
      db,
      db.column(
        `SELECT id FROM catalogue
         WHERE instr(words, @first) AND NOT EXISTS (SELECT 1 FROM json_each(@all) WHERE instr(words, value) = 0)
         ORDER BY archived, instr(words, @whole || ' ') = 0, instr(words, @whole) = 0,
           instr(words, ' ' || @last || ' ') = 0, updated_at DESC LIMIT @limit`,
        {
          first: words[0],
          last: words.at(-1),
          all: JSON.stringify(words),
          whole: words.join(' '),
          limit: FOUND_LIMIT,
        },
      ),
    )
  })
}

export function setArchived(db: Connection, sessionId: string, archived: boolean): void {
  db.write(() => {
    const session = sessionKey(db, sessionId)
    db.run('UPDATE sessions SET archived = ? WHERE key = ?', Number(archived), session)
    db.run('UPDATE summaries SET revision = (SELECT max(revision) + 1 FROM summaries) WHERE session = ?', session)
  })
}
