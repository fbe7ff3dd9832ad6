import { hasOption, readOptions, type Arguments, type OptionList } from './options.ts'

/** A git command line, split at its subcommand. */
export interface GitCall {
  /** The values of `-C`. */
  folders: string[]
  subcommand: string
  args: string[]
  /** No other option stands before the subcommand: those can set an alias or name a program. */
  plain: boolean
}

export function readGit(words: string[]): GitCall {
  const call: GitCall = { folders: [], subcommand: '', args: [], plain: true }
  let index = 0
  for (; words[index]?.startsWith('-'); index++) {
    const option = words[index] ?? ''
    if (option === '-C') call.folders.push(words[++index] ?? '')
    else if (!/^(?:-P|--no-pager|--no-optional-locks|--version)$/.test(option)) call.plain = false
    if (/^(?:-c|--git-dir|--work-tree|--namespace|--config-env|--attr-source)$/.test(option)) index++
  }
  return { ...call, subcommand: words[index] ?? '', args: words.slice(index + 1) }
}

const SUMMARIES = 'stat shortstat numstat name-only name-status summary no-patch quiet'
const DIFF = `${SUMMARIES} patch unified cached staged color no-color no-ext-diff word-diff ignore-all-space exit-code diff-filter= merge-base check no-renames find-renames ignore-space-change minimal patience histogram`
const HISTORY: OptionList = {
  short: 'psuwiMn:G:S:',
  long: `${DIFF} oneline follow graph decorate no-decorate all branches tags merges no-merges first-parent reverse abbrev-commit format pretty date= author= grep= since= until= after= before= max-count= skip= committer= remotes left-right topo-order date-order abbrev`,
  counts: true,
}

const REFS = 'merged no-merged contains no-contains points-at= sort= format='

const SUBCOMMANDS = new Map<string, OptionList>(
  Object.entries({
    '': {},
    blame: { short: 'wsleL:', long: 'porcelain line-porcelain date=' },
    branch: { short: 'arv', long: `${REFS} all remotes verbose list show-current no-color` },
    'cat-file': { short: 'epst' },
    'check-ignore': { short: 'qv' },
    cherry: { short: 'v' },
    config: { long: 'get get-all local global' },
    'count-objects': { short: 'vH' },
    describe: { long: 'tags always long abbrev' },
    diff: { short: 'psuwbM', long: DIFF },
    'for-each-ref': { long: `${REFS} count=` },
    grep: {
      short: 'cEFGhHiIlLnoPqvwA:B:C:e:',
      long: 'cached count files-with-matches fixed-strings extended-regexp ignore-case line-number name-only no-color word-regexp',
    },
    log: HISTORY,
    'ls-files': {
      short: 'cdimosz',
      long: 'cached deleted modified others ignored stage exclude-standard error-unmatch',
    },
    'ls-tree': { short: 'dlrtz', long: 'name-only long' },
    'merge-base': { long: 'is-ancestor' },
    'name-rev': { long: 'name-only tags' },
    reflog: { short: 'n:', long: 'all oneline date=', counts: true },
    remote: { short: 'v', long: 'verbose' },
    'rev-list': {
      short: 'n:',
      long: 'all count left-right no-merges reverse max-count= max-parents= since=',
      counts: true,
    },
    'rev-parse': {
      short: 'q',
      long: 'abbrev-ref short verify quiet symbolic-full-name show-toplevel show-prefix git-dir git-common-dir is-inside-work-tree',
    },
    shortlog: { short: 'ens', long: 'all numbered summary no-merges since=', counts: true },
    show: HISTORY,
    'show-ref': { long: 'heads tags verify' },
    stash: {},
    status: { short: 'sbz', long: 'short branch porcelain untracked-files ignored' },
    submodule: {},
    'symbolic-ref': { short: 'q', long: 'short' },
    tag: { short: 'l', long: `${REFS} list` },
    version: {},
    worktree: { long: 'porcelain' },
  }),
)

/** The only operands with which these subcommands read. Other settings than those named may hold a credential. */
const READING_OPERANDS = new Map(
  Object.entries({
    'cat-file': /^(?:(?:blob|commit) )?\S+$/,
    config:
      /^(?:get )?(?:user\.(?:name|email)|init\.defaultbranch|core\.(?:autocrlf|hookspath)|pull\.rebase|remote\.\S+\.url)$/i,
    reflog: /^(?:show(?: \S+)?|HEAD)?$/,
    remote: /^(?:get-url \S+)?$/,
    stash: /^list$/,
    submodule: /^status$/,
    'symbolic-ref': /^\S+$/,
    worktree: /^list$/,
  }),
)

