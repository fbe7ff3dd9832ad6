import type { CompiledRule } from '../compiled-policy.ts'
import { STAR } from '../rule.ts'
import { ask, byRule, inDoubt, type Ruling } from '../ruling.ts'
import { matchSequence } from '../wildcard.ts'
import { commandRun, FAR_RUNNER, impliedWords, usualProgram, usualSpelling } from './aliases.ts'
import { readGit, type GitCall } from './git-options.ts'
import { isOption } from './options.ts'
import { commandName } from './powershell.ts'
import { textsOf, type Command, type Dialect, type Word } from './script.ts'

export type ShellRule = Extract<CompiledRule, { kind: 'shell' }>

const fitsWord = (pattern: string, word: string): boolean =>
  pattern === word || matchSequence(pattern, word, STAR, (step, character) => step === character)

const fitsWords = (pattern: string[], words: string[]): boolean => matchSequence(pattern, words, STAR, fitsWord)

const shellRules = (rules: CompiledRule[]): ShellRule[] => rules.filter((rule) => rule.kind === 'shell')

export const isExact = (rule: ShellRule): boolean => !rule.words.some((word) => word.includes(STAR))

/** An allow rule must match the command as it is written: the program's folder and each variable count. */
export function allowingRule(rules: CompiledRule[], command: Command, dialect: Dialect): ShellRule | undefined {
  const spell = (word: string): string => (dialect === 'bash' ? word : word.toLowerCase())
  const [variables, words] = [textsOf(command.variables), textsOf(command.words).map(spell)]
  const matching = shellRules(rules).filter((rule) => {
    const [program = ''] = rule.words
    if (program === STAR && rule.words.length === 1 && rule.variables.length === 0) return true
    if (program !== STAR && /[\\/]/.test(words[0] ?? '') !== /[\\/]/.test(program)) return false
    const sameVariables = rule.variables.length === variables.length && fitsWords(rule.variables, variables)
    return sameVariables && fitsWords(rule.words.map(spell), words)
  })
  return matching.find(isExact) ?? matching[0]
}

/** `-rf` as `-r` and `-f`, and `--force=x` as `--force`. */
const pieces = (word: string): string[] =>
  /^-[a-z]{2,}$/i.test(word)
    ? Array.from(word.slice(1), (letter) => `-${letter}`)
    : [word.replace(/^(--[^=]+)=[^]*/, '$1')]

/** Whether the arguments have all the rule's words, in any order or shortened. */
function resembles(program: string, pattern: string[], args: string[]): boolean {
  const implied = args.flatMap((word) => impliedWords(program, word))
  const present = [...args.flatMap(pieces), ...implied].map((piece) => piece.toLowerCase())
  const spelled = (wanted: string, piece: string): boolean =>
    fitsWord(wanted, piece) ||
    (/^--./.test(piece) && (wanted.startsWith(piece) || piece.startsWith(`${wanted}-`))) ||
    (program === 'npm' &&
      piece.length > 1 &&
      piece === args.find((word) => !word.startsWith('-')) &&
      wanted.startsWith(piece)) ||
    (/^-\w$/.test(wanted) && piece.startsWith(`-${wanted}`)) ||
    (/^-\w$/.test(piece) && wanted.startsWith(`-${piece}`))
  return pattern
    .filter((word) => word !== STAR)
    .flatMap(pieces)
    .every((wanted) => present.some((piece) => spelled(wanted.toLowerCase(), piece)))
}

/** `git stash push` is no `git push`. A few subcommands do run others. */
const isOtherSubcommand = ({ subcommand, plain }: GitCall, wanted = ''): boolean =>
  plain &&
  /^\w/.test(wanted) &&
  !/^(?:subtree|submodule|bisect|lfs|for-each-repo)$/.test(subcommand) &&
  !fitsWord(wanted.toLowerCase(), subcommand.toLowerCase())

const DEEPEST = 4

/** A command under its usual name, and then each command that it runs in turn: `npx pnpm prisma` is three. */
function layersOf([program = '', ...args]: string[], dialect: Dialect, loosely: boolean, depth = 0): string[][] {
  const words = usualProgram(commandName(program, dialect), args)
  const inner = depth < DEEPEST ? commandRun(words, loosely) : undefined
  return [words, ...(inner ? layersOf(inner, dialect, loosely, depth + 1) : [])]
}

