// The files that `xargs`, `find -exec` or a `$(…)` would hand to a program that only reads. `find` or Git is asked for their names.
import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { agentEnvironment } from '../../secrets/environment.ts'
import type { CompiledPolicy } from '../compiled-policy.ts'
import { entryAt } from '../places.ts'
import { system } from '../../platform/system.ts'
import { git } from './git-queries.ts'
import { hasOption, readOptions, type OptionList } from './options.ts'
import { readOnlyUse, type Operand } from './read-only.ts'
import { textsOf, type Command, type Word } from './script.ts'
import { XARGS } from './wrappers.ts'

const MOST_FILES = 50_000

/** With these options and this many operands, a program passes on some of its input's lines, unchanged. */
const FILTERS = new Map<string, OptionList & { operands: number }>([
  ['grep', { short: 'EFivw', operands: 1 }],
  ['head', { short: 'n:', counts: true, operands: 0 }],
  ['sort', { short: 'fnruV', operands: 0 }],
  ['tail', { short: 'n:', counts: true, operands: 0 }],
  ['uniq', { operands: 0 }],
])

/** With these options, a search prints only names of files below its operands. */
const NAME_SEARCH: OptionList = { short: 'EFilrwe:g:t:', long: 'files include= exclude= exclude-dir= glob= type=' }

/** With these, or a tilde whose quoting is lost, the call's `find` could print other names than the gate's. */
const UNSTEADY = /^-(?:[acm](?:time|min)|newer|printf|ls|quit)$|^(?:\.\/)?~/

const isPlain = ({ words, variables }: Command): boolean =>
  variables.length === 0 && !words.some(({ expands }) => expands)

/** The words of `find … -exec PROGRAM … {} ;` before that action, if it is the only one and comes last. */
function beforeExec({ words }: Command): Word[] | undefined {
  const texts = textsOf(words)
  const at = texts.indexOf('-exec')
  const end = texts.findIndex((text, index) => index > at && /^[;+]$/.test(text))
  const isLast = end > 0 && texts[end - 1] === '{}' && /^(?:-print)?$/.test(texts.slice(end + 1).join(' '))
  const prints = texts.slice(0, at).some((text) => text.startsWith('-print'))
  return texts[0] === 'find' && at > 0 && isLast && !prints ? words.slice(0, at) : undefined
}

/** A fed command's words without the file names. Undefined unless the names come last, as words of their own. */
function ownWords({ words, fedBy }: Command): Word[] | undefined {
  if (!fedBy || !isPlain(fedBy)) return undefined
  const [feeder, ...args] = textsOf(fedBy.words)
  const read = feeder === 'xargs' ? readOptions(args, XARGS, true) : undefined
  if (read ? hasOption(read, 'd', 'delimiter') : !beforeExec(fedBy)) return undefined
  const mark = read ? read.options.findLast(({ name }) => name === 'I')?.value : '{}'
  const own = read ? words.slice(0, -1) : words
  if (mark === undefined) return own
  // These cancel `-I`, which leaves its mark as a file's name.
  if (read && hasOption(read, 'L', 'n', 'max-args')) return undefined
  return own.findIndex(({ text }) => text.includes(mark)) === own.length - 1 && own.at(-1)?.text === mark
    ? own.slice(0, -1)
    : undefined
}

/** What a fed command does with each file, if all that follows its own words counts as files that it only reads. */
function fedOperand(command: Command): Operand | undefined {
  const [program = '', ...args] = textsOf(ownWords(command) ?? [])
  const standIns = ['\0first', '\0second']
  const { operands = [] } = readOnlyUse(program, [...args, ...standIns]) ?? {}
  const fed = operands.filter(({ path }) => standIns.includes(path))
  return fed.length === standIns.length && program !== 'find' ? fed[0] : undefined
}

const xargsAfter = (pipedFrom: Command): Command => ({
  variables: [],
  words: [{ text: 'xargs' }],
  redirects: [],
  pipedFrom,
})

/** `wc $(find …)` is judged as `find … | xargs wc`. */
export function fedBySubstitution(command: Command): Command {
  const source = command.words.at(-1)?.outputOf
  const fed = source && !command.fedBy && { ...command, fedBy: xargsAfter(source) }
  return fed && fedOperand(fed) ? fed : command
}

/** A `<(…)` opens no file of its own, so it is judged as standard input. Its commands are judged apart. */
const withoutPipes = (words: Word[]): Word[] =>
  words.map((word, index) =>
    word.isPipe && index > 0 && words[0]?.text !== 'git' ? { text: '-', end: word.end } : word,
  )

/** A command as it would be if no file names were fed. `commands` are those of its line. */
export function unfed(command: Command, commands: Command[]): Command {
  if (fedOperand(command)) return { ...command, words: ownWords(command) ?? [] }
  if (command.words.some(({ isPipe }) => isPipe)) return { ...command, words: withoutPipes(command.words) }
  if (!commands.some((each) => each.fedBy === command && fedOperand(each))) return command
  const words = beforeExec(command)
  return words ? { ...command, words } : { ...command, transparent: true }
}

