export type { Dialect } from '../../../shared/actions.ts'

export interface Word {
  /** With quotes and escapes taken out. A leading `~` always means the home folder. */
  text: string
  /** Set when the text is not what the program gets: that depends on file names, other commands or variables. */
  expands?: 'glob' | 'output' | 'variable'
  /** Where it stands in the call's own command line, if it does. */
  start?: number
  end?: number
  /** Set when all that it depends on is the loops around it and values that Git can be asked for. */
  template?: Template
  /** Set when the whole word is an unquoted `$(…)` around one pipeline: that pipeline's last command. */
  outputOf?: Command
  /** The whole word is a `<(…)`. */
  isPipe?: boolean
}

/** A loop's variable. With `for` it runs over words, and with `while read` over the lines that a pipe brings. */
export type Loop = { name: string } & ({ words: Word[] } | { linesOf: Command })

/** What gives a part of a word its value: a loop, or a substitution such as `$(git merge-base HEAD main)`. */
export type Filler = Loop | { answerOf: Command }

interface Template {
  /** The stretches of the word's text that a value replaces. */
  slots: { from: number; to: number; filler: Filler; quoted: boolean }[]
  isGlob?: boolean
}

export interface Redirect {
  access: 'read' | 'write'
  target: Word
}

/** One program and its arguments. It has no words when it only sets variables or redirects. */
export interface Command {
  variables: Word[]
  words: Word[]
  redirects: Redirect[]
  /** The command runs in the shell itself, and the rest of its `&&` chain runs only if it succeeded. */
  leads?: boolean
  /** The command starts a chain: it may run whether or not the commands before it succeeded. */
  startsChain?: boolean
  /** The command only starts another, which is listed too and is judged in its place. */
  transparent?: boolean
  /** A runner such as `npx` starts it, and an allow rule for the runner's command covers it. */
  vouched?: boolean
  /** It is in the body of a loop. */
  repeats?: boolean
  /** It is in the body of a `while read` loop, and can read that loop's input. */
  sharesInput?: boolean
  /** The simple command before it in a pipe. Left out if either redirects anything but its errors to `/dev/null`. */
  pipedFrom?: Command
  /** The `xargs` or `find` command that starts it with file names. */
  fedBy?: Command
}

/** Every command that a command line can run, in order. */
export interface Script {
  commands: Command[]
  /** The first piece that is not understood. The commands are then only those that could be made out. */
  unclear?: string
  /** The start of its first loop. The loop's commands are listed once. */
  loop?: string
}

export const textsOf = (words: Word[]): string[] => words.map(({ text }) => text)

/** A program's name, whatever folder, case or extension it was called with. */
export const programName = (text: string): string =>
  text
    .slice(Math.max(text.lastIndexOf('/'), text.lastIndexOf('\\')) + 1)
    .toLowerCase()
    .replace(/\.(?:exe|cmd|bat|com)$/, '')
