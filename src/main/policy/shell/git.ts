// What a git command that only reads would show or start. Git itself is asked.
import type { ExecException } from 'node:child_process'
import { basename, join, resolve } from 'node:path'
import { holdsPlainSecret } from '../../secrets/plain-secret.ts'
import { shown } from '../files.ts'
import type { CompiledPolicy } from '../compiled-policy.ts'
import { entryAt, expandHome, isUnknownShare } from '../places.ts'
import { ask, type Ruling } from '../ruling.ts'
import { holdsSecret } from '../secret-content.ts'
import { isClosed } from '../walk.ts'
import type { GitReading } from './git-options.ts'
import { git, runGit } from './git-queries.ts'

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

/** Git's errors for a bad revision, after which it prints no file. */
const WRONG_REVISION =
  /^fatal: (?:ambiguous argument|bad revision|bad object|invalid object name|invalid (?:symmetric|revision)|unable to resolve revision|your current branch|.*: no merge base)/im

/** A wrong revision shows no file, unless another command of the same line can make it first. */
const namesShown = (folder: string, args: string[], settled: boolean): Promise<string | undefined> =>
  runGit(folder, args).catch(({ code, stdout, stderr = '' }: ExecException) => {
    const nothing = code === 128 ? WRONG_REVISION.test(stderr) : code === 1 && args[0] === 'grep' && stderr === ''
    return nothing && settled && !stdout ? '' : undefined
  })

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

/** What stands before the colon in `HEAD:src/a.ts`. A colon between braces is part of it. */
const REVISION = /^(?:\{[^}]*\}|[^:{])*/

/** The paths in operands such as `HEAD:src/a.ts`. */
const blobsIn = (operands: string[]): string[] =>
  operands
    .filter((operand) => operand.includes(':'))
    .map((operand) => operand.replace(/^:\d:/, ':').replace(REVISION, '').replace(/^:/, ''))

/**
 * A blob or a tree that is named by its hash or a tag may be any file or folder. A diff of two folders, as in
 * `HEAD:a HEAD:b`, does not tell where its files are either.
 */
async function judgeNameless(folder: string, { subcommand, operands }: GitReading): Promise<Ruling[]> {
  if (operands.length === 0 || !/^(?:diff|show|grep|cat-file)$/.test(subcommand)) return []
  const ends = operands.flatMap((operand) => [operand, ...operand.split(/\.{2,3}/)])
  const revisions = ends.map((end) => `${REVISION.exec(end.replace(/^\^/, ''))?.[0]}^{}`)
  // With a slash at its end, a path is found only if it is a folder.
  const folders = subcommand === 'diff' ? ends.filter((end) => end.includes(':')) : []
  const names = [...revisions, ...folders.map((end) => end.replace(/\/?$/, '/'))]
  const types = await git(folder, ['cat-file', '--batch-check=%(objecttype)'], `${names.join('\n')}\n`)
  return /^(?:blob|tree)$/m.test(types ?? '') ? [ask('may-show-secret', operands.join(' '))] : []
}

/** Asks about the first closed file whose lines the command would print. */
async function judgeShown(
  policy: CompiledPolicy,
  folder: string,
  { subcommand, operands, patches, namesOnly, plainly }: GitReading,
  settled: boolean,
): Promise<Ruling[]> {
  const blobs = blobsIn(operands)
  const blamesRevision = subcommand === 'blame' && operands.length > 1
  if (!patches && !blamesRevision && blobs.length === 0) return []
  const printsOneFile =
    subcommand === 'show' &&
    blobs.length === operands.length &&
    operands.every((each) => /^[\w/~^.-]+:/.test(each)) &&
    blobs.length > 0
  const [top, names, printed] = await Promise.all([
    git(folder, ['rev-parse', '--show-toplevel']),
    patches && !printsOneFile ? namesShown(folder, namesOnly, settled) : '',
    runGit(folder, plainly).catch(({ code, stdout = '' }: ExecException) =>
      typeof code === 'number' ? stdout : undefined,
    ),
  ])
  // Outside a repository the command can only compare the paths that it names.
  if (top === undefined) return operands.slice(0, 1).map((operand) => ask('may-show-secret', operand))
  if (names === undefined || printed === undefined) return [ask('git-unchecked', [subcommand, ...operands].join(' '))]
  // A search of a commit puts that before each name.
  const listed = names.split('\0').flatMap((name) => [name, name.slice(name.indexOf(':') + 1)])
  const files = [...blobs, ...new Set(listed)]
    .filter(Boolean)
    .map((name) => resolve(top.trimEnd(), name.replace(/^\n+/, '')))
  // A search lists every file that it looks in, but prints from few.
  const mayPrint = (file: string): boolean =>
    subcommand !== 'grep' || printed.includes(basename(file)) || plainly.some((word) => /^-[a-zA-Z]*h/.test(word))
  const closed = [...files, ...blobs.map((blob) => resolve(folder, blob))].find(
    (file) => isClosed(policy, file) || (mayPrint(file) && holdsSecret(file)),
  )
  if (closed) return [ask('may-show-secret', shown(policy, closed))]
  // The history can hold a key that today's files have lost.
  return holdsPlainSecret(printed) ? [ask('may-show-secret', ['git', subcommand, ...operands].join(' '))] : []
}

/** A remote's address can hold a password or a token. */
async function judgeAddresses(folder: string): Promise<Ruling[]> {
  const addresses = (await git(folder, ['config', '--get-regexp', '^(remote|url)\\.'])) ?? ''
  return /(?<!ssh):\/\/[^/\s]*@|:\/\/[^/\s]*:[^/\s]*@|\?/.test(addresses) ? [ask('may-show-secret', 'git remote')] : []
}

/** Reasons to ask about a git command that by its words only reads. */
export async function judgeRepository(
  policy: CompiledPolicy,
  folder: string,
  reading: GitReading,
  settled: boolean,
): Promise<Ruling[]> {
  if (policy.skipFileSystem) return []
  if (isUnknownShare(folder)) return [ask('git-unchecked', folder)]
  const { subcommand, operands, patches } = reading
  const setting = entryAt(folder) && (await programSetting(folder))
  if (setting) {
    // Git cannot safely be asked what it would print, so only the files that the command names are judged.
    const closed = blobsIn(operands).filter((blob) => isClosed(policy, resolve(folder, blob)))
    const mayShowBlob = /^(?:show|cat-file)$/.test(subcommand) && operands.some((each) => /[\da-f]{4}/i.test(each))
    const unchecked = ask(patches || mayShowBlob ? 'git-unchecked' : 'git-setting', setting)
    return [unchecked, ...closed.map((blob) => ask('may-show-secret', blob))]
  }
  if (/^(?:remote|config)$/.test(subcommand)) return judgeAddresses(folder)
  if (!/^(?:diff|show|log|grep|blame|cat-file)$/.test(subcommand)) return []
  return (await Promise.all([judgeNameless(folder, reading), judgeShown(policy, folder, reading, settled)])).flat()
}
