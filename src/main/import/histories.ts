// The folders in which the agents keep their own logs.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Source } from '../../shared/events/index.ts'
import type { History } from '../../shared/import.ts'
import { expandHome } from '../policy/places.ts'
import { agentEnvironment } from '../secrets/environment.ts'
import type { Connection } from '../store/connection.ts'
import { listLogs } from './queries.ts'
import { FORMATS } from '../agents/registry.ts'
import { isSameVersion } from './log.ts'
import { passedOver, planUnasked } from './run.ts'
import { Scan } from './scan.ts'

const WORTH_A_LOOK = 2000

export async function historyFolders(sources?: Source[]): Promise<string[]> {
  // An app opened from the desktop lacks the variables of the user's shell profile, so they are read from the shell.
  const environment = await agentEnvironment(
    FORMATS.flatMap(({ homeVariable, movedLogs }) => [homeVariable, movedLogs?.variable ?? []].flat()),
  )
  return FORMATS.filter(({ source }) => sources?.includes(source) ?? true).flatMap((format) => {
    const { homeVariable, movedLogs } = format
    const moved = movedLogs && environment[movedLogs.variable]
    const usual = format.folders(environment[homeVariable] || undefined)
    return moved ? [...new Set([join(expandHome(moved), movedLogs.below), ...usual])] : usual
  })
}

/** What each agent has on this computer. Until some of it is imported, no log is opened. */
export function findHistories(db: Connection): Promise<History[]> {
  const known = listLogs(db)
  const read = new Map(known.flatMap(({ files }) => files.map(({ path, version }) => [path, version] as const)))
  return Promise.all(
    FORMATS.map(async ({ source, name }) => {
      const folders = await historyFolders([source])
      // What cannot be read is told by the import.
      const scan = new Scan(folders, true, () => {})
      const files = [...scan.files]
      const waiting = (): number =>
        files.filter(([path, version]) => !isSameVersion(read.get(path) ?? passedOver.get(path), version)).length
      // Empty logs and those of deleted sessions are never imported. Planning finds them, so that they do not count as waiting.
      if (waiting() < Math.min(files.length, WORTH_A_LOOK))
        await planUnasked(db, scan, { logs: known }, new AbortController().signal)
      return {
        source,
        name,
        folders: folders.filter((folder, index) => index === 0 || existsSync(folder)),
        files: files.length,
        bytes: files.reduce((sum, [, { size, bytes = size }]) => sum + bytes, 0),
        waiting: waiting(),
      }
    }),
  )
}
