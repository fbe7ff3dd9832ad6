// What is indexed of an event.
import { stripVTControlCharacters } from 'node:util'
import type { DocketEvent, EventType } from '../../shared/events/index.ts'
import { asText } from '../../shared/json.ts'
import { SEARCH_KINDS, type SearchKind } from '../../shared/search.ts'
import { describeCall } from '../agents/registry.ts'

/** Emoji, and the scripts that put no spaces between words: each character is a word, and a word is a phrase. */
export const UNSPACED =
  '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}ー\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{So}'
const UNSPACED_CHARACTER = new RegExp(`[${UNSPACED}]`, 'gu')
const BEYOND_LATIN = /[\u0e00-\uffff]+/g

export const TOKENIZER = "unicode61 remove_diacritics 2 categories 'L* N* Co So'"

export const INDEXED_TYPES: string[] = [
  'user.message_submitted',
  'assistant.message_completed',
  'tool.called',
  'tool.result',
  'run.error',
  'session.started',
  'session.renamed',
] satisfies EventType[]

export type Texts = Partial<Record<SearchKind, string>>

function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : []
}

/** A colour code would otherwise become the start of the word after it. */
function plain(...parts: (string | undefined)[]): string {
  const text = parts.filter(asText).join('\n')
  return text.includes('\u001b') ? stripVTControlCharacters(text) : text
}

export function textsOf({ type, data }: DocketEvent, agent: string): Texts {
  switch (type) {
    case 'user.message_submitted':
      return { prompt: plain(data.content) }
    case 'assistant.message_completed':
      return { reply: plain(data.content, data.reasoning) }
    case 'tool.called': {
      const { kind, target, paths } = describeCall(agent, data)
      const [command, places] = [kind === 'shell' ? target : undefined, new Set(kind === 'url' ? [target] : paths)]
      const others = stringsIn(data.arguments).filter((text) => text !== command && !places.has(text))
      return { command, path: [...places].join('\n'), input: plain(others.join('\n'), data.toolName) }
    }
    case 'tool.result':
      return { output: plain(data.output, data.result, data.diff) }
    case 'run.error':
      return { output: plain(data.error.message) }
    case 'session.started':
    case 'session.renamed':
      return { title: plain(data.title) }
    default:
      return {}
  }
}

const LONGEST_IDENTIFIER = 60

/** The digits that end a word, with the rest of a version: those of `TS2345` and `v18.2.0`, but not of a hash. */
const NUMBER_AFTER_LETTERS = /\d(?<=(?<![A-Za-z\d])[A-Za-z]{1,30}\d)\d{0,20}(?:[.-]\w{1,12}){0,5}(?![A-Za-z\d])/g

/** `getUserName` is also found by `UserName` and by `Name`, and `TS2345` by `2345`. */
function identifierEndings(text: string): string[] {
  const endings = new Set<string>(text.match(NUMBER_AFTER_LETTERS))
  for (const [run] of text.matchAll(/[A-Z](?<=[a-z\d][A-Z]|[A-Z]{2}(?=[a-z]{2}))[A-Za-z\d]*/g)) {
    if (run.length > LONGEST_IDENTIFIER || endings.has(run)) continue
    for (const { index } of run.matchAll(/^.|(?<=[a-z\d])[A-Z]|(?<=[A-Z])[A-Z](?=[a-z]{2})/g))
      endings.add(run.slice(index))
  }
  return [...endings]
}

// SQLite drops punctuation. Where that is part of a name, the name is indexed again behind a private-use character.
const SIGNS = ['--', '-', '.', '#', '@', '$', '++']
const signed = (sign: string, word: string): string => String.fromCharCode(0xe000 + SIGNS.indexOf(sign)) + word

const SIGN_BEFORE = /([-.#@$](?<![\w.)\]-].)(?:(?<!-)|(?<=-)-|(?<= -)(?=[A-Za-z])))([A-Za-z\d]{1,30})/g
const SIGN_AFTER = /\+\+(?<=(?<![A-Za-z\d])([A-Za-z]{1,30})\+\+)|#(?<=(?<![A-Za-z\d])([A-Za-z])#)/g

/** The words for `--force`, `-rf`, `.env`, `#482`, `@types` and `$HOME`. */
export const wordsAfterSigns = (text: string): string[] =>
  Array.from(text.matchAll(SIGN_BEFORE), ([, sign = '', word = '']) => signed(sign, word))

/** The words for `C++` and `C#`. */
export const wordsBeforeSigns = (text: string): string[] =>
  Array.from(text.matchAll(SIGN_AFTER), ([sign, word, letter = '']) => signed('++', (word ?? letter) + sign.length))

/** Gives full-width and half-width forms their usual width, and keeps every character in its place. */
export const usualWidth = (text: string): string =>
  text.replace(/[\uff01-\uff9d]/g, (character) => character.normalize('NFKC').charAt(0))

export const spaced = (text: string): string =>
  text.replace(BEYOND_LATIN, (run) => run.replace(UNSPACED_CHARACTER, ' $& '))

function indexable(written: string): string {
  const text = usualWidth(written)
  const names = text.includes('++') || text.includes('#') ? wordsBeforeSigns(text) : []
  const more = new Set([...identifierEndings(text), ...wordsAfterSigns(text), ...names])
  return more.size > 0 ? `${spaced(text)}\n${[...more].join(' ')}` : spaced(text)
}

// A word in the first column is stored without its column's number, which saves a twelfth of the index. So each event's
// main text goes there, whatever its kind. Only a call has more texts, and its input is the main one.
export const COLUMNS = ['text', 'command', 'path', 'kind']

/** What the first columns hold of a call. */
export const CALL_KINDS: SearchKind[] = ['input', 'command', 'path']

/** A private-use character, which no ordinary query finds. */
export const wordOfKind = (kind: SearchKind): string => String.fromCharCode(0xe100 + SEARCH_KINDS.indexOf(kind))

/** An event's row in the index, unless it has no text. */
export function columnsOf({ command = '', path = '', ...main }: Texts): string[] | undefined {
  const [kind = 'input', text = ''] = (Object.entries(main)[0] ?? []) as [SearchKind?, string?]
  if (!text && !command && !path) return undefined
  return [...[text, command, path].map((each) => each && indexable(each)), wordOfKind(kind)]
}
