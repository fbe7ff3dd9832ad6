// Gives a newly planned log its session.
import { appendEvents } from '../store/append.ts'
import type { Connection } from '../store/connection.ts'
import type { Log } from './log.ts'
import type { PlannedLog } from './plan.ts'
import { dropLog, listLogs, moveToSource, saveLog, sessionForLog } from './queries.ts'
import { isOutdated } from './reader-versions.ts'
import { startOver } from './reread.ts'
import { changeNote } from './source-changes.ts'

/** Logs that are read again are planned as if they were new. */
interface Rereading {
  /** By session, those that this import has not begun. */
  outdated: Map<string, Log[]>
  /** The session that each of their files was read into. */
  formerSessions: Map<string, string>
}

export interface Registration {
  db: Connection
  rereading?: Rereading
  /** Seals what was added. */
  seal: (sessionId: string, path: string) => void
}

/** The log keeps the session of its first file. A new reader may find that other sessions' files belong to it. */
function takeOver({ db, rereading, seal }: Registration, log: PlannedLog): string | undefined {
  const former = [...new Set(log.files.flatMap(({ path }) => rereading?.formerSessions.get(path) ?? []))]
  const [sessionId] = former
  if (sessionId === undefined) return undefined
  for (const id of former.filter((each) => rereading?.outdated.delete(each))) {
    // Another process may have started over since the plan was made.
    if (!listLogs(db, id).some(({ files, source }) => files.some((file) => isOutdated(file, source)))) continue
    startOver(db, id, sessionId, log.source)
    if (id !== sessionId) seal(id, log.path)
  }
  for (const { path } of log.files) dropLog(db, path)
  moveToSource(db, sessionId, log.source, log.sourceId, originOf(log))
  return sessionId
}

const originOf = ({ probe }: PlannedLog): string | null =>
  probe && !probe.subagent && !probe.part ? probe.origin : null

/** Inside a write. */
export function register(job: Registration, log: PlannedLog): string {
  const { db, seal } = job
  const { source, sourceId, replaces } = log
  if (replaces) dropLog(db, replaces.path)
  if (replaces?.sessionId && replaces.path === log.path && replaces.files[0]) {
    appendEvents(db, replaces.sessionId, [changeNote(replaces.files[0], 'rewound')])
    seal(replaces.sessionId, log.path)
  }
  const sessionId = takeOver(job, log) ?? sessionForLog(db, source, sourceId, originOf(log))
  saveLog(db, sessionId, log)
  return sessionId
}
