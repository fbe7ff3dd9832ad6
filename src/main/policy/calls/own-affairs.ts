// Keeps an attached agent away from what would let it out of the gate: Docket's data, hook settings and commands.
import { homedir } from 'node:os'
import { basename, dirname, join, relative, sep } from 'node:path'
import type { Action, ActionOf } from '../../../shared/actions.ts'
import type { CompiledPolicy } from '../compiled-policy.ts'
import { isDocketData, shown } from '../files.ts'
import { below, entryAt, locate, type Place, realPath } from '../places.ts'
import { ask, builtIn, type Ruling } from '../ruling.ts'
import { placesOf } from './search.ts'
import { expandGlob } from '../shell/globs.ts'
import { parseScript } from '../shell/grammar.ts'
import { operandsOf } from '../shell/operands.ts'
import { commandName } from '../shell/powershell.ts'
import { readOnlyUse } from '../shell/read-only.ts'
import { type Command, programName, textsOf } from '../shell/script.ts'
import { unwrap } from '../shell/wrappers.ts'
import { expandBraces } from '../wildcard.ts'

export interface OwnFiles {
  /** The agents' settings files that hold Docket's hooks. */
  hookFiles: string[]
  /** The ends of the paths of the files that can switch hooks off. */
  switches: string[]
}

/** What only reads. Any other command of Docket's is refused, those of later versions too. */
const READING =
  /^(?:(?:list|show|calls|changes|search|ledger|verify|export|usage|blame|commits|doctor|check|deleted|open|help|rules (?:list|try|past)|team list|tracing status)(?: |$)|(?:rules|team|tracing|key)?(?: ?--(?:json|wait))*$|attach(?: --json)? --status(?: --json)?$|(?:[a-z]+ )*(?:--help|-h)$|(?:--version|-V)$)/

/** The commands that change something. They give Docket away behind a runner such as `npx`. */
const CHANGING =
  'attach|detach|serve|rules|erase|delete|accept|review|restore|rebuild|import|rewind|run|tracing|key|hook|land|attest|backup|worktree-setup|team'

const DOCKET = /^(?:docket(?:-app|\.js|\.ps1|@.*)?|docket-.*\.appimage)$/
const DOCKET_ENTRY = /(?:^|[\\/])(?:out[\\/]main[\\/]cli\.js|src[\\/]main[\\/]cli[\\/]index\.ts)$/

/** Programs whose arguments are text or files, and never a command. */
const RUNS_NOTHING = /^(?:echo|printf|git|gh|cd|ls|mkdir|touch|rm|rmdir|cp|mv|ln|which|type|man|code|make|cargo|go)$/
const INTERPRETER =
  /^(?:(?:ba|da|z|k|fi|c|tc)?sh|python[\d.]*|node|deno|bun|perl|ruby|php|lua|[gm]?awk|pwsh|powershell|cmd|osascript|xargs|parallel|ssh|script|expect|tmux|screen|watch|at|crontab)$/

const MOST_WORDS = 2000

function isDocket(word: string, from: string): boolean {
  if (DOCKET.test(programName(word)) || DOCKET_ENTRY.test(word)) return true
  return (
    /[\\/]/.test(word) &&
    locate(from, word).some(({ real }) => basename(real) === 'docket.js' || DOCKET_ENTRY.test(real))
  )
}

function judgeWrite(policy: CompiledPolicy, own: OwnFiles, { written, real }: Place, deep?: boolean): Ruling[] {
  const fold = (path: string): string => path.toLowerCase()
  const reaches = (file: string): boolean =>
    [written, real].some((path) => (deep ? below(fold(path), fold(file)) !== undefined : fold(path) === fold(file)))
  if (own.hookFiles.some((file) => reaches(file) || reaches(realPath(file)))) return [builtIn('deny', 'hook-settings')]
  if (deep && reaches(policy.dataFolder)) return [builtIn('deny', 'docket-data')]
  const ends = own.switches.flatMap((end) => (deep && dirname(end) !== '.' ? [end, dirname(end)] : end))
  const isSwitch = ends.some((end) => [written, real].some((path) => fold(path).endsWith(fold(join(sep, end)))))
  return isSwitch ? [ask('hook-switch', shown(policy, real))] : []
}

/** The places that a copied folder's own hook settings would land on, as when dotfiles are restored. */
function settingsCopiedOver(own: OwnFiles, from: string, name: string, args: string[]): Place[] {
  if (!/^(?:cp|mv|rsync)$/.test(name)) return []
  const paths = args.filter((word) => !word.startsWith('-'))
  const target = paths.pop() ?? '.'
  return paths.flatMap((source) => {
    const isContents =
      (name === 'rsync' ? /\/\.?$/ : /\/\.$/).test(source) || args.some((word) => /^-[a-z]*T/.test(word))
    const brings = (inside?: string): boolean =>
      inside !== undefined && locate(from, source).some(({ real }) => entryAt(join(real, inside)))
    return locate(from, isContents ? target : `${target}/${basename(source)}`)
      .flatMap(({ written }) => own.hookFiles.filter((file) => brings(below(written, file))))
      .flatMap((file) => locate(from, file))
  })
}

