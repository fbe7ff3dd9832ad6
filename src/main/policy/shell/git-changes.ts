// What a git command would change or send that its words do not name. Git itself is asked.
import { resolve } from 'node:path'
import { limitsOn, shown } from '../files.ts'
import type { CompiledPolicy } from '../compiled-policy.ts'
import { isUnknownShare } from '../places.ts'
import { ask, inDoubt, type Ruling } from '../ruling.ts'
import { holdsSecret } from '../secret-content.ts'
import { isSecretFile } from '../../secrets/sensitive-files.ts'
import { hasLimits, isKept } from '../walk.ts'
import { readGit, type GitCall } from './git-options.ts'
import { git } from './git-queries.ts'
import { limitingRules } from './match.ts'
import { isOption } from './options.ts'
import { programName, textsOf, type Command } from './script.ts'

/** The repository's settings that name no program, file or credential. */
const INERT_SETTING =
  /^(?:user\.(?:name|email)|core\.(?:autocrlf|eol|filemode|ignorecase|longpaths|quotepath)|init\.defaultbranch|pull\.(?:rebase|ff)|fetch\.prune|push\.autosetupremote|(?:color|advice)\..*)$/i

function judgeConfig(args: string[]): Ruling[] {
  const words = args.filter((word) => !isOption(word))
  const reads =
    args.some((word) => /^(?:--get|--list$|-l$)/.test(word)) ||
    /^(?:get|list)$/.test(words[0] ?? '') ||
    (words.length < 2 && words[0] !== 'edit' && !args.some((word) => /^(?:-e|--(?:e|un|re))/.test(word)))
  const name = words.find((word) => !/^(?:set|unset)$/.test(word)) ?? ''
  const isLocal = args.filter(isOption).every((word) => /^--(?:local|add|unset|bool|replace-all)$/.test(word))
  return reads || (isLocal && INERT_SETTING.test(name)) ? [] : [ask('protected-file', `git config ${args.join(' ')}`)]
}

/** Files by their full paths. Undefined when git cannot tell. */
type Files = string[] | undefined

async function listed(folder: string, args: string[], from = folder): Promise<Files> {
  const names = await git(folder, args)
  return names?.split('\0').flatMap((name) => (name ? resolve(from, name) : []))
}

/** The files that differ between today's and each revision among the words, or that such a commit changes. */
async function rewrittenBy(folder: string, { subcommand, args }: GitCall, paths: string[] = []): Promise<Files> {
  const top = (await git(folder, ['rev-parse', '--show-toplevel']))?.trimEnd()
  const named = args.map((word) => word.replace(/^--source=|^-s(?=.)/, '').replace(/^-$/, '@{-1}'))
  const discards = args.some((word) => /^(?:--hard|-f|--force|--discard-changes)$/.test(word))
  const revisions = [...named.filter((word) => !isOption(word)), ...(discards ? ['HEAD'] : [])]
  const files: string[] = []
  for (const word of subcommand === 'stash' ? [revisions[1] ?? 'stash'] : revisions) {
    // A branch that only a remote has is made by checking it out.
    const remote = await git(folder, ['for-each-ref', '--count=1', '--format=%(refname)', `refs/remotes/*/${word}`])
    const isRange = word.includes('..') && !/^\.\.(?:\/|$)|\/\.\./.test(word)
    const isLocal = isRange || (await git(folder, ['rev-parse', '-q', '--verify', `${word}^{commit}`]))
    const revision = isLocal ? word : remote?.trim()
    if (!revision) continue
    const picks = !isRange && /^(?:cherry-pick|revert|stash)$/.test(subcommand)
    const range = picks
      ? [`${revision}^`, revision]
      : [/^(?:merge|rebase)$/.test(subcommand) ? `...${revision}` : revision]
    const names = await listed(folder, ['diff', '--name-only', '--no-renames', '-z', ...range, '--', ...paths], top)
    if (!names) return undefined
    files.push(...names)
  }
  return files
}