/** A rule for `npx prisma *` also covers `prisma`, but `npx *` does not cover every program. */
const ruleLayers = ({ words }: ShellRule, dialect: Dialect): string[][] =>
  layersOf(words, dialect, false).filter(([program], depth) => depth === 0 || !program?.includes(STAR))

/** A rule for `python` covers `python3.12`, but one for `python3.8` covers no other version. */
const fitsProgram = (wanted: string, name: string): boolean =>
  fitsWord(wanted, name) ||
  fitsWord(wanted, name.replace(/(?<=^(?:python|pip|pypy|ruby|php|perl|lua|node|gcc|clang))-?[\d.]+$/, ''))

/** Whether some arguments could bring this program under one of the rules. */
export function limitsProgram(rules: CompiledRule[], program: string, dialect: Dialect): boolean {
  const [name = ''] = usualProgram(commandName(program, dialect), [])
  const runsOthers = commandRun([name, 'any'], true) !== undefined
  return shellRules(rules).some(
    (rule) => runsOthers || ruleLayers(rule, dialect).some(([wanted = '']) => fitsProgram(wanted, name)),
  )
}

function compare([wanted = '', ...rest]: string[], [name = '', ...args]: string[]): 'same' | 'near' | undefined {
  if (!fitsProgram(wanted, name)) return undefined
  const git = name === 'git' ? readGit(args) : undefined
  const usual = usualSpelling(name, rest)
  const spellings = git ? [args, [git.subcommand, ...git.args]] : [args]
  if (spellings.some((words) => fitsWords(rest, words) || fitsWords(usual, usualSpelling(name, words)))) return 'same'
  if (git && isOtherSubcommand(git, rest[0])) return undefined
  return resembles(name, usual, args) ? 'near' : undefined
}

function limitsOnLayers(rules: CompiledRule[], words: string[], dialect: Dialect): Ruling[] {
  const [program = '', ...args] = words
  const layers = [[commandName(program, dialect), ...args], ...layersOf(words, dialect, true)]
  return shellRules(rules).flatMap((rule) => {
    if (rule.words[0] === STAR) return fitsWords(rule.words, words) ? byRule(rule) : []
    const found = ruleLayers(rule, dialect).flatMap((wanted) => layers.map((layer) => compare(wanted, layer)))
    return found.includes('same') ? byRule(rule) : found.includes('near') ? ask('near-rule', rule.pattern) : []
  })
}

const MOST_STARTS = 200

/** For words among which a command may start anywhere. What a rule would deny is put to a person. */
export const limitsWithin = (rules: CompiledRule[], words: string[], dialect: Dialect): Ruling[] =>
  words.slice(0, MOST_STARTS).flatMap((_, start) => limitsOnLayers(rules, words.slice(start), dialect).map(inDoubt))

/** A deny or ask rule goes by the program's bare name. A command that only resembles it is put to a person. */
export function limitingRules(rules: CompiledRule[], words: string[], dialect: Dialect): Ruling[] {
  if (shellRules(rules).length === 0) return []
  const [program = '', ...args] = words
  const line = usualProgram(commandName(program, dialect), args).join(' ')
  const runner = FAR_RUNNER.exec(line.slice(0, 2000))?.[0]
  const within = runner ? limitsWithin(rules, line.slice(runner.length).split(' '), dialect) : []
  return [...limitsOnLayers(rules, words, dialect), ...within]
}

const isUnknown = ({ expands }: Word): boolean => expands === 'variable' || expands === 'output'

/** The deny and ask rules that the command would fall under, if its variables and substitutions had the right values. */
export function limitsOnceExpanded(rules: CompiledRule[], [program, ...all]: Word[], dialect: Dialect): Ruling[] {
  if (!all.some(isUnknown)) return []
  const name = commandName(program?.text ?? '', dialect)
  const args = name === 'git' ? all.slice(-readGit(textsOf(all)).args.length - 1) : all
  const operands = args.filter(({ text }) => !isOption(text))
  const mayFit = ({ words: [wanted = '', ...rest] }: ShellRule): boolean =>
    fitsProgram(wanted, name) &&
    resembles(name, rest.filter(isOption), textsOf(args)) &&
    matchSequence(
      rest.filter((word) => !isOption(word)),
      operands,
      STAR,
      (step, word) => isUnknown(word) || fitsWord(step, word.text),
    )
  return shellRules(rules)
    .filter(mayFit)
    .map(({ pattern }) => ask('near-rule', pattern))
}