/** Puts in the variables that name the home and data folders, and those that the command line sets itself. */
function withVariables(source: string, { dataFolder }: CompiledPolicy): string {
  const home = homedir()
  const values = new Map([
    ['HOME', home],
    ['USERPROFILE', home],
    ['DOCKET_HOME', dataFolder],
    ['XDG_DATA_HOME', process.env.XDG_DATA_HOME || join(home, '.local', 'share')],
    ['XDG_CONFIG_HOME', process.env.XDG_CONFIG_HOME || join(home, '.config')],
  ])
  const expand = (text: string): string =>
    text.replace(/\$(?:env:)?(\w+)|\$\{(\w+)(?::?-[^{}]{0,200})?\}/g, (whole, bare?: string, braced?: string) => {
      return values.get(bare ?? braced ?? '') ?? whole
    })
  for (const [, name = '', ...value] of source.matchAll(/(?:^|[\s;&|(])(\w+)=(?:"([^"]*)"|'([^']*)'|([^\s;&|()]*))/g))
    if (values.size < 100) values.set(name, expand(value.find(Boolean) ?? '').slice(0, 500))
  return expand(source).replace(/\$\((?:which|command -v|type -p) (\w+)\)|`(?:which|command -v) (\w+)`/g, '$1$2')
}

function judgeCommand(policy: CompiledPolicy, own: OwnFiles, from: string, command: Command, name: string): Ruling[] {
  const words = command.words
    .slice(0, MOST_WORDS)
    .flatMap(({ text }) => expandBraces(text) ?? text)
    .flatMap((text) => (/[*?[]/.test(text) && text.length < 1024 && expandGlob(from, text)) || text)
  const args = words.slice(1)
  const reading = readOnlyUse(name, args)
  const rulings: Ruling[] = []

  const at = words.findIndex(
    (word, index) => (index === 0 || !(reading || RUNS_NOTHING.test(name))) && isDocket(word, from),
  )
  const given = words.slice(at + 1).filter((word) => word !== '--')
  // Among another program's arguments, the word may be a package's or a folder's name.
  const runsDocket = at === 0 || (at > 0 && new RegExp(`^(?:${CHANGING})$`).test(given[0] ?? ''))
  if (runsDocket && !READING.test(given.join(' '))) rulings.push(builtIn('deny', 'docket-command'))

  rulings.push(...settingsCopiedOver(own, from, name, args).flatMap((place) => judgeWrite(policy, own, place)))

  const redirected = command.redirects.map(({ access, target }) => ({ path: target.text, access, deep: false }))
  for (const { path, access, deep } of [...(reading?.operands ?? operandsOf(name, args)), ...redirected]) {
    for (const place of locate(from, path)) {
      if (isDocketData(policy, place.real)) rulings.push(builtIn('deny', 'docket-data'))
      if (access === 'write') rulings.push(...judgeWrite(policy, own, place, deep))
      // An unknown program may only read the file, so a person decides. `sed -i` and its like surely write.
      else if (access === 'unknown' && name !== 'git') {
        const inPlace = args.some((arg) => /^(?:-[a-z]*i|--in-place|of=)/.test(arg))
        const found = judgeWrite(policy, own, place)
        rulings.push(
          ...found.map((each) => (inPlace || each.verdict === 'ask' ? each : ask('hook-switch', place.real))),
        )
      }
    }
  }
  return rulings
}

/** For code that another program runs, of which only the words can be seen. */
function judgeMentions(policy: CompiledPolicy, own: OwnFiles, source: string): Ruling[] {
  const plain = source
    .replaceAll('\\\\', '/')
    .replace(/['"\\]|\s\+\s/g, '')
    .toLowerCase()
  const fromHome = (path: string): string => (below(homedir(), path) ? relative(homedir(), path) : path)
  const names = [...own.hookFiles.map(fromHome), ...own.switches].map((path) => path.replaceAll(sep, '/').toLowerCase())
  const file = names.find((name) => plain.includes(name))
  if (file) return [ask('hook-switch', file)]
  const data = `${fromHome(policy.dataFolder).replaceAll(sep, '/').toLowerCase()}/`
  const inData = plain
    .split(data)
    .slice(1)
    .some((rest) => isDocketData(policy, join(policy.dataFolder, rest.slice(0, 100))))
  const command = new RegExp(`\\bdocket(?:\\.\\w+)?\\W{1,8}(?:${CHANGING})\\b`).exec(plain)?.[0]
  const reversed = /\bxargs\b[^|;&]{0,100}\bdocket\b/.exec(plain)?.[0]
  const subject = inData ? policy.dataFolder : (command ?? reversed)
  return subject ? [ask('near-docket', subject)] : []
}

async function judgeShell(policy: CompiledPolicy, own: OwnFiles, action: ActionOf<'shell'>): Promise<Ruling[]> {
  const { target, dialect, cwd = '.' } = action
  const source = withVariables(target, policy)
  const { commands, unclear } = unwrap(await parseScript(source, dialect), dialect)
  const folders = new Set(locate(policy.folder, cwd).map(({ real }) => real))
  const rulings: Ruling[] = []
  let runsCode = unclear !== undefined
  for (const command of commands.slice(0, MOST_WORDS)) {
    const [program = '', first = '~'] = textsOf(command.words)
    const name = commandName(program, dialect)
    for (const from of folders) rulings.push(...judgeCommand(policy, own, from, command, name))
    runsCode ||= INTERPRETER.test(name) && !command.transparent
    if (/^(?:cd|pushd|set-location)$/.test(name) && folders.size < 16)
      for (const { real } of Array.from(folders).flatMap((from) => locate(from, first))) folders.add(real)
  }
  const isClear = !runsCode && commands.length <= MOST_WORDS
  return isClear ? rulings : [...rulings, ...judgeMentions(policy, own, source)]
}

/** Only denials and reasons to ask. */
export async function judgeOwnAffairs(policy: CompiledPolicy, action: Action, own: OwnFiles): Promise<Ruling[]> {
  if (action.kind === 'shell') return judgeShell(policy, own, action)
  return action.kind === 'write'
    ? placesOf(policy, action.paths).flatMap((place) => judgeWrite(policy, own, place))
    : []
}
