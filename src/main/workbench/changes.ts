import { existsSync } from 'node:fs'
import { isAbsolute, relative } from 'node:path'
import { describeCall } from '../../shared/actions.ts'
import type { ChangedFile, ChangeList } from '../../shared/api/workbench.ts'
import { DocketError } from '../../shared/errors.ts'
import { newEvent } from '../../shared/events/index.ts'
import type { Call } from '../../shared/views.ts'
import { receiptOf } from '../audit/signature.ts'
import { maskText } from '../secrets/mask.ts'
import type { LiveSession } from '../session/session.ts'
import type { SessionState } from '../session/state.ts'
import type { Store } from '../store/store.ts'
import { commitFiles, isInRepository } from '../workspace/commit.ts'
import { removeWorktree, unsavedWork } from '../workspace/worktree.ts'
import { text } from './messages.ts'
import { NetChanges } from './net-changes.ts'
import { isSecretFile } from '../permissions/sensitive.ts'
import { Snapshots } from '../workspace/snapshots.ts'

const FILES_LISTED = 1000
const CALLS_SEARCHED = 1000
const CALLS_PER_FILE = 20

function withinFolder(folder: string | null, path: string): string {
  const inside = folder && isAbsolute(path) ? relative(folder, path) : path
  return (inside.startsWith('..') ? path : inside).replaceAll('\\', '/').replace(/^\.\//, '')
}

/** For each path, the latest calls that edited it or that name it in a command. */
function callsByPath(calls: Call[], folder: string | null, measured: Set<string>): Map<string, Call[]> {
  const byPath = new Map<string, Call[]>()
  for (const call of calls) {
    const edited = call.kind === 'write' && call.outcome === 'succeeded'
    const ran = call.kind === 'shell' && call.outcome !== 'denied' && call.rule !== 'read-only-command'
    const named = (edited ? call.paths : ran ? call.target.split(/[\s"'<>|;&()=]+/) : []).map((path) =>
      withinFolder(folder, path),
    )
    for (const path of new Set(named))
      if (edited || measured.has(path)) byPath.set(path, [...(byPath.get(path) ?? []).slice(1 - CALLS_PER_FILE), call])
  }
  return byPath
}

const idsOf = (calls: Call[]): string[] => calls.map(({ callId }) => callId)

const sum = (calls: Call[], field: 'linesAdded' | 'linesRemoved'): number =>
  calls.reduce((total, call) => total + call[field], 0)

async function netChanges(store: Store, sessionId: string): Promise<NetChanges | undefined> {
  const launch = await store.read.readLaunch(sessionId)
  // Snapshots can be gone, as when only the database was restored from a backup.
  return launch && NetChanges.of(store, sessionId, launch).catch(() => undefined)
}

export async function listChanges(store: Store, sessionId: string): Promise<ChangeList> {
  const [session, launch, net] = await Promise.all([
    store.read.readSession(sessionId),
    store.read.readLaunch(sessionId),
    netChanges(store, sessionId),
  ])
  const measured = (await net?.files()) ?? []
  // A command counts only for a file that is known to have changed.
  const kinds = measured.length > 0 ? ['write', 'shell'] : ['write']
  const tools = Object.keys(session.toolCounts).filter((name) => kinds.includes(describeCall(name, {}).kind))
  const calls = callsByPath(
    await store.read.readCallsOfTools(sessionId, tools, CALLS_SEARCHED),
    session.folder,
    new Set(measured.map(({ path }) => path)),
  )
  const files: ChangedFile[] = [
    ...measured.map((file) => ({
      ...file,
      version: net?.versionOf(file.path) ?? ':',
      secret: isSecretFile(file.path),
      recordedOnly: false,
      callIds: idsOf(calls.get(file.path) ?? []),
    })),
    ...[...calls]
      .filter(([path]) => !net?.touched(path) && !path.endsWith(`${sessionId}/plan.md`))
      .map(([path, edits]): ChangedFile => ({
        path,
        change: edits[0]?.toolName === 'create' ? 'added' : 'modified',
        linesAdded: sum(edits, 'linesAdded'),
        linesRemoved: sum(edits, 'linesRemoved'),
        version: ':',
        secret: isSecretFile(path),
        recordedOnly: true,
        callIds: idsOf(edits),
      })),
  ]
  return {
    files: files.slice(0, FILES_LISTED),
    count: files.length,
    measured: net !== undefined,
    latestOnly: tools.some(
      (name) => describeCall(name, {}).kind === 'write' && (session.toolCounts[name] ?? 0) > CALLS_SEARCHED,
    ),
    canCommit: launch !== undefined && !launch.demo && measured.length > 0 && (await isInRepository(launch.folder)),
    worktree: launch?.worktree ? { branch: launch.worktree.branch, present: existsSync(launch.worktree.path) } : null,
  }
}

export async function diffOf(store: Store, sessionId: string, version: string): Promise<string> {
  const launch = await store.read.readLaunch(sessionId)
  const [before, after] = version.split(':')
  return launch ? maskText(await new Snapshots(store.home, launch).diff(before, after)) : ''
}

/** Puts files back and records that. What they held stays in the snapshot `before`. */
export async function putBack(
  { recorder }: SessionState,
  net: NetChanges,
  before: string,
  paths: string[],
): Promise<void> {
  try {
    await net.restore(paths)
  } finally {
    await recorder.commit(newEvent('changes.reverted', { before, after: await net.snapshots.take(), paths }))
  }
}

export function revertFile(session: LiveSession, path: string): Promise<void> {
  const { core, id, launch } = session.state
  return session.whileIdle(async () => {
    const net = await NetChanges.of(core.store, id, launch)
    if (!net || !(await net.files()).some((file) => file.path === path))
      throw new DocketError('not-changed', text.notChanged(path))
    const now = await net.snapshots.take()
    if ((await net.blocked(now)).has(path)) throw new DocketError('changed-since', text.changedSince(path))
    await putBack(session.state, net, now, [path])
  })
}

/** The receipt in its trailer ties the commit to the record as it stands. */
export function commitChanges(session: LiveSession, message: string, paths: string[]): Promise<{ commit: string }> {
  const { core, id, launch, recorder } = session.state
  return session.whileIdle(async () => {
    if (!message.trim()) throw new DocketError('usage', text.emptyMessage)
    await core.seal(id)
    const seal = (await core.store.write.readEvent(id, await core.store.write.countEvents(id)))?.event
    if (seal?.type !== 'record.sealed') throw new DocketError('no-receipt', text.noReceipt)
    const receipt = receiptOf(seal.data)
    const made = await commitFiles(launch.folder, paths, message.trim(), [
      `Docket-Session: ${id}`,
      `Docket-Receipt: ${receipt}`,
    ])
    await recorder.commit(newEvent('changes.committed', { ...made, receipt }))
    return made
  })
}

/** `mayDiscard` is asked if anything would be lost, and throws to refuse. */
export function dropWorktree(session: LiveSession, mayDiscard: (unsaved: string[]) => Promise<void>): Promise<void> {
  const { core, id, launch, recorder } = session.state
  return session.whileIdle(async () => {
    const { worktree, project } = launch
    if (!worktree || !existsSync(worktree.path)) throw new DocketError('no-worktree', text.noWorktree)
    const unsaved = await unsavedWork(worktree)
    if (unsaved.length > 0) await mayDiscard(unsaved)
    if (await core.store.write.isWorktreeInUse(worktree.path, id))
      throw new DocketError('session-owned', text.worktreeInUse)
    await removeWorktree(project, worktree, unsaved.length > 0)
    await recorder.commit(newEvent('worktree.removed', { ...worktree, discarded: unsaved.length }))
  })
}
