import type { ActionOf } from '../../../shared/actions.ts'
import { judgePlace } from '../files.ts'
import type { CompiledPolicy } from '../compiled-policy.ts'
import { isUnknownShare, locate, realPath } from '../places.ts'
import { ask, asksAbout, builtIn, inDoubt, type Ruling, type Rulings } from '../ruling.ts'
import { judgeCommand, onlyReads, OWN_BRANCH, type Line } from './command.ts'
import { fedBySubstitution, fedFiles, unfed } from './fed-files.ts'
import { parseScript } from './grammar.ts'
import { fillersOf, mayTakeLoopInput, unroll } from './loops.ts'
import { limitsProgram } from './match.ts'
import { judgeOperand } from './paths.ts'
import { commandName } from './powershell.ts'
import type { Command, Dialect, Redirect } from './script.ts'
import { unwrap } from './wrappers.ts'

const MOST_COMMANDS = 500
const MOST_WORDS = 5000
const MOST_FOLDERS = 16
/** How many rounds of loops are judged in one line. A Git command counts for many, since judging it runs Git. */
const MOST_ROUNDS = 5000
const GIT_ROUNDS = 200
const ELSEWHERE = /^(?:[\\/~]|\.\.|[a-z]:)/i

function judgeRedirect(policy: CompiledPolicy, from: string, { access, target }: Redirect): Ruling[] {
  if (target.expands)
    return [
      ask('unclear-argument', target.text),
      ...(access === 'write' && policy.mode === 'read-only' ? [builtIn('deny', 'mode-read-only')] : []),
    ]
  // Not `/dev/stdout` and the like: they reopen a file, and can write to one that was opened for reading.
  if (target.text === '/dev/null') return []
  // Bash opens a connection for these.
  if (/^\/dev\/(?:tcp|udp)\//.test(target.text)) return [ask('url', target.text)]
  return locate(from, target.text).flatMap((place) => judgePlace(policy, place, access))
}

async function judgeRound(policy: CompiledPolicy, from: string, round: Command, line: Line): Promise<Ruling[]> {
  const own = round.words.length + round.variables.length > 0 ? await judgeCommand(policy, from, round, line) : []
  return [...own, ...round.redirects.flatMap((redirect) => judgeRedirect(policy, from, redirect))]
}

/** The folders that the shell may be in after a command. Undefined when that cannot be told. */
function foldersAfter(from: string, { words, leads }: Command, dialect: Dialect): string[] | undefined {
  const [program, target, ...more] = words
  const moves =
    dialect === 'bash'
      ? program?.text === 'cd'
      : /^(?:set-location|cd[.\\~].*|[a-z]:)$/.test(commandName(program?.text ?? '', dialect))
  if (!moves) return [from]
  if (!target || target.expands || /^[-+]/.test(target.text) || more.length > 0) return undefined
  const reached = locate(from, target.text).flatMap(({ written, real }) => [written, real])
  return leads ? reached : [from, ...reached]
}

/** The reasons to ask that the sandbox makes needless. A reason stays if the unclear part could match a deny or ask rule. */
function leftToSandbox({ limiting }: CompiledPolicy, commands: Command[], dialect: Dialect): string[] {
  // The sandbox hides the project's files that a rule closes, but cannot guard a file that is yet to be made.
  const unguarded = limiting.some(
    (rule) => rule.kind === 'write' || (rule.kind === 'read' && rule.globs.some((glob) => ELSEWHERE.test(glob))),
  )
  if (unguarded) return ['outside-folder']
  if (!limiting.some(({ kind }) => kind === 'shell')) return ['outside-folder', 'unclear-argument', 'unclear-command']
  const named = commands.some(({ words }) => limitsProgram(limiting, words[0]?.text ?? '', dialect))
  return named ? ['outside-folder'] : ['outside-folder', 'unclear-argument']
}

/** Loops, substitutions and fed file names are followed only in a line of such commands, where nothing can change what they stand for. */
const changesNothing = (command: Command): boolean =>
  onlyReads(command) &&
  command.variables.length === 0 &&
  !(command.repeats && command.words[0]?.text === 'cd') &&
  !mayTakeLoopInput(command)

/** Judges a line's commands in turn. A command is asked for what it prints only while all before it are allowed. */
class LineJudge {
  readonly rulings: Ruling[] = []
  readonly #policy: CompiledPolicy
  readonly #line: Line
  readonly #isFollowed: boolean
  #isAllowedSoFar = true
  #roundsLeft = MOST_ROUNDS

  constructor(policy: CompiledPolicy, line: Line, isFollowed: boolean) {
    this.#policy = policy
    this.#line = line
    this.#isFollowed = isFollowed
  }

  add(rulings: Ruling[]): void {
    for (const ruling of rulings) {
      this.rulings.push(ruling)
      this.#isAllowedSoFar &&= ruling.verdict === 'allow'
    }
  }

  /** Returns the folders that the shell may be in afterwards, if that can be told. */
  async addCommand(from: string, command: Command): Promise<string[] | undefined> {
    const [policy, line] = [this.#policy, this.#line]
    const rounds = await this.#roundsOf(from, command)
    const areSure = this.#isFollowed && rounds.length > 0 && rounds.every(changesNothing)
    for (const round of areSure ? rounds : [command]) this.add(await judgeRound(policy, from, round, line))
    // The loop's body may change the values. They are still the likeliest, so what they would reach is asked about.
    for (const round of areSure ? [] : rounds) {
      const likely = (await judgeRound(policy, from, round, { ...line, edits: new Map(), leftOut: [] })).map(inDoubt)
      this.add(likely.filter((ruling) => asksAbout(ruling, 'secret-file', 'ask-rule', 'near-rule')))
    }
    return foldersAfter(from, (areSure && rounds[0]) || command, line.dialect)
  }

  async addFedFiles(from: string, command: Command): Promise<void> {
    const files = this.#isAllowedSoFar ? await fedFiles(this.#policy, from, command) : undefined
    if (!files) this.add([ask('unclear-argument', command.fedBy?.words[0]?.text ?? '')])
    for (const file of files ?? []) this.add(await judgeOperand(this.#policy, from, file, { spelled: [] }))
  }

  async #roundsOf(from: string, command: Command): Promise<Command[]> {
    if (fillersOf(command).size === 0) return []
    const cost = command.words[0]?.text === 'git' ? GIT_ROUNDS : 1
    const canList = this.#isFollowed && this.#isAllowedSoFar && !this.#policy.skipFileSystem && !isUnknownShare(from)
    const rounds = (await unroll(from, command, this.#roundsLeft / cost, canList)) ?? []
    this.#roundsLeft -= rounds.length * cost
    return rounds
  }
}

/** Access to the branch goes to a whole line, so it is given only to one whose every other command is known to just read. */
function settleOwnBranch(rulings: Ruling[], commands: Command[]): Ruling[] {
  const isBy = (ruling: Ruling, rule: string): boolean => ruling.verdict === 'allow' && ruling.rule === rule
  if (!rulings.some((ruling) => isBy(ruling, OWN_BRANCH))) return rulings
  const isAlone =
    rulings.every(({ verdict }) => verdict === 'allow') &&
    commands.every((command) => command.words[0]?.text === 'git' || onlyReads({ ...command, redirects: [] }))
  const [kept, dropped] = isAlone ? [OWN_BRANCH, 'mode-autonomous'] : ['mode-autonomous', OWN_BRANCH]
  return rulings.map((ruling) => (isBy(ruling, dropped) ? builtIn('allow', kept) : ruling))
}

export async function judgeShell(
  policy: CompiledPolicy,
  { target: source, dialect, cwd }: ActionOf<'shell'>,
): Promise<Rulings> {
  const script = unwrap(await parseScript(source, dialect), dialect)
  const written = script.commands
    .filter(({ words }) => words.length <= MOST_WORDS)
    .slice(0, MOST_COMMANDS)
    .map(fedBySubstitution)
  let unclear = written.length < script.commands.length ? source : script.unclear
  const plain = written.map((command) => unfed(command, written))
  const isFollowed = unclear === undefined && dialect === 'bash' && plain.every(changesNothing)
  if (!isFollowed) unclear ??= script.loop
  const commands = isFollowed ? plain : written
  const line: Line = { dialect, commands, inOneFolder: true, edits: new Map(), leftOut: [] }
  const { edits, leftOut } = line
  const judge = new LineJudge(policy, line, isFollowed)
  const starts =
    cwd === undefined ? [{ written: policy.givenFolder, real: policy.folder }] : locate(policy.givenFolder, cwd)
  // Starting in another folder is judged like a `cd` into it.
  if (cwd !== undefined) judge.add(starts.flatMap((place) => judgePlace(policy, place, 'list')))
  const visited = new Set(starts.flatMap((place) => [place.real, place.written]))
  let folders = [...visited]
  for (const [index, command] of commands.entries()) {
    // Any `cd` so far may have failed, or been skipped.
    if (command.startsChain) folders = [...visited].slice(0, MOST_FOLDERS)
    line.inOneFolder = new Set(folders.map(realPath)).size === 1
    const next = new Set<string>()
    for (const from of folders) {
      const reached = await judge.addCommand(from, command)
      if (isFollowed && command.fedBy) await judge.addFedFiles(from, written[index] ?? command)
      if (!reached) unclear ??= 'cd'
      for (const folder of reached ?? [from]) next.add(folder)
    }
    for (const folder of next) visited.add(folder)
    if (visited.size > MOST_FOLDERS) unclear ??= 'cd'
    folders = [...next].slice(0, MOST_FOLDERS)
  }
  if (unclear !== undefined)
    judge.rulings.unshift(
      policy.mode === 'read-only' ? builtIn('deny', 'mode-read-only') : ask('unclear-command', unclear),
    )

  const left = policy.mode === 'autonomous' ? leftToSandbox(policy, commands, dialect) : []
  const rulings = settleOwnBranch(judge.rulings, commands).map((ruling) =>
    asksAbout(ruling, ...left) ? builtIn('allow', 'mode-autonomous') : ruling,
  )
  if (edits.size === 0) return { rulings }
  // A line that is not understood cannot be rewritten, so its searches would reach the closed files.
  if (unclear !== undefined) {
    const isOpen = rulings.some((ruling) => asksAbout(ruling, 'unclear-command'))
    return { rulings: isOpen ? [...rulings, ask('may-show-secret', [...new Set(leftOut)].join(', '))] : rulings }
  }
  const command = [...edits.values()]
    .sort((one, other) => other.start - one.start)
    .reduce((whole, { start, end, text }) => whole.slice(0, start) + text + whole.slice(end), source)
  return { rulings, leftOut, narrowed: { command } }
}
