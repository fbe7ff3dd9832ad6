import { execFile } from 'node:child_process'
import { join, resolve } from 'node:path'
import { promisify } from 'node:util'
import { shown } from '../files.ts'
import type { Gate } from '../gate.ts'
import { entryAt, expandHome } from '../places.ts'
import { ask, type Ruling } from '../ruling.ts'
import { isClosed } from '../walk.ts'
import type { GitReading } from './git-options.ts'

/** The settings of a repository that cannot make a reading command start a program or look elsewhere. */
const HARMLESS_SETTING = new RegExp(
  `^(?:${[
    'core\\.(?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf|eol)',
    'core\\.(?:safecrlf|hookspath|editor|sshcommand|longpaths|quotepath|untrackedcache|sparsecheckout\\w*|excludesfile)',
    'remote\\..*\\.(?:url|pushurl|fetch|push|prune|tagopt|gh-resolved)',
    'submodule\\.(?:.*\\.)?(?:url|active|branch)',
    'lfs\\.(?:repositoryformatversion|.*\\.(?:access|locksverify))',
    'extensions\\.(?:worktreeconfig|objectformat|refstorage)',
    '(?:branch|user|pull|push|fetch|commit|tag|init|color|advice|alias|gc|maintenance|rerere|rebase|credential|http|gui)\\..*',
  ].join('|')})$`,
)

/** Undefined when git fails. These run before the decision, so they must be unable to change or start anything. */
async function git(folder: string, args: string[]): Promise<string | undefined> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_'))
  const env = { ...Object.fromEntries(inherited), GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1' }
  const guards = [
    'core.fsmonitor=false',
    'core.hooksPath=/dev/null',
    'diff.autoRefreshIndex=false',
    'diff.relative=false',
  ]
  // Windows would look for the program in the working folder first, so the folder is an argument.
  const all = ['-C', folder, ...guards.flatMap((guard) => ['-c', guard]), ...args]
  const running = promisify(execFile)('git', all, { env, timeout: 3000, maxBuffer: 64 << 20, windowsHide: true })
  return running.then(({ stdout }) => stdout).catch(() => undefined)
}

/** The setting or hook through which this repository, or one inside it, could start a program. */
async function programSetting(folder: string, depth = 0): Promise<string | undefined> {
  const [settings, places, index] = await Promise.all([
    git(folder, ['config', '--list', '--show-scope', '-z']),
    git(folder, ['rev-parse', '--show-toplevel', '--git-common-dir']),
    git(folder, ['ls-files', '--stage', '-z', '--', ':/']),
  ])
  if (settings === undefined || depth > 4) return 'git config'
  const [top = folder, gitFolder = '.git'] = places?.split('\n') ?? []
  const hookFolders = [resolve(folder, gitFolder, 'hooks')]
  for (const [, name = '', value = ''] of settings.matchAll(/(?:^|\0)(?:local|worktree)\0([^\n\0]*)\n?([^\0]*)/g)) {
    if (name === 'core.hookspath') hookFolders.push(resolve(top, expandHome(value)))
    if (!HARMLESS_SETTING.test(name) && !(depth > 0 && name === 'core.worktree')) return name
  }
  if (hookFolders.some((hooks) => entryAt(join(hooks, 'post-index-change')))) return 'post-index-change'
  if (places !== undefined && index === undefined) return 'git ls-files'
  for (const [, path = ''] of index?.matchAll(/(?:^|\0)160000 [^\t]*\t([^\0]*)/g) ?? []) {
    const found = entryAt(join(folder, path, '.git')) && (await programSetting(join(folder, path), depth + 1))
    if (found) return found
  }
  return undefined
}

/** The first closed file whose lines the command would print. */
async function closedFileShown(
  gate: Gate,
  folder: string,
  { operands, patches, namesOnly }: GitReading,
): Promise<string | undefined> {
  // An object named by its hash may be any file's content.
  for (const hash of operands.filter((operand) => /^[\da-f]{4,}(?:\^\{\w*\})?$/i.test(operand)))
    if ((await git(folder, ['cat-file', '-t', hash]))?.trim() === 'blob') return hash
  const blobs = operands
    .filter((operand) => operand.includes(':'))
    .map((operand) => operand.replace(/^(?::\d:|(?:\{[^}]*\}|[^:{])*:)/, ''))
  if (!patches && blobs.length === 0) return undefined
  const printsOneFile =
    namesOnly[0] === 'show' &&
    blobs.length === operands.length &&
    operands.every((each) => /^[\w/~^.-]+:/.test(each)) &&
    blobs.length > 0
  const [top, names] = await Promise.all([
    git(folder, ['rev-parse', '--show-toplevel']),
    patches && !printsOneFile ? git(folder, namesOnly) : '',
  ])
  // Outside a repository the command can only compare the paths that it names.
  if (top === undefined) return operands[0]
  if (names === undefined) return namesOnly[0]
  const files = [...blobs, ...names.split('\0')]
    .filter(Boolean)
    .map((name) => resolve(top.trimEnd(), name.replace(/^\n+/, '')))
  const closed = [...files, ...blobs.map((blob) => resolve(folder, blob))].find((file) => isClosed(gate, file))
  return closed && shown(gate, closed)
}

/** Reasons to ask about a git command that by its words only reads. */
export async function judgeRepository(gate: Gate, folder: string, reading: GitReading): Promise<Ruling[]> {
  if (gate.byWordsAlone) return []
  const setting = entryAt(folder) && (await programSetting(folder))
  if (setting) return [ask(reading.patches ? 'git-unchecked' : 'git-setting', setting)]
  const closed =
    /^(?:diff|show|log)$/.test(reading.namesOnly[0] ?? '') && (await closedFileShown(gate, folder, reading))
  return closed ? [ask('may-show-secret', closed)] : []
}