async function find(from: string, args: string[]): Promise<string | undefined> {
  if (system.name === 'win32' || args.some((word) => UNSTEADY.test(word))) return undefined
  const options = { cwd: from, env: await agentEnvironment([]), timeout: 3000, maxBuffer: 16 << 20 }
  const found = await promisify(execFile)('find', args, options).catch(() => undefined)
  return found?.stdout
}

/** A text with every line that a command of a pipe could print, and perhaps more. */
async function printedBy(from: string, command: Command | undefined, nulls: boolean): Promise<string | undefined> {
  if (!command || !isPlain(command)) return undefined
  const [program = '', ...args] = textsOf(command.words)
  if (program === 'find') return find(from, args)
  if (program === 'git' && args[0] === 'ls-files') {
    const names = await git(from, args)
    // The gate's own Git does not quote such names, but the call's may.
    return nulls || !/[^\0-~]/.test(names ?? '') ? names : undefined
  }
  if (nulls) return undefined
  const filter = FILTERS.get(program)
  if (filter && readOptions(args, filter)?.operands.length === filter.operands)
    return printedBy(from, command.pipedFrom, nulls)
  const search = /^(?:grep|rg)$/.test(program) ? readOptions(args, NAME_SEARCH) : undefined
  if (!search || !hasOption(search, 'l', 'files') || hasOption(search, 'r') !== (program === 'grep')) return undefined
  const roots = readOnlyUse(program, args)?.operands.map(({ path }) => path) ?? []
  if (command.pipedFrom || roots.some((root) => /^[-(!]/.test(root))) return undefined
  const names = await find(from, ['-H', ...roots, '-type', 'f'])
  // A search leaves `./` out where it was given no folder.
  return names && names + names.replace(/^\.\//gm, '')
}

/** The names that a feeder could give its command, and perhaps more. */
async function namesFrom(from: string, feeder: Command): Promise<string[] | undefined> {
  const words = beforeExec(feeder)
  if (words) return (await find(from, [...textsOf(words.slice(1)), '-print0']))?.split('\0')
  const read = readOptions(textsOf(feeder.words.slice(1)), XARGS, true)
  const nulls = read !== undefined && hasOption(read, '0', 'null')
  const printed = await printedBy(from, feeder.pipedFrom, nulls)
  if (nulls || printed === undefined) return printed?.split('\0')
  // Xargs reads quotes and backslashes, and splits at blanks unless it is told to take whole lines.
  return /['"\\\0\r\f\v]/.test(printed)
    ? undefined
    : [...printed.split(/[ \t\n]/), ...printed.split(/\n[ \t]*|^[ \t]+/)]
}

/** Undefined if the names are too many, or one could be taken for an option, a home folder or a glob. */
function plainNames(found: string[] | undefined, isGlobbed: boolean): string[] | undefined {
  const names = new Set(found?.filter(Boolean))
  const isUnsure = (name: string): boolean => /^[-~]|\ufffd/.test(name) || (isGlobbed && /[*?[(]/.test(name))
  return !found || names.size > MOST_FILES || found.some(isUnsure) ? undefined : [...names]
}

/** The words that a `$(…)` could become. Its commands must already be known to be allowed. */
export const substitutedNames = async (from: string, source: Command): Promise<string[] | undefined> =>
  plainNames(await namesFrom(from, xargsAfter(source)), true)

/** The lines that `read` could take from a pipe. It may drop backslashes, and the blanks around a line. */
export async function pipedLines(from: string, source: Command): Promise<string[] | undefined> {
  const printed = await printedBy(from, source, false)
  return /[\\\0\r]|^[ \t]|[ \t]$/m.test(printed ?? '') ? undefined : plainNames(printed?.split('\n'), false)
}

/** The one line that a Git command prints. The command must already be known to be allowed. */
export async function gitAnswer(from: string, command: Command): Promise<string[] | undefined> {
  const printed = isPlain(command) ? await git(from, textsOf(command.words.slice(1))) : undefined
  return /^.+\n$/.test(printed ?? '') ? plainNames(printed?.split('\n'), false) : undefined
}

/** Undefined when the files cannot be told. The commands that name them must already be known to be allowed. */
export async function fedFiles(policy: CompiledPolicy, from: string, command: Command): Promise<Operand[] | undefined> {
  const operand = fedOperand(command)
  if (!operand || !command.fedBy) return undefined
  if (policy.skipFileSystem || !entryAt(from)) return []
  const names = plainNames(await namesFrom(from, command.fedBy), command.words.at(-1)?.outputOf !== undefined)
  // A search's names are listed both with and without `./`.
  const spellings = new Set(names)
  return names?.filter((name) => !spellings.has(`./${name}`)).map((path) => ({ ...operand, path }))
}
