// The gate's own Git queries. They run before the decision, so they must be unable to change or start anything.
import { execFile } from 'node:child_process'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import type { CompiledPolicy } from '../compiled-policy.ts'
import { entryAt, isUnknownShare } from '../places.ts'

const GUARDS = [
  'core.fsmonitor=false',
  'core.hooksPath=/dev/null',
  'diff.autoRefreshIndex=false',
  'diff.relative=false',
  'core.quotePath=false',
].flatMap((guard) => ['-c', guard])

export async function runGit(folder: string, args: string[], input?: string): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))
  const env = {
    ...Object.fromEntries(inherited),
    GIT_OPTIONAL_LOCKS: '0',
    GIT_NO_LAZY_FETCH: '1',
    LC_ALL: 'C',
    LANGUAGE: 'C',
  }
  // Windows looks for a program in the working folder first, and Docket's own may be the project.
  const options = { cwd: dirname(process.execPath), env, timeout: 3000, maxBuffer: 64 << 20, windowsHide: true }
  const running = promisify(execFile)('git', ['-C', folder, ...GUARDS, ...args], options)
  // Git may exit without reading its input.
  running.child.stdin?.on('error', () => undefined).end(input)
  return (await running).stdout
}

/** Undefined when git fails. */
export const git = (folder: string, args: string[], input?: string): Promise<string | undefined> =>
  runGit(folder, args, input).catch(() => undefined)

/** The folders below this one that Git ignores whole, each ending in a slash. */
export async function ignoredFolders(policy: CompiledPolicy, folder: string): Promise<Set<string>> {
  // Ripgrep's own ignore files can bring back what Git ignores.
  const overruled = [policy.folder, folder].some((each) =>
    ['.ignore', '.rgignore'].some((name) => entryAt(join(each, name))),
  )
  if (policy.skipFileSystem || overruled || isUnknownShare(folder)) return new Set()
  const names = await git(folder, ['ls-files', '-oiz', '--exclude-per-directory=.gitignore', '--directory'])
  return new Set(names?.split('\0'))
}
