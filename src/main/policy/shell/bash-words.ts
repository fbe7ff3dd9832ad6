import { expandBraces } from '../wildcard.ts'
import { type Command, type Filler, type Loop, textsOf, type Word } from './script.ts'

/** A place in a command line, and what to do about the things that a word can hold. */
export interface Cursor {
  readonly source: string
  at: number
  /** The loops around this place. */
  readonly loops: Loop[]
  /** Reads commands up to and including the closing bracket. If they are one pipeline, gives its last command. */
  readNested(): Command | undefined
  readBackticks(inner: string): void
  /** Reads a substitution that only prints a text spelt out in it, if one starts here. */
  readLiteralOutput(): string | undefined
  giveUp(from: number): void
}

const PLAIN = /[^ \t\n|&;()<>'"\\$`]+/y
const PLAIN_IN_QUOTES = /[^"\\$`]+/y
const VARIABLE = /\$(?:[A-Za-z_]\w*|[\d@*#$!-]|\{\w+\})/y
/** Git commands that print one name or path. */
const GIT_VALUE = /^git (?:merge-base|rev-parse|describe|branch --show-current)(?: |$)/

export function take(cursor: Cursor, pattern: RegExp): string | undefined {
  pattern.lastIndex = cursor.at
  if (!pattern.test(cursor.source)) return undefined
  return cursor.source.slice(cursor.at, (cursor.at = pattern.lastIndex))
}

/** Reads up to a closing character and past it. */
function readUntil(cursor: Cursor, closing: string, escapes: boolean): string {
  const { source, at: from } = cursor
  let end = from
  while (end < source.length && source[end] !== closing) end += escapes && source[end] === '\\' ? 2 : 1
  if (end >= source.length) cursor.giveUp(from - 1)
  cursor.at = end + 1
  return source.slice(from, end)
}

function addSlot(word: Word, written: string, filler: Filler, quoted: boolean): void {
  word.template ??= { slots: [] }
  word.template.slots.push({ from: word.text.length, to: word.text.length + written.length, filler, quoted })
  word.text += written
}

function readLoopVariable(cursor: Cursor, word: Word, quoted: boolean): boolean {
  const start = cursor.at
  const written = take(cursor, VARIABLE) ?? ''
  const loop = cursor.loops.find(({ name }) => written === `$${name}` || written === `\${${name}}`)
  // A continued line can lengthen the name, and zsh reads a modifier or a subscript after it.
  if (!loop || take(cursor, /\\\n|:[a-zA-Z&]|\[/y)) {
    cursor.at = start
    return false
  }
  addSlot(word, written, loop, quoted)
  return true
}

/** Reads what starts with `$` or a backtick, or a process substitution. */
function readExpansion(cursor: Cursor, word: Word, quoted: boolean): void {
  const { source, at: from } = cursor
  if (readLoopVariable(cursor, word, quoted)) return
  if (take(cursor, /[$<>]\(/y)) {
    if (source[cursor.at] === '(') cursor.giveUp(from)
    const last = cursor.readNested()
    if (source[from] === '$' && last && !last.pipedFrom && GIT_VALUE.test(textsOf(last.words).join(' ')))
      return addSlot(word, source.slice(from, cursor.at), { answerOf: last }, quoted)
    word.expands ??= 'output'
    if (from === word.start && /^[ \t\n|&;)]?$/.test(source[cursor.at] ?? '')) {
      if (source[from] === '$') word.outputOf = last
      word.isPipe = source[from] === '<'
    }
  } else if (take(cursor, /`/y)) {
    cursor.giveUp(from)
    cursor.readBackticks(readUntil(cursor, '`', true))
    word.expands ??= 'output'
  } else if (take(cursor, /\$(?:\?|PWD(?![\w\\[:]))/y)) word.expands ??= 'output'
  else if (take(cursor, VARIABLE)) word.expands = 'variable'
  else if (!quoted && take(cursor, /\$'/y)) {
    const text = readUntil(cursor, "'", true)
    if (text.includes('\\')) word.expands ??= 'output'
    word.text += text
    return
  } else {
    // The other forms of `${...}` and `$[...]` can assign, and can evaluate a variable's value as code.
    const next = source[++cursor.at] ?? ''
    if (/[{[]/.test(next) || source.startsWith('\\\n', cursor.at) || (!quoted && next === '"')) {
      cursor.giveUp(from)
      word.expands = 'variable'
    }
  }
  word.text += source.slice(from, cursor.at)
}

function readEscape(cursor: Cursor, quoted: boolean): string {
  const next = cursor.source[cursor.at + 1]
  if (next === undefined) cursor.giveUp(cursor.at)
  cursor.at += 2
  if (next === '\n' || next === undefined) return ''
  return quoted && !'$`"\\'.includes(next) ? `\\${next}` : next
}

function readQuoted(cursor: Cursor, word: Word): void {
  const from = cursor.at++
  for (;;) {
    word.text += take(cursor, PLAIN_IN_QUOTES) ?? ''
    const next = cursor.source[cursor.at]
    if (next === undefined) return cursor.giveUp(from)
    if (take(cursor, /"/y)) return
    if (next === '\\') word.text += readEscape(cursor, true)
    else {
      const literal = cursor.readLiteralOutput()
      if (literal === undefined) readExpansion(cursor, word, true)
      else word.text += literal
    }
  }
}

function hasBraceList(bare: string): boolean {
  const inside = bare.slice(bare.indexOf('{') + 1, Math.max(0, bare.lastIndexOf('}')))
  return bare.includes('{') && /,|\.\./.test(inside)
}

/** Reads one word by bash's rules of quoting. Undefined when none starts here. */
export function readWord(cursor: Cursor): Word | undefined {
  const { source, at: start } = cursor
  const word: Word = { text: '', start }
  // The characters that are not quoted, with a placeholder for each stretch that is.
  let bare = ''
  for (;;) {
    const plain = take(cursor, PLAIN) ?? ''
    word.text += plain
    bare += plain
    const next = source[cursor.at]
    const continues = source.startsWith('\\\n', cursor.at)
    if (next === '\\') word.text += readEscape(cursor, false)
    else if (next === '"') readQuoted(cursor, word)
    else if (take(cursor, /'/y)) word.text += readUntil(cursor, "'", false)
    else if (next === '$' || next === '`' || ((next === '<' || next === '>') && source[cursor.at + 1] === '('))
      readExpansion(cursor, word, false)
    else break
    if (!continues) bare += '_'
  }
  if (cursor.at === start) return undefined
  word.end = cursor.at
  if (/^~[^/]/.test(bare)) word.expands = 'variable'
  else if (hasBraceList(bare)) word.expands ??= 'output'
  else if (/[*?]/.test(bare) || (bare.includes('[') && bare.includes(']'))) word.expands ??= 'glob'
  if (word.template) {
    const isKnown = (word.expands ?? 'glob') === 'glob' && !word.text.startsWith('~')
    const hasVariable = word.expands === 'variable' || word.template.slots.some(({ filler }) => 'name' in filler)
    word.template = isKnown ? { ...word.template, isGlob: word.expands === 'glob' } : undefined
    word.expands = hasVariable ? 'variable' : 'output'
  }
  if (!bare.startsWith('~') && /^~(?:$|\/)/.test(word.text)) word.text = `./${word.text}`
  return word
}

const BRACE_LIST = /\{[^{},]*,[^{}]*\}/g
const BRACE_RANGE = /\{(0|[1-9]\d?)\.\.([1-9]\d?)\}/g

const spellRange = (range: string, first: string, last: string): string =>
  +first < +last ? `{${Array.from({ length: +last - +first + 1 }, (_, step) => +first + step).join(',')}}` : range

/** The words that bash makes of one with plain brace lists, such as `src/{a,b}.js`. Any other word stays as it is. */
export function spreadBraces(word: Word, written: string): Word[] {
  if (word.expands !== 'output' || !/^[\p{L}\p{N}_./*@%+=:,{}-]{1,1000}$/u.test(written)) return [word]
  const lists = written.replace(BRACE_RANGE, spellRange)
  const texts = /[{}]/.test(lists.replace(BRACE_LIST, '')) ? undefined : expandBraces(lists)?.filter(Boolean)
  // The words share one stretch of the line, so none can be rewritten, and text can be added only after the last.
  const spread = texts?.map((text, index): Word => ({
    text,
    expands: text.includes('*') ? 'glob' : undefined,
    end: index === texts.length - 1 ? word.end : undefined,
  }))
  return spread ?? [word]
}
