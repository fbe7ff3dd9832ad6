import type { DocketEvent } from '../../shared/events/index.ts'
import type { ImportedSession } from '../../shared/import.ts'
import { type Format, shortHash } from '../agents/logs/format.ts'
import { markOf } from '../agents/logs/reading/bytes.ts'
import { formatOf } from '../agents/registry.ts'
import type { Cancellation } from '../platform/threads/protocol.ts'
import { readAttached } from '../store/attached.ts'
import type { Connection } from '../store/connection.ts'
import { writeSoon } from './commits.ts'
import { Cursor, MergedCursors } from './cursor.ts'
import { type ComingPrompt, HookMerge } from './hook-merge.ts'
import { isSameVersion, type Log, type LogFile, reportOf, unreadFile } from './log.ts'
import type { PlannedLog } from './plan.ts'
import { originalsFor, packState, readCheckpoint, saveLog } from './queries.ts'
import { LogReading } from './reading.ts'
import { register, type Registration } from './register.ts'
import { isOutdated } from './reader-versions.ts'
import { changeNote } from './source-changes.ts'
import { isReadWhole, startsAs, versionOf, wasRewritten } from './sources.ts'
import { SessionWriter } from './writer.ts'

/** A watch takes a torn last line for a write in progress, until the file has been still for this long. */
const PATIENCE_MS = 60_000

export interface LogImport extends Registration {
  db: Connection
  format: Format
  watching: boolean
  /** When the import began, if it reads many logs. */
  startedAt?: number
  /** Set by the host of the hooks. While it owns an attached session, nobody else reads that session's log. */
  owner?: { prompt?: ComingPrompt }
  signal: Cancellation
  /** Called after each stored batch, with the bytes read for it. */
  onStored(sessionId: string, bytes: number): void
  onProblem(path: string, error: unknown): void
}

function startOf({ path, source, files, probe }: PlannedLog, sessionId: string): DocketEvent<'session.started'> {
  const extra = { importedFrom: path, importedAt: new Date().toISOString() }
  const timestamp = new Date(files[0]?.time ?? 0).toISOString()
  return {
    id: 'import:started',
    type: 'session.started',
    timestamp,
    data: { sessionId, source, ...probe?.context, extra },
  }
}

/** The name that the agent keeps beside the log, if it is not the one on record. */
async function newNameOf({ path, sourceId, files }: PlannedLog, format: Format): Promise<string | undefined> {
  const name = files[0]?.subagent ? undefined : await format.nameOf?.(path, sourceId)
  return name && files[0]?.named?.hash !== shortHash(name) ? name : undefined
}

/** A name that cannot be read counts, so that the log's import reports it. */
export async function mayBeRenamed(log: Log): Promise<boolean> {
  const format = formatOf(log.source)
  return !!format?.nameOf && !!(await newNameOf(log, format).catch(() => true))
}

function renamed(file: LogFile, title: string): DocketEvent {
  file.named = { hash: shortHash(title), count: (file.named?.count ?? 0) + 1 }
  const id = `name:${file.named.count}:${file.named.hash}`
  return { id, type: 'session.renamed', timestamp: new Date(file.time).toISOString(), data: { title } }
}

