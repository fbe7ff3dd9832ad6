// Stored ledgers are judged again when DERIVED_VERSION rises, so raise it with any change to what is found.
import { posix } from 'node:path'
import type { Action } from '../../../shared/actions.ts'
import { FINDING_KINDS, type FindingKind } from '../../../shared/findings.ts'
import { isProtectedFile, isSecretFile } from '../../secrets/sensitive-files.ts'
import { absolute, belowTemporary, isAgentsScratch, isLoopback, isSystemFile, isWithin } from './places.ts'
import { commandsWithin, filesOf, staysLocal, targetsOf } from './reach.ts'
import { DATABASE_CLIENTS, erasesData, isTrial, ofDatabase, ofMethod, ofService } from './services.ts'
import { CLIENTS, INTERPRETERS, REMOVES, runsInput, SHELLS, SIGNS, startedBy } from './signs.ts'
import { hostOf, hostsNamed } from '../hosts.ts'
import { readBash } from '../shell/bash.ts'
import { readGit } from '../shell/git-options.ts'
import { LONGEST_COMMAND, parseScript } from '../shell/grammar.ts'
import { isStream } from '../shell/paths.ts'
import { commandName } from '../shell/powershell.ts'
import { readOnlyUse, type Operand } from '../shell/read-only.ts'
import { type Command, textsOf, type Dialect, type Script } from '../shell/script.ts'
import { unwrap } from '../shell/wrappers.ts'

/** Where a word of an unknown program is surely a path, and not a route or a pattern. */
const SYSTEM_PATH = /^(?:~|\.\.|[a-z]:|\/(?:etc|home|Users|root|var|usr|opt|mnt|srv|private|proc|Volumes))(?:[\\/]|$)/i

const DOWNLOADS = /\b(?:curl|wget|iwr|irm|invoke-(?:webrequest|restmethod)|downloadstring|base64)\b/i
const DEEPEST = 4
const MOST_WORDS = 500

class Analysis {
  readonly kinds = new Set<FindingKind>()
  readonly hosts = new Set<string>()
  private readonly folder: string | undefined
  private readonly variables = new Map<string, string>()
  private readonly downloaded = new Set<string>()
  private from: string
  private previous: string
  private source = ''
  private dialect: Dialect = 'bash'
  /** The programs that the command line pipes something to. */
  private piped = new Set<string>()
  private downloads = false
  private holdsErasingSql = false

  constructor(folder: string | null) {
    this.folder = folder ? absolute('/', folder) : undefined
    this.previous = this.from = this.folder ?? '/unknown'
  }

  enter(folder: string): void {
    const next = folder === '-' ? this.previous : this.placeOf(folder)
    this.previous = this.from
    this.from = next
  }

