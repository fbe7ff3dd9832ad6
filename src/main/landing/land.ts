// Bringing a worktree's work into its base branch, and the base's work into the worktree.
import type { LandingPlan } from '../../shared/api/landing.ts'
import { DocketError } from '../../shared/errors.ts'
import { type EventData, newEvent } from '../../shared/events/index.ts'
import { revealHidden } from '../../shared/text.ts'
import { type Base, fetchBase, shortName } from '../git/base.ts'
import { git, gitLine, NO_HOOKS } from '../git/git.ts'
import {
  commitEverything,
  commitTree,
  conflictsWith,
  fastForward,
  mergeInto,
  mergeTrees,
  uncommittedIn,
} from '../git/merge.ts'
import { commitOf, isAncestor, linesOf } from '../git/refs.ts'
import { requireUnshared, requireWorktree, sealForCommit } from '../session/commit.ts'
import type { LiveSession } from '../session/session.ts'
import type { SessionState } from '../session/state.ts'
import { withFileLock } from '../store/file-lock.ts'
import { text } from './messages.ts'
import { planLanding, requireBase } from './plan.ts'

export interface Step {
  /** For the commits that the step makes. The default is the session's title. */
  message?: string
  /** Is asked before anything changes, and throws to refuse. */
  confirm?: (plan: LandingPlan) => Promise<void>
}

export const fileList = (paths: string[]): string =>
  paths.map((path) => `- ${revealHidden(path).replaceAll('\n', '\\n')}`).join('\n')

/** Runs a step as the session's owner, once nothing else works in the worktree. */
function inWorktree<Result>(session: LiveSession, work: (path: string) => Promise<Result>): Promise<Result> {
  return session.betweenRuns(async () => {
    const worktree = requireWorktree(session.state.launch.worktree)
    await requireUnshared(session.state, worktree)
    return work(worktree.path)
  })
}

export const withPlan = <Result>(
  session: LiveSession,
  work: (plan: LandingPlan, path: string) => Promise<Result>,
): Promise<Result> => inWorktree(session, async (path) => work(await planLanding(session.state.launch), path))

export const messageFor = async ({ core, id }: SessionState, given?: string): Promise<string> =>
  given?.trim() || (await core.store.read.readSession(id)).title || `Work of session ${id.slice(0, 8)}`

async function withReceipt(state: SessionState, message: string): Promise<{ receipt: string; message: string }> {
  const { receipt, trailers } = await sealForCommit(state)
  return { receipt, message: `${message}\n\n${trailers.join('\n')}\n` }
}

/** Records the refusal, and returns its error. */
async function refuse({ recorder }: SessionState, base: string, conflicts: string[]): Promise<DocketError> {
  await recorder.commit(newEvent('worktree.conflicted', { base, conflicts }))
  return new DocketError('conflict', text.conflicts(base, fileList(conflicts)))
}

/** Returns the receipt that the commit carries. With nothing left it makes none, unless `evenEmpty`. */
export async function commitLeftovers(
  state: SessionState,
  { base }: LandingPlan,
  path: string,
  given?: string,
  evenEmpty = false,
): Promise<string | undefined> {
  const work = await uncommittedIn(path)
  if (work.unresolved.length > 0) throw await refuse(state, base, work.unresolved)
  if (work.paths.length === 0 && !work.merging && !evenEmpty) return undefined
  const { receipt, message } = await withReceipt(state, work.merging ? `Merge ${base}` : await messageFor(state, given))
  const commit = await commitEverything(path, work, message)
  await state.recorder.commit(newEvent('changes.committed', { commit, paths: work.paths, receipt }))
  return receipt
}

/** The refs, less those whose commits HEAD or another of them has. */
async function withNews(path: string, refs: string[]): Promise<string[]> {
  const [head, ...commits] = linesOf(await git(path, ['rev-parse', 'HEAD', ...refs]))
  const tips = linesOf(await git(path, ['merge-base', '--independent', 'HEAD', ...refs])).filter((tip) => tip !== head)
  return refs.filter((_, at) => tips.includes(commits[at]!) && commits.indexOf(commits[at]!) === at)
}

/** Commits that came from the base's remote are not the session's, so a squash goes on top of them. */
async function squashParents(path: string, before: string, upstream?: string): Promise<string[]> {
  const taken = upstream && (await gitLine(path, ['merge-base', upstream, 'HEAD'], { exitCodes: [1, 128] }))
  if (!taken || (await isAncestor(path, taken, before))) return [before]
  return (await isAncestor(path, before, taken)) ? [taken] : [before, taken]
}

type Landed = EventData<'worktree.landed'>

interface Landing extends Step {
  squash: boolean
  /** Hears of the plan that is about to be carried out. */
  announce?: (plan: LandingPlan) => unknown
}