/** Stores what is new in a log. Nothing is lost if it stops early: the next import goes on, and ids drop repeats. */
export async function importLog(log: PlannedLog, job: LogImport): Promise<ImportedSession> {
  const { db, format, signal } = job
  const sessionId = (log.sessionId ??= await writeSoon(db, () => register(job, log)))
  if (!job.owner && readAttached(db, sessionId)?.isOwned) return reportOf(log, sessionId, 0)
  const merge = HookMerge.for(db, sessionId, log, job.owner?.prompt)
  // Another process may have read on since the plan was made.
  const checkpoint = readCheckpoint(db, log.path)
  const stored = new Map(checkpoint.files?.map((file) => [file.path, file]))
  log.files = log.files.map((file) => stored.get(file.path) ?? file)
  log.files.push(...[...stored.values()].filter((file) => !log.files.includes(file)))

  const versions = new Map(log.files.map(({ path }) => [path, versionOf(path)]))
  const isDue = ({ path, version }: LogFile): boolean =>
    !!versions.get(path) && !isSameVersion(version, versions.get(path))
  const rewritten = log.files.filter((file) => isDue(file) && wasRewritten(file))
  // An older reader's state means nothing to this one, and an erasure drops the state.
  const lacksState = (file: LogFile): boolean =>
    isOutdated(file, log.source) || (file.sourceRecords > 0 && checkpoint.state === undefined && log.files.some(isDue))
  const restarts = rewritten.length > 0 || log.files.some((file) => versions.get(file.path) && lacksState(file))
  const resumes = checkpoint.state !== undefined && !restarts
  const wasRotated = (file: LogFile): boolean => log.files.some(({ path, part }) => part && startsAs(path, file))
  const notes = rewritten
    .filter((file) => !isReadWhole(file.path) && !wasRotated(file))
    .map((file) => changeNote(file, 'rewound'))
  if (restarts) {
    const time = log.probe?.time ?? 0
    log.files = log.files.map((file) =>
      versions.get(file.path) ? { ...unreadFile(file.path, time, file), named: file.named } : file,
    )
  }

  const secretsAsOf = [...versions.values()].reduce(
    (at, each) => Math.max(at, each?.modifiedAt ?? 0),
    job.startedAt ?? Infinity,
  )
  const writer = new SessionWriter(db, sessionId, resumes ? checkpoint.seq : 0, secretsAsOf, merge)
  const translator = await format.translator(writer.recall, resumes ? checkpoint.state : undefined, sessionId)
  const reading = new LogReading(translator, writer, originalsFor(db, log, job.rereading?.outdated))
  const due = log.files.filter(isDue)
  for (const file of due)
    Object.assign(file, { version: undefined, tornLines: [], missing: undefined, reader: format.version })
  writer.add([startOf(log, sessionId), ...notes], 0)

  const opened = due.map((file) => new Cursor(file, format))
  const cursors = new MergedCursors(opened)
  let bytes = 0
  try {
    for (let cursor; !signal.aborted && (cursor = cursors.next());) {
      const { file } = cursor
      const [entry, version] = [cursor.isReady ? cursor.take() : undefined, versions.get(file.path)]
      if (!entry) {
        const more = await cursor.fill().catch((error: unknown) => job.onProblem(file.path, error))
        if (more === false) file.version = version
        if (!more) cursors.remove(cursor)
      } else if (!entry.next && job.watching && Date.now() - (version?.modifiedAt ?? 0) < PATIENCE_MS) {
        await cursor.close()
        cursors.remove(cursor)
      } else {
        bytes += (entry.next ?? file.position).offset - file.position.offset
        reading.read(cursor, entry)
      }
      if (!writer.isFull) continue
      await writer.flush()
      job.onStored(sessionId, bytes)
      bytes = 0
    }
  } finally {
    await cursors.close()
  }
  reading.finish()
  const name = await newNameOf(log, format)
  if (name && log.files[0]) writer.add([renamed(log.files[0], name)], 0)
  for (const file of due)
    if (file.position.offset > 0 && versionOf(file.path)) file.mark = markOf(file.path, file.position.offset)
  const state = packState(translator.save())
  // The host reads a few lines at a time, and an account of each would swamp the record.
  await writer.finish(job.owner ? [] : opened.flatMap((cursor) => cursor.account() ?? []), () => {
    job.seal(sessionId, log.path)
    saveLog(db, sessionId, log, state)
  })
  if (writer.added > 0) job.onStored(sessionId, bytes)
  return { ...reportOf(log, sessionId, writer.added), sourceChanged: notes.length > 0 ? 'rewound' : undefined }
}
