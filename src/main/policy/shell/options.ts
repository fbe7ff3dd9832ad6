/** A program's options, in the manner of getopt. */
export interface OptionList {
  /** Letters; a colon follows one that takes a value. */
  short?: string
  /** Names with spaces between; an equals sign follows one whose value can be the next word. */
  long?: string
  /** `-20` is an option. */
  counts?: boolean
}

export interface Arguments {
  options: { name: string; value?: string }[]
  /** The positions of the words that are neither options nor their values. */
  operands: number[]
  /** The position after the last option. */
  optionsEnd: number
}

export const isOption = (word: string): boolean => word.startsWith('-')

/** Sorts arguments into options and operands. Undefined if there is an option that is not listed. */
export function readOptions(args: string[], list: OptionList, stopAtOperand = false): Arguments | undefined {
  const read: Arguments = { options: [], operands: [], optionsEnd: 0 }
  const [short, long] = [list.short ?? '', ` ${list.long ?? ''} `]
  let ended = false
  for (let index = 0; index < args.length; index++) {
    const word = args[index] ?? ''
    if (ended || word === '-' || !word.startsWith('-')) {
      read.operands.push(index)
      ended ||= stopAtOperand
      continue
    }
    if (word === '--') {
      ended = true
      continue
    }
    if (word.startsWith('--')) {
      const [, name = '', value] = /^--([\w-]+)(?:=([^]*))?$/.exec(word) ?? []
      if (long.includes(` ${name}= `)) read.options.push({ name, value: value ?? args[++index] })
      else if (name && long.includes(` ${name} `)) read.options.push({ name, value })
      else return undefined
    } else if (!list.counts || !/^-\d+$/.test(word)) {
      for (let at = 1; at < word.length; at++) {
        const name = word[at] ?? ''
        if (name === ':' || !short.includes(name)) return undefined
        const valued = short.includes(`${name}:`)
        read.options.push({ name, value: valued ? word.slice(at + 1) || args[++index] : undefined })
        if (valued) break
      }
    }
    read.optionsEnd = index + 1
    if (index >= args.length) return undefined
  }
  return read
}

export const hasOption = ({ options }: Arguments, ...names: string[]): boolean =>
  options.some(({ name }) => names.includes(name))
