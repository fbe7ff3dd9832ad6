import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

const execute = promisify(execFile)

const LIMITS = { timeout: 30_000, maxBuffer: 256 * 1024 * 1024, windowsHide: true }

/** A repository's configuration can name programs for git to run, even on `status`. Docket's own git runs none of them. */
async function withoutRepositoryPrograms(folder: string): Promise<NodeJS.ProcessEnv> {
  const { stdout } = await execute('git', ['config', '--list', '--show-scope', '--name-only', '-z'], {
    cwd: folder,
    ...LIMITS,
  })
  const filters = Array.from(
    stdout.matchAll(/(?:local|worktree)\0(filter\.[^\0]*)\.(?:clean|smudge|process)(?=\0)/g),
    ([, filter]) => filter,
  )
  const settings = [
    ['core.fsmonitor', 'false'],
    ['core.hooksPath', process.platform === 'win32' ? 'NUL' : '/dev/null'],
    ...filters.flatMap((filter) => [
      [`${filter}.clean`, ''],
      [`${filter}.smudge`, ''],
      [`${filter}.process`, ''],
      [`${filter}.required`, 'false'],
    ]),
  ]
  const variables = settings.flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ])
  return {
    ...process.env,
    ...Object.fromEntries(variables),
    GIT_CONFIG_COUNT: String(settings.length),
    GIT_OPTIONAL_LOCKS: '0',
  }
}

export async function git(folder: string, args: string[]): Promise<string> {
  const env = await withoutRepositoryPrograms(folder)
  return (await execute('git', args, { cwd: folder, env, ...LIMITS })).stdout
}
