import type { GateRule } from '../gate.ts'
import { STAR } from '../rule.ts'
import { ask, byRule, type Ruling } from '../ruling.ts'
import { matchSequence } from '../wildcard.ts'
import { impliedWords, usualSpelling } from './aliases.ts'
import { readGit, type GitCall } from './git-options.ts'
import { commandName } from './powershell.ts'
import { textsOf, type Command, type Dialect } from './script.ts'

export type ShellRule = Extract<GateRule, { kind: 'shell' }>

const fitsWord = (pattern: string, word: string): boolean =>
  pattern === word || matchSequence(pattern, word, STAR, (step, character) => step === character)

const fitsWords = (pattern: string[], words: string[]): boolean => matchSequence(pattern, words, STAR, fitsWord)

const shellRules = (rules: GateRule[]): ShellRule[] => rules.filter((rule) => rule.kind === 'shell')

export const isExact = (rule: ShellRule): boolean => !rule.words.some((word) => word.includes(STAR))

/** An allow rule must match the command as it is written: the program's folder and each variable count. */
export function allowingRule(rules: GateRule[], command: Command, dialect: Dialect): ShellRule | undefined {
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

/** Whether some arguments could bring this program under one of the rules. */
export const limitsProgram = (rules: GateRule[], program: string, dialect: Dialect): boolean =>
  shellRules(rules).some(({ words: [wanted = ''] }) =>
    fitsWord(commandName(wanted, dialect), commandName(program, dialect)),
  )

/** A deny or ask rule goes by the program's bare name. A command that only resembles it is put to a person. */
export function limitingRules(rules: GateRule[], [program = '', ...args]: string[], dialect: Dialect): Ruling[] {
  const name = commandName(program, dialect)
  const git = name === 'git' ? readGit(args) : undefined
  const spellings = git ? [args, [git.subcommand, ...git.args]] : [args]
  return shellRules(rules).flatMap((rule) => {
    const [wanted = '', ...rest] = rule.words
    if (wanted === STAR) return fitsWords(rule.words, [program, ...args]) ? byRule(rule) : []
    if (!fitsWord(commandName(wanted, dialect), name)) return []
    if (spellings.some((words) => fitsWords(rest, words))) return byRule(rule)
    const usual = usualSpelling(name, rest)
    if (fitsWords(usual, usualSpelling(name, args))) return byRule(rule)
    if (git && isOtherSubcommand(git, rest[0])) return []
    return resembles(name, usual, args) ? ask('near-rule', rule.pattern) : []
  })
}