/** What a git command that changes nothing prints. */
export interface GitReading {
  subcommand: string
  operands: string[]
  /** The command prints lines of changed files that it does not name. */
  patches: boolean
  /** Its arguments, changed to print only the names of those files. */
  namesOnly: string[]
  /** The command's arguments, changed so that Git starts no external diff or text converter. */
  plainly: string[]
}

/** With an empty pattern, the same search lists every file that it could print from. */
function readGrep(args: string[], read: Arguments): GitReading | undefined {
  const positions = read.operands.slice(hasOption(read, 'e') ? 0 : 1)
  const operands = positions.map((index) => args[index] ?? '')
  const dashes = args.indexOf('--')
  // Below a tree such as `HEAD:src`, names no longer tell where a file is.
  if (operands.some((operand) => /^[^:]+:/.test(operand))) return undefined
  if (dashes >= 0 && (args.lastIndexOf('--') > dashes || read.options.some(({ value }) => value === '--')))
    return undefined
  if (dashes >= 0 && !hasOption(read, 'e') && dashes < (read.operands[0] ?? 0)) return undefined
  const kept = args.filter((_, index) => index === dashes || positions.includes(index))
  const cached = hasOption(read, 'cached') ? ['--cached'] : []
  return {
    subcommand: 'grep',
    operands,
    patches: true,
    plainly: ['grep', '--no-textconv', ...args],
    namesOnly: ['grep', '-lz', '--full-name', '--no-color', ...cached, '-e', '', ...kept],
  }
}

export function readOnlyGit({ subcommand, args: given, plain }: GitCall): GitReading | undefined {
  const list = SUBCOMMANDS.get(subcommand)
  const args = given.map((word) =>
    word.replace(/^-U(\d+)$/, '--unified=$1').replace(/^-u(no|all|normal)$/, '--untracked-files=$1'),
  )
  const read = list && plain ? readOptions(args, list) : undefined
  if (!read) return undefined
  if (subcommand === 'grep') return readGrep(args, read)
  const operands = read.operands.map((index) => args[index] ?? '')
  if (READING_OPERANDS.get(subcommand)?.test(operands.join(' ')) === false) return undefined
  if (READING_OPERANDS.has(subcommand) && args.some((word) => /^(?:--)?$/.test(word))) return undefined
  // With a name, these create a branch or a tag. A `%G` or `%(signature)` format starts gpg.
  const lists = hasOption(read, 'l', 'list', 'merged', 'no-merged', 'contains', 'no-contains')
  if (/^(?:branch|tag)$/.test(subcommand) && operands.length > 0 && !lists) return undefined
  if (args.some((word) => /%[-+ ]?G|(?:^|[(=])[-*]*(?:signature|raw\)|raw:)/.test(word))) return undefined
  if (list === HISTORY && args.some((word) => /^-[a-zM]+[nGS]|^-M\D/.test(word))) return undefined

  const diffs = /^(?:diff|show|log)$/.test(subcommand)
  const asked = hasOption(read, 'p', 'u', 'patch', 'unified', 'word-diff', 'check', 'G', 'S')
  const patches = diffs && (asked || (subcommand !== 'log' && !hasOption(read, 's', ...SUMMARIES.split(' '))))
  const layout = new RegExp(
    `^(?:-[psuwb]+|--(?:${SUMMARIES.replaceAll(' ', '|')}|graph|oneline|format|pretty|check|exit-code)(?:=[^]*)?)$`,
  )
  const isValue = (index: number): boolean =>
    /^-[GS]$/.test(args[index - 1] ?? '') || ` ${list?.long} `.includes(` ${args[index - 1]?.slice(2)}= `)
  const kept = args.filter((word, index) => read.operands.includes(index) || isValue(index) || !layout.test(word))
  return {
    subcommand,
    operands,
    patches,
    plainly: [subcommand, ...(subcommand === 'cat-file' ? [] : ['--no-ext-diff', '--no-textconv']), ...args],
    namesOnly: [
      subcommand,
      '--name-only',
      '--no-renames',
      '-z',
      ...(subcommand === 'diff' ? [] : ['--format=']),
      ...kept,
    ],
  }
}
