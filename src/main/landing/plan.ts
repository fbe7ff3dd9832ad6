import type { LandingPlan } from '../../shared/api/landing.ts'
import { DocketError } from '../../shared/errors.ts'
import type { Launch } from '../../shared/launch.ts'
import { type Base, readBase } from '../git/base.ts'
import { git, gitLine } from '../git/git.ts'
import { asIfCommitted, inTheWay, mergeTrees, pathsBetween, uncommittedIn, withMarkers } from '../git/merge.ts'
import { checkoutOf, commitsSince, countCommits, currentBranch, linesOf } from '../git/refs.ts'
import { baseOf } from '../git/worktree.ts'
import { maskText } from '../secrets/mask.ts'
import { requireWorktree } from '../session/commit.ts'
import { text } from './messages.ts'

/** The base's own remote, or else `origin`, or else the first. */
async function remoteOf(folder: string, { upstream }: Base): Promise<LandingPlan['remote']> {
  const names = linesOf(await git(folder, ['remote']))
  const name = [upstream?.remote ?? '', 'origin', ...names].find((each) => names.includes(each))
  return name ? { name, url: maskText(await gitLine(folder, ['remote', 'get-url', '--push', '--', name])) } : null
}

export async function requireBase({ project, worktree }: Launch): Promise<Base & { name: string }> {
  async function read(name: string | undefined): Promise<(Base & { name: string }) | undefined> {
    const found = name && (await readBase(project, name))
    return found ? { ...found, name } : undefined
  }
  const own = requireWorktree(worktree)
  const base = (await read(own.base)) ?? (await read(await baseOf(project, own)))
  if (!base) throw new DocketError('no-base', text.noBase)
  return base
}

export async function planLanding(launch: Launch | undefined): Promise<LandingPlan> {
  const worktree = requireWorktree(launch?.worktree)
  const { path } = worktree
  const [sides, branch, work] = await Promise.all([requireBase(launch!), currentBranch(path), uncommittedIn(path)])
  const { branch: base, target } = sides
  if (!branch || branch === base) throw new DocketError('off-branch', text.offBranch(worktree.branch))

  const outcome = asIfCommitted(path, work, async (tip, options) => {
    const stopped = (conflicts: string[]) => ({ files: [], blocked: [], conflicts })
    if (work.unresolved.length > 0) return stopped(work.unresolved)
    const merged = await mergeTrees(path, target, tip, options)
    if (merged.kind === 'conflicts') return stopped(merged.paths)
    const range: [string, string] = [target, merged.tree]
    const [files, added, conflicts, checkout] = await Promise.all([
      pathsBetween(path, range, options),
      pathsBetween(path, range, options, '--diff-filter=A'),
      withMarkers(path, range, base, options),
      checkoutOf(path, base),
    ])
    return { files, conflicts, blocked: checkout ? await inTheWay(checkout, files, added) : [] }
  })
  const [merge, commits, behind, remote] = await Promise.all([
    outcome,
    commitsSince(path, ...sides.refs),
    countCommits(path, ...sides.followed, '^HEAD'),
    remoteOf(path, sides),
  ])
  return {
    ...merge,
    branch,
    base,
    commits: commits.map(({ commit, subject }) => ({ commit, subject: maskText(subject) })),
    behind,
    remote,
    uncommitted: work.paths,
    leftOut: work.leftOut,
  }
}
