import { existsSync } from 'node:fs'
import { realpath } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { DocketError } from '../../shared/errors.ts'
import type { Launch } from '../../shared/launch.ts'
import { privateFolder } from '../paths.ts'
import { entriesOf, git, inspect, NO_HOOKS } from './git.ts'
import { text } from './messages.ts'

type Worktree = NonNullable<Launch['worktree']>

/** Where a session's worktree will be. Nothing is made until it starts. */
export async function planWorktree(
  home: string,
  sessionId: string,
  project: string,
): Promise<Pick<Launch, 'folder' | 'worktree'>> {
  const answer = await git(project, ['rev-parse', '--show-toplevel', '--show-prefix', 'HEAD']).catch(() => {
    throw new DocketError('no-repository', text.noRepository(project))
  })
  const [root = '', prefix = ''] = answer.split('\n')
  await git(project, ['cat-file', '-e', `HEAD:${prefix}`]).catch(() => {
    throw new DocketError('no-repository', text.notCommitted(project))
  })
  const short = sessionId.slice(0, 8)
  const path = join(await realpath(privateFolder(home, 'worktrees')), short, basename(root))
  return { folder: join(path, ...prefix.split('/')), worktree: { path, branch: `docket/${short}` } }
}

let adding: Promise<unknown> = Promise.resolve()

async function add(project: string, { path, branch }: Worktree): Promise<void> {
  const hasBranch = await git(project, ['rev-parse', '--verify', `refs/heads/${branch}`]).then(Boolean, () => false)
  // --force only passes over the entry of a worktree whose folder was deleted by hand.
  await git(project, ['worktree', 'add', '--force', ...(hasBranch ? [path, branch] : ['-b', branch, path, 'HEAD'])], {
    config: NO_HOOKS,
  })
}

/** Makes the worktree if it is not there, from its branch if that is. Returns whether it did. */
export async function ensureWorktree(project: string, worktree: Worktree): Promise<boolean> {
  if (existsSync(worktree.path)) return false
  // Git trips over another worktree that is half made.
  await (adding = adding.catch(() => undefined).then(() => add(project, worktree)))
  return true
}

/** What removing it would lose: files that are not committed, ignored ones too, and commits that no branch has. */
export async function unsavedWork({ path }: Worktree): Promise<string[]> {
  const files = entriesOf(
    await inspect(path, ['status', '--porcelain', '-z', '--no-renames', '--ignored', '--untracked-files=normal']),
  )
  const commits = await git(path, [
    'log',
    '--no-show-signature',
    '--format=commit %h %s',
    'HEAD',
    '--not',
    '--branches',
    '--tags',
    '--remotes',
  ])
  return [...commits.split('\n').filter(Boolean), ...files.map((entry) => entry.slice(3))]
}

/** Its branch stays. */
export async function removeWorktree(project: string, { path }: Worktree, discard: boolean): Promise<void> {
  await git(project, ['worktree', 'remove', ...(discard ? ['--force'] : []), path], { config: NO_HOOKS })
}
