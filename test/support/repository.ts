import { execFileSync } from 'node:child_process'

export const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, encoding: 'utf8' }).trim()

/** Makes the folder a repository whose one commit holds what is in it. */
export function commitAll(cwd: string) {
  git(cwd, 'init', '-qb', 'trunk')
  git(cwd, 'config', 'user.name', 'Test')
  git(cwd, 'config', 'user.email', 'test@example.com')
  git(cwd, 'add', '.')
  git(cwd, 'commit', '-qm', 'Start')
  return cwd
}