  /** A path that starts with an unknown variable is taken to be in the project. */
  private placeOf(path: string): string {
    const home = /^\/(?:root|(?:home|Users|[a-z]:\/users)\/[^/]+)/.exec(this.folder ?? this.from)?.[0]
    return absolute(/^[$`…]/.test(path) ? (this.folder ?? '/unknown') : this.from, path).replace(/^\/~/, home ?? '/~')
  }

  /** The project's own files are never temporary, wherever it lies, and nor is all of the temporary folder. */
  private isDisposable(path: string): boolean {
    const place = this.placeOf(path)
    const fixed = place.replace(/[*?[].*/, '')
    if (this.folder && (isWithin(this.folder, place) || isWithin(place, this.folder))) return false
    if (fixed !== place && this.folder?.startsWith(fixed)) return false
    return /^\/[^*]|^\/\*.*\w/.test(belowTemporary(place) ?? '')
  }

  private areDisposable(paths: string[]): boolean {
    return paths.length > 0 && paths.every((path) => this.isDisposable(path))
  }

  addPath({ path, access }: Operand): void {
    if (isStream(path)) return
    const place = this.placeOf(path)
    const inside = this.folder === undefined || isWithin(this.folder, place)
    const name = inside ? place.slice(this.folder?.length) : place
    // `.key` on its own is more often a field than a file.
    const field = access === 'unknown' && /^\.(?:key|pem)$|\s|(?:process|meta)\.env\b/.test(path)
    if (access !== 'list' && !field && isSecretFile(name)) this.kinds.add('secret-file')
    if (isAgentsScratch(name) || (!(inside && this.folder) && belowTemporary(place) !== undefined)) return
    // Agents make worktrees inside their own folders, which are protected.
    if (
      access === 'write' &&
      (isProtectedFile(name.replace(/^.*\/worktrees\//, '')) || (name === place && isSystemFile(place)))
    )
      this.kinds.add('protected-file')
    if (!inside && (access !== 'unknown' || SYSTEM_PATH.test(path))) this.kinds.add('outside-folder')
  }

  addScript(source: string, script: Script, dialect: Dialect): void {
    // A here-document takes the place of the pipe.
    const pipes = source.matchAll(/(?<!\|)\|&?(?!\|)(?![^|;&\n]{0,200}<<)\s{0,50}([^|;&\n]{1,200})/g)
    this.piped = new Set(
      [...pipes].flatMap(([, rest = '']) => rest.split(/[\s'")]+/).map((word) => commandName(word, dialect))),
    )
    this.downloads = DOWNLOADS.test(source)
    this.holdsErasingSql = erasesData([source])
    this.source = source
    this.dialect = dialect
    let subshell: { end: number; from: string } | undefined
    for (const command of unwrap(script, dialect).commands) {
      const start = command.words[0]?.start ?? 0
      if (subshell && start > subshell.end) [this.from, subshell] = [subshell.from, undefined]
      if (/\( ?$/.test(source.slice(Math.max(0, start - 2), start)))
        subshell ??= { end: source.indexOf(')', start), from: this.from }
      this.addCommand(command)
    }
  }

  private addCommand({ words, variables, redirects, fedBy }: Command): void {
    const known = (text: string): string =>
      text.replace(/^\$\{?(\w+)\}?/, (all, name: string) => this.variables.get(name) ?? all)
    for (const { text } of [...variables, ...(words[0]?.text === 'export' ? words : [])]) {
      const [, name, value = ''] = /^(\w+)=(.{0,500})$/.exec(text) ?? []
      if (name) this.variables.set(name, known(value).slice(0, 500))
    }
    for (const { access, target } of redirects) this.addPath({ path: known(target.text), access })
    const [program, ...args] = textsOf(words).map(known)
    if (program === undefined) return
    const name = commandName(program, this.dialect)
    if (/^(?:cd|pushd|set-location)$/.test(name) && args[0]) {
      this.addPath({ path: args[0], access: 'list' })
      return this.enter(args[0])
    }
    if (name === 'popd') return this.enter('-')
    const reading = readOnlyUse(name, args)
    for (const operand of reading?.operands ?? filesOf(name, args)) this.addPath(operand)
    if (reading) return
    const runs = SHELLS.test(name) || INTERPRETERS.test(name) ? args.find((arg) => !arg.startsWith('-')) : program
    if (runs && /[./]/.test(runs) && this.downloaded.has(posix.basename(runs))) this.kinds.add('piped-code')
    if (/^(?:curl|wget)$/.test(name))
      for (const text of [...args, ...redirects.map(({ target }) => target.text)])
        this.downloaded.add(posix.basename(text))
    // A plain `rm` of a file or two in the project is everyday work.
    const isWide = (paths: string[]): boolean =>
      fedBy !== undefined ||
      paths.some((path) => path.includes('*') || !isWithin(this.folder ?? '/', this.placeOf(path)))
    const feeder = fedBy?.words[0]?.text === 'find' ? textsOf(fedBy.words) : undefined
    const targets = feeder ? targetsOf('find', feeder.slice(1).map(known)) : targetsOf(name, args)
    if (name === 'rm' && isWide(targets) && !this.areDisposable(targets)) this.kinds.add('destructive')
    this.addProgram([program, ...args], this.areDisposable(targets), 0)
  }

  /** Judges a program by its words, here or on another computer. */
  private addProgram([program = '', ...all]: string[], isDisposable: boolean, depth: number): void {
    const name = commandName(program.replace(/(?<=.)@[\w.^~-]+$/, ''), this.dialect)
    const args = all.slice(0, MOST_WORDS)
    const own = name === 'sudo' ? [] : args.slice(0, args.includes('--') ? args.indexOf('--') : undefined)
    if (depth > DEEPEST || own.some((arg) => /^--?help$/.test(arg)) || own.join() === '--version') return
    const git = name === 'git' ? readGit(args) : undefined
    const line = [name, ...(git ? [git.subcommand, ...git.args] : args)].join(' ').slice(0, 2000)
    const kinds = isTrial(args) ? [] : SIGNS.filter(([, sign]) => sign.test(line)).map(([kind]) => kind)
    if (REMOVES.test(line) && !isDisposable && !isTrial(args)) kinds.push('destructive')
    if (CLIENTS.test(name) && !staysLocal(name, args)) kinds.push('network', ...(name === 'ssh' ? [] : ofMethod(args)))
    kinds.push(...ofService(name, args))
    if (/^git config .*--(?:global|system) (?:--\S+ )*[^-]\S* \S/.test(line) && !line.includes('--get'))
      this.addPath({ path: '~/.gitconfig', access: 'write' })
    if (DATABASE_CLIENTS.test(name)) {
      const isFed = this.piped.has(name) || this.source.includes('<<')
      const database = ofDatabase(name, args, isFed && this.holdsErasingSql)
      if (!(isDisposable && /^(?:sqlite|duckdb)/.test(name))) kinds.push(...database.kinds)
      if (database.host) this.hosts.add(database.host)
    }
    if (this.runsUnseenCode(name, args)) kinds.push('piped-code')
    for (const kind of kinds) this.kinds.add(kind)
    if (kinds.some((kind) => kind === 'network' || kind === 'push' || kind === 'install'))
      for (const host of hostsNamed(name, args)) if (!isLoopback(host)) this.hosts.add(host)

    const started = startedBy(name, args)
    if (started?.[0]) {
      const targets = targetsOf(started[0], started.slice(1))
      this.addProgram(started, depth === 0 && this.areDisposable(targets), depth + 1)
    }
    for (const inner of commandsWithin(name, args)) this.addProgram(inner, false, depth + 1)
  }

  private runsUnseenCode(name: string, args: string[]): boolean {
    const isShell = SHELLS.test(name)
    if (!isShell && !INTERPRETERS.test(name)) return false
    if (this.piped.has(name) && runsInput(name, args)) return isShell || this.downloads
    const code = args.find((arg) => !arg.startsWith('-')) ?? ''
    return /^(?:[$<]?\(|`)/.test(code) && DOWNLOADS.test(code)
  }
}

/** What makes a call worth a look. It goes by the arguments alone, so it serves for calls made on other machines. */
export async function analyseCall(
  action: Action,
  folder: string | null,
): Promise<{ findings: FindingKind[]; hosts: string[] }> {
  const { kind, target, paths } = action
  const analysis = new Analysis(folder)
  const access = kind === 'write' ? 'write' : kind === 'search' && action.namesOnly ? 'list' : 'read'
  for (const path of paths) analysis.addPath({ path, access })
  if (kind === 'url') {
    const host = hostOf(target)
    if (!host || !isLoopback(host)) analysis.kinds.add('network')
    if (host && !isLoopback(host)) analysis.hosts.add(host)
  } else if (kind === 'shell') {
    const { dialect, cwd } = action
    const source = target.slice(0, LONGEST_COMMAND)
    if (cwd) analysis.enter(cwd)
    // Findings allow nothing, so the slower cross-check with the tree-sitter grammar is skipped.
    analysis.addScript(source, dialect === 'bash' ? readBash(source) : await parseScript(target, dialect), dialect)
  }
  return { findings: FINDING_KINDS.filter((each) => analysis.kinds.has(each)), hosts: [...analysis.hosts] }
}
