import type { Connection } from '../store/connection.ts'
import { PROJECT } from '../store/projects.ts'

export { changeWithholding, readWithholding } from './withheld-list.ts'

/** The sessions that were recorded here, in a project and active at some time from `since` up to `until`. */
export const listSessionsToExport = (
  db: Connection,
  { project, since, until }: { project?: string; since?: number; until?: number },
): string[] =>
  db.column(
    `SELECT id FROM summaries
     WHERE updated_at >= @since AND summary ->> 'startedAt' < @until AND summary ->> 'origin' != 'demo'
       AND session NOT IN (SELECT session FROM received_files) AND (@project IS NULL OR ${PROJECT} = @project)
     ORDER BY updated_at`,
    { project: project ?? null, since: since ?? Number.MIN_SAFE_INTEGER, until: until ?? Number.MAX_SAFE_INTEGER },
  )

export const listProjectsToExport = (db: Connection): string[] =>
  db.column("SELECT DISTINCT project FROM session_projects WHERE project != '' ORDER BY 1")
