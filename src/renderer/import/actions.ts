import { attempt } from '../data/api.ts'
import { openPage, openSession, useNavigation } from '../navigation.ts'

/** A single log opens as soon as it can be read, unless the person has gone elsewhere meanwhile. */
function show(started: { sessionId: string | null } | null | undefined): void {
  const { page, sessionId } = useNavigation.getState()
  if (started?.sessionId && page === 'import' && sessionId === null) openSession(started.sessionId, { seq: 1 })
}

export async function importPaths(paths: string[]): Promise<void> {
  openPage('import')
  show(await attempt('import.paths', { paths }))
}

export async function chooseLogs(kind: 'files' | 'folder'): Promise<void> {
  show(await attempt('import.choose', { kind }))
}
