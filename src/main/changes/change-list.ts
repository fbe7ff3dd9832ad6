// A session's changes, by file. The Changes tab, `docket changes` and the session's totals all come from this list.
import { existsSync } from 'node:fs'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { ChangedFile, ChangeList } from '../../shared/api/changes.ts'
import { type DocketEvent, newEvent } from '../../shared/events/index.ts'
import { type FileHistory, HISTORY_EVENTS, readHistories } from './history.ts'
import { unifiedDiff } from './lines.ts'
import { netChange } from './net-change.ts'
import { isSecretFile } from '../secrets/sensitive-files.ts'
import { maskText } from '../secrets/mask.ts'
import type { EditedFile, EditTotals } from '../store/edits.ts'
import type { Store } from '../store/store.ts'
import { isInRepository } from '../git/commit.ts'
import { Snapshots } from '../git/snapshots.ts'
import { describeCall } from '../agents/registry.ts'

const CALLS_PER_FILE = 20
const FILES_PER_TURN = 100
/** As a limit, SQLite takes this for none. */
const ALL = -1

async function snapshotsOf(store: Store, sessionId: string): Promise<Snapshots | undefined> {
  const project = await store.read.readMeasuredProject(sessionId)
  return project === undefined ? undefined : new Snapshots(store.home, project)
}

export const historiesOf = async (
  store: Store,
  sessionId: string,
  snapshots: Snapshots | undefined,
): Promise<Map<string, FileHistory>> =>
  readHistories(await store.read.readEventsOfTypes(sessionId, [...HISTORY_EVENTS], ALL), snapshots)

function recordedFile(agent: string, { firstTool, ...file }: EditedFile): ChangedFile {
  const action = describeCall(agent, { toolName: firstTool, arguments: {} })
  const change = action.kind === 'write' && action.onlyCreates ? 'added' : 'modified'
  return { ...file, change, certain: true, version: ':', secret: isSecretFile(file.path), recordedOnly: true }
}

/** Every measured file, then up to `limits.files` of those known only from recorded edits. The totals are of all. */
async function readChanges(
  store: Store,
  sessionId: string,
  limits: { files: number; calls: number },
): Promise<EditTotals & { files: ChangedFile[] }> {
  const [{ agent }, snapshots] = await Promise.all([store.read.readSession(sessionId), snapshotsOf(store, sessionId)])
  const histories = await historiesOf(store, sessionId, snapshots)
  const paths = [...histories.keys()].sort()
  const edits = await store.read.readEdits(sessionId, paths, limits)
  const unmeasuredCalls = new Map(edits.apart.map(({ path, callIds }) => [path, callIds]))
  const files: ChangedFile[] = []
  for (const [index, path] of paths.entries()) {
    const net = netChange(histories.get(path) ?? [], snapshots)
    const callIds = [...(unmeasuredCalls.get(path) ?? []), ...(net?.callIds ?? [])]
    if (net)
      files.push({ ...net, callIds, secret: net.omitted === 'secret' || isSecretFile(path), recordedOnly: false })
    if (index % FILES_PER_TURN === FILES_PER_TURN - 1) await nextTurn()
  }
  return {
    files: [...files, ...edits.files.map((file) => recordedFile(agent, file))],
    count: files.length + edits.count,
    linesAdded: files.reduce((sum, file) => sum + file.linesAdded, edits.linesAdded),
    linesRemoved: files.reduce((sum, file) => sum + file.linesRemoved, edits.linesRemoved),
  }
}

export const changedFiles = async (store: Store, sessionId: string): Promise<ChangedFile[]> =>
  (await readChanges(store, sessionId, { files: ALL, calls: ALL })).files

/** The summary adds up each call's lines, which counts twice what was changed twice. This corrects it where needed. */
export async function totalChanges(store: Store, sessionId: string): Promise<DocketEvent[]> {
  const [{ linesAdded, linesRemoved }, session] = await Promise.all([
    readChanges(store, sessionId, { files: 0, calls: 0 }),
    store.read.readSession(sessionId),
  ])
  const agrees = linesAdded === session.linesAdded && linesRemoved === session.linesRemoved
  return agrees ? [] : [newEvent('changes.totalled', { linesAdded, linesRemoved })]
}

export async function listChanges(store: Store, sessionId: string, limit: number): Promise<ChangeList> {
  const [{ eventCounts }, launch, { files, ...totals }] = await Promise.all([
    store.read.readSession(sessionId),
    store.read.readLaunch(sessionId),
    readChanges(store, sessionId, { files: limit, calls: CALLS_PER_FILE }),
  ])
  const hasMeasured = files.some(({ recordedOnly }) => !recordedOnly)
  return {
    files: files.slice(0, limit).map((file) => ({ ...file, callIds: file.callIds.slice(-CALLS_PER_FILE) })),
    ...totals,
    measured: (launch !== undefined || hasMeasured) && !eventCounts['changes.unmeasured'],
    canCommit: launch !== undefined && !launch.demo && hasMeasured && (await isInRepository(launch.folder)),
    worktree: launch?.worktree ? { branch: launch.worktree.branch, present: existsSync(launch.worktree.path) } : null,
  }
}

export async function diffOf(store: Store, sessionId: string, version: string): Promise<string> {
  const snapshots = await snapshotsOf(store, sessionId)
  const [before = '', after = ''] = version.split(':').map((id) => id && snapshots?.read(id).toString())
  return maskText(unifiedDiff(before, after))
}
