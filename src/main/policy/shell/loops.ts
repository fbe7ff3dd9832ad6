// Puts the values of loops and of Git's substitutions into a command, so that each round is judged as it would run.
import { gitAnswer, pipedLines, substitutedNames } from './fed-files.ts'
import { expandGlob } from './globs.ts'
import { isStream } from './paths.ts'
import { readOnlyUse } from './read-only.ts'
import { type Command, type Filler, textsOf, type Word } from './script.ts'

type Round = Map<Filler, string>

const READS_NO_INPUT = /^(?:echo|printf|basename|dirname|ls|stat|du|test|\[\[?|:|true|continue|break)$/
const READS_NAMED_FILES = /^(?:cat|head|tail|wc|grep|sed|nl|cut|sort|file|\w+sum)$/

/** A command that took part of a line from a `while read` loop would leave it a name that was never judged. */
export function mayTakeLoopInput({ words, sharesInput, pipedFrom }: Command): boolean {
  const [program = '', ...args] = textsOf(words)
  if (!sharesInput || pipedFrom || READS_NO_INPUT.test(program)) return false
  const files = (READS_NAMED_FILES.test(program) && readOnlyUse(program, args)?.operands) || []
  return files.length === 0 || files.some(({ path }) => isStream(path))
}

export const fillersOf = ({ words, redirects }: Command): Set<Filler> =>
  new Set(
    [...words, ...redirects.map(({ target }) => target)].flatMap(
      ({ template }) => template?.slots.map(({ filler }) => filler) ?? [],
    ),
  )

async function valuesOf(from: string, filler: Filler, canList: boolean): Promise<string[] | undefined> {
  if ('answerOf' in filler) return canList ? gitAnswer(from, filler.answerOf) : undefined
  if ('linesOf' in filler) return canList ? pipedLines(from, filler.linesOf) : undefined
  const values = await Promise.all(
    filler.words.map(async ({ text, expands, outputOf }) => {
      if (outputOf) return canList && substitutedNames(from, outputOf)
      return expands ? expands === 'glob' && expandGlob(from, text) : [text]
    }),
  )
  return values.every((each) => Array.isArray(each)) ? values.flat() : undefined
}

/** A word stays unknown if bash would split or drop the value, or if the value could act as an option. */
function fill(word: Word, round: Round): Word {
  if (!word.template) return word
  let { text } = word
  let { isGlob } = word.template
  for (const { from, to, filler, quoted } of word.template.slots.toReversed()) {
    const value = round.get(filler) ?? ''
    if (!value || value.startsWith('~') || (!quoted && /[\s\\(]/.test(value))) return word
    isGlob ||= !quoted && /[*?[\]]/.test(value)
    text = text.slice(0, from) + value + text.slice(to)
  }
  return text.startsWith('-') ? word : { text, expands: isGlob ? 'glob' : undefined, end: word.end }
}

/**
 * A command once for each value of the loop variables and substitutions that it uses. Undefined if they are unknown or more than `most`.
 * With `canList`, the commands that print the values are known to be allowed, and may be asked for them.
 */
export async function unroll(
  from: string,
  command: Command,
  most: number,
  canList: boolean,
): Promise<Command[] | undefined> {
  let rounds: Round[] = [new Map()]
  for (const filler of fillersOf(command)) {
    const values = await valuesOf(from, filler, canList)
    if (!values?.length || values.length * rounds.length > most) return undefined
    rounds = rounds.flatMap((round) => values.map((value): Round => new Map([...round, [filler, value]])))
  }
  return rounds.map((round) => ({
    ...command,
    words: command.words.map((word) => fill(word, round)),
    redirects: command.redirects.map(({ access, target }) => ({ access, target: fill(target, round) })),
  }))
}