async function patchedBy(folder: string, patches: string[], args: string[]): Promise<Files> {
  if (
    args.some((word) => /^--(?:check|stat|numstat|summary|abort|continue|skip)$/.test(word)) &&
    !args.includes('--apply')
  )
    return []
  if (patches.length === 0 || args.some((word) => /^-p|^--(?:dir|uns)|^-$/.test(word))) return undefined
  // Read backwards too, since only the new name of a moved file is listed.
  const readings = await Promise.all(
    [[], ['-R']].map((way) => git(folder, ['apply', '--numstat', '-z', ...way, '--', ...patches])),
  )
  if (readings.includes(undefined)) return undefined
  return readings
    .flatMap((names) => names?.split('\0') ?? [])
    .flatMap((line) => (line ? resolve(folder, line.replace(/^\S+\t\S+\t/, '')) : []))
}

/** The files that a command picks out to remove, overwrite or stage. Git expands folders, globs and magic such as `:/`. */
async function pickedBy(policy: CompiledPolicy, folder: string, call: GitCall): Promise<Files> {
  const { subcommand, args } = call
  const dashes = args.includes('--') ? args.indexOf('--') : args.length
  const paths = args.filter((word, index) => word !== '' && (index > dashes || !isOption(word)))
  const has = (option: RegExp): boolean => args.slice(0, dashes).some((word) => option.test(word))
  const list = (which: string[], specs = paths): Promise<Files> =>
    listed(folder, ['ls-files', '-z', ...which, '--', ...specs])
  const unless = (takesIgnored: RegExp): string[] => (has(takesIgnored) ? [] : ['--exclude-standard'])
  const limited = hasLimits(policy, 'write')
  if (has(/^--pathspec/)) return undefined
  switch (subcommand) {
    case 'rm':
      return paths.length === 0 ? [] : list([])
    case 'mv':
      // The last word of a move is where the files go.
      return paths.length < 2 ? [] : list([], paths.slice(0, -1))
    case 'add':
      return list(
        ['-m', ...(has(/^-u$|^--update$/) ? [] : ['-o', ...unless(/^-[a-zA-Z]*f|^--f/)])],
        paths.length > 0 ? paths : [':/'],
      )
    case 'commit':
      return has(/^-[nqsv]*a|^--all$/) ? list(['-m'], [':/']) : []
    case 'clean':
      if (has(/^-[dfqxX]*n|^--dry-run$/)) return []
      // What `clean` excludes is no pathspec.
      return has(/^-[a-zA-Z]*e|^--e/) ? undefined : list(['-o', ...unless(/^-[a-z]*[xX]/)])
    case 'stash': {
      if (!/^(?:push|save|-|$)/.test(args[0] ?? '')) return []
      const specs = dashes < args.length ? args.slice(dashes + 1) : [':/']
      const untracked = has(/^-[kq]*[ua]|^--(?:al|inc)/) ? ['-o', ...unless(/^-[kq]*a|^--al/)] : []
      return limited || untracked.length > 0 ? list([...(limited ? ['-m'] : []), ...untracked], specs) : []
    }
    case 'checkout':
    case 'restore': {
      if (paths.length === 0 || has(/^-[bB]$/) || (has(/^(?:--staged|-S)$/) && !has(/^(?:--worktree|-W)$/))) return []
      // With no path after the revision it is a change of branch, which picks out no file.
      const fromRevision = subcommand === 'restore' || paths.length > 1 ? await rewrittenBy(folder, call, paths) : []
      const changed = await list(limited ? [] : ['-m'])
      const isPattern = limited && paths.some((path) => /[*?[\\]|^:/.test(path))
      return fromRevision && changed && !isPattern ? [...fromRevision, ...changed] : undefined
    }
    case 'apply':
    case 'am':
      return patchedBy(folder, paths, args)
    default:
      return []
  }
}

/** Checking out or merging writes only committed content, so only the user's deny and ask rules apply to those files. */
async function movedBy(policy: CompiledPolicy, folder: string, call: GitCall): Promise<Files> {
  const { subcommand, args } = call
  if (!hasLimits(policy, 'write')) return []
  const hasRevision = args.some((word) => !isOption(word) || /^-$|^--(?:abort|continue|skip)$/.test(word))
  if (subcommand === 'pull' || (/^(?:merge|rebase)$/.test(subcommand) && !hasRevision)) return undefined
  const moves =
    /^(?:switch|merge|rebase|cherry-pick|revert)$/.test(subcommand) ||
    (subcommand === 'checkout' && !args.includes('--')) ||
    (subcommand === 'reset' && args.some((word) => /^--(?:hard|merge|keep)$/.test(word))) ||
    (subcommand === 'stash' && /^(?:pop|apply)$/.test(args[0] ?? ''))
  return moves ? rewrittenBy(folder, call) : []
}

/** Reasons to ask about a git command that changes something. */
export async function judgeChanges(policy: CompiledPolicy, folder: string, call: GitCall): Promise<Ruling[]> {
  const { subcommand, args } = call
  if (subcommand === 'config') return judgeConfig(args)
  if (policy.skipFileSystem) return []
  const unchecked = [ask('git-unchecked', [subcommand, ...args].join(' '))]
  if (isUnknownShare(folder)) return unchecked
  const [picked, moved] = await Promise.all([pickedBy(policy, folder, call), movedBy(policy, folder, call)])
  // Outside a repository, only a patch can be applied.
  if (!picked || !moved)
    return subcommand === 'apply' || (await git(folder, ['rev-parse', '--git-dir'])) ? unchecked : []
  if (subcommand === 'add' || subcommand === 'commit') {
    const secret = picked.find((real) => isSecretFile(shown(policy, real)) || holdsSecret(real))
    return secret ? [ask('secret-file', shown(policy, secret))] : []
  }
  for (const real of [...picked, ...moved]) {
    const [limit] = limitsOn(policy, { written: real, real }, 'write')
    if (limit) return [inDoubt(limit)]
  }
  const kept = picked.map((real) => (isKept(policy, real) ? shown(policy, real) : '')).find(Boolean)
  return kept ? [ask(isSecretFile(kept) ? 'secret-file' : 'protected-file', kept)] : []
}

function changesBranch({ words }: Command): boolean {
  const [program = '', ...args] = textsOf(words)
  return programName(program) === 'git' && /^(?:checkout|switch|branch|config)$/.test(readGit(args).subcommand)
}

/** `git push` and `git push origin HEAD` are held to the rules that name the branches which they would send. */
export async function judgeUnnamedPush(
  policy: CompiledPolicy,
  folder: string,
  { subcommand, args }: GitCall,
  line: Command[],
): Promise<Ruling[]> {
  if (subcommand !== 'push' || policy.skipFileSystem || !hasLimits(policy, 'shell') || isUnknownShare(folder)) return []
  const [remote, ...refspecs] = args.filter((word) => !isOption(word))
  const sendsAll = args.some((word) => /^--(?:all|mirror|branches)$|^\+?:$|\*/.test(word))
  if (!sendsAll && refspecs.length > 0 && !refspecs.some((word) => /^\+?(?:HEAD|@)$/.test(word))) return []
  const [remotes = '', branches = ''] = await Promise.all([
    remote ?? git(folder, ['remote']),
    git(folder, ['for-each-ref', '--format=%(HEAD) %(refname:lstrip=2) %(push:lstrip=3)', 'refs/heads']),
  ])
  const anyBranch = sendsAll || line.some(changesBranch)
  const sent = branches
    .split('\n')
    .flatMap((row) => (anyBranch || row.startsWith('*') ? (row.slice(2).match(/\S+/g) ?? []) : []))
  return (remotes.match(/\S+/g) ?? [])
    .flatMap((name) => sent.map((branch) => ['git', 'push', ...args.filter(isOption), name, branch]))
    .flatMap((words) => limitingRules(policy.limiting, words, 'bash').map(inDoubt))
}