async function merge(
  state: SessionState,
  plan: LandingPlan,
  { target, upstream }: Base,
  path: string,
  step: Landing,
): Promise<Landed> {
  const { base, branch } = plan
  const { squash } = step
  const endsMerge = await commitOf(path, 'MERGE_HEAD')
  const ownReceipt = await commitLeftovers(state, plan, path, step.message)
  const [before = '', tip = ''] = (await gitLine(path, ['rev-parse', target, 'HEAD'])).split('\n')
  if (ownReceipt && !squash && !endsMerge && (await isAncestor(path, before, tip))) {
    await fastForward(path, base, tip)
    return { base, branch, squash, before, after: tip, receipt: ownReceipt }
  }
  const merged = await mergeTrees(path, before, tip)
  if (merged.kind === 'conflicts') throw await refuse(state, base, merged.paths)
  const { receipt, message } = await withReceipt(state, await messageFor(state, step.message))
  const after = await commitTree(
    path,
    merged.tree,
    squash ? await squashParents(path, before, upstream?.ref) : [before, tip],
    message,
  )
  await fastForward(path, base, after)
  if (squash) {
    // Git does not know that a squashed branch has landed until the branch takes the squash in. The landing stands either way.
    await commitTree(path, merged.tree, [tip, after], `Merge ${base}\n`)
      .then((caughtUp) => fastForward(path, branch, caughtUp, { config: NO_HOOKS }))
      .catch(() => undefined)
  }
  return { base, branch, squash, before, after, receipt }
}

async function landablePlan(state: SessionState): Promise<LandingPlan> {
  const plan = await planLanding(state.launch)
  const { base, conflicts, blocked, files } = plan
  if (conflicts.length > 0) throw await refuse(state, base, conflicts)
  if (blocked.length > 0) throw new DocketError('blocked', text.blocked(fileList(blocked)))
  if (files.length === 0) throw new DocketError('nothing-to-land', text.nothingToLand(base))
  return plan
}

/** Commits what is left in the worktree, and merges it into the base. */
export function land(session: LiveSession, step: Landing): Promise<Landed> {
  const { state } = session
  return inWorktree(session, async (path) => {
    if (step.confirm) await step.confirm(await landablePlan(state))
    const repository = await gitLine(path, ['rev-parse', '--path-format=absolute', '--git-common-dir'])
    return withFileLock(state.core.store.home, repository, async () => {
      // Only a plan made under the lock counts, since another task may have landed while this one waited.
      const plan = await landablePlan(state)
      const base = await requireBase(state.launch)
      const { target, upstream } = base
      step.announce?.(plan)
      const landed = await merge(state, plan, base, path, step)
      await state.recorder.commit(newEvent('worktree.landed', landed))
      if (upstream && target === upstream.ref)
        await git(path, ['branch', `--set-upstream-to=${upstream.ref}`, '--', plan.base]).catch(() => undefined)
      return landed
    })
  })
}

type Updated = Pick<LandingPlan, 'base' | 'conflicts'> & { merged: boolean; notFetched?: string }

/**
 * Fetches the base, commits what is left, and merges the base into the worktree. If files conflict, nothing changes,
 * unless `leaveConflicts` has them marked in the files for the agent.
 */
export async function updateFromBase(
  session: LiveSession,
  step: Step & { leaveConflicts?: boolean },
): Promise<Updated> {
  const { state } = session
  const { leaveConflicts } = step
  // The conflicts that the person was shown are the ones to leave, so that fetches nothing newer.
  const notFetched = leaveConflicts ? undefined : await fetchBase(state.launch.project, await requireBase(state.launch))
  return withPlan(session, async (plan, path) => {
    const [{ name, refs: both, followed }, work] = await Promise.all([requireBase(state.launch), uncommittedIn(path)])
    const refs = await withNews(path, leaveConflicts && plan.conflicts.length > 0 ? both : followed)
    const isBegun = work.unresolved.length > 0
    const conflicts = isBegun
      ? work.unresolved
      : refs.length > 0
        ? await conflictsWith(path, work, refs)
        : plan.conflicts
    const base = refs.length === 1 ? shortName(refs[0]!) : name
    const isRefused = conflicts.length > 0 && !leaveConflicts && (isBegun || refs.length > 0)
    if (isRefused) await refuse(state, base, conflicts)
    if (isRefused || isBegun || refs.length === 0)
      return { base, conflicts: isRefused || leaveConflicts ? conflicts : [], merged: false, notFetched }
    await step.confirm?.({ ...plan, base, conflicts })
    await commitLeftovers(state, plan, path, step.message)
    for (const ref of refs) {
      const [side, commit] = [shortName(ref), await gitLine(path, ['rev-parse', ref])]
      const left = await mergeInto(path, ref, (await withReceipt(state, `Merge ${side}`)).message)
      await state.recorder.commit(newEvent('worktree.updated', { base: side, commit, conflicts: left }))
      if (left.length > 0) return { base: side, conflicts: left, merged: true }
    }
    return { base, conflicts: [], merged: true, notFetched }
  })
}

/** Starts the merge, and returns the prompt that has the agent finish it. Undefined if it needed no help after all. */
export async function offerConflicts(session: LiveSession, step: Step): Promise<string | undefined> {
  const { base, conflicts } = await updateFromBase(session, { ...step, leaveConflicts: true })
  return conflicts.length > 0 ? text.resolve(base, fileList(conflicts)) : undefined
}
