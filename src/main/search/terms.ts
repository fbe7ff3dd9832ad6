// How typed text becomes a query for the index.
import type { SearchKind } from '../../shared/search.ts'
import {
  CALL_KINDS,
  COLUMNS,
  spaced,
  UNSPACED,
  usualWidth,
  wordOfKind,
  wordsAfterSigns,
  wordsBeforeSigns,
} from './words.ts'

const UNSPACED_RUN = new RegExp(`[${UNSPACED}]{2,}`, 'gu')
const WORD = new RegExp(`(?![\\p{M}\\p{P}])[${UNSPACED}]|[[\\p{L}\\p{N}\\p{Co}]--[${UNSPACED}]]+`, 'gv')
const GAP = '[^\\p{L}\\p{N}\\p{So}]*'
const TERMS_LIMIT = 32
const WORDS_LIMIT = 64
const SHORTEST_BEGINNING = 2
/** A longer term is a pasted passage, and is only looked for as it stands. */
const LONGEST_VARIED = 64

/** What is between spaces, or between quotes. All of a query's terms must be in one event. */
export interface Term {
  /** For SQLite: its words as they were typed. */
  exact: string
  /** For SQLite: those, or another way of writing them. */
  loose: string
  /** Finds it in a folded text, with its punctuation. */
  literal: RegExp
  /** Finds any way of writing it in a folded text. */
  pattern: RegExp
  /** The index cannot tell 死锁 from 死。锁, so the text must hold one out of each of these lists. */
  checks: string[][]
}

/** Evens out widths and takes the accents off Latin letters, keeping every character in its place. */
export const folded = (text: string): string =>
  usualWidth(text).replace(/[\u00c0-\u024f\u1e00-\u1eff]/g, (letter) => letter.normalize('NFD').charAt(0))

const wordsOf = (text: string): string[] => (text.match(WORD) ?? []).slice(0, WORDS_LIMIT)

const escaped = (text: string): string => text.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&')

/** Each piece reaches SQLite in quotes, so nothing in it is syntax. SQLite splits it into words as it did the texts. */
const phrase = (text: string, isOpen = false): string => `"${spaced(text).replace(/["\0]/g, ' ')}"${isOpen ? '*' : ''}`

const allOf = (parts: string[]): string => `(${parts.join(' AND ')})`
const anyOf = (parts: string[]): string => `(${parts.join(' OR ')})`

/** Whether its last word may be only the beginning of one. */
function isBeginning(text: string): boolean {
  const words = wordsOf(text)
  const last = words.at(-1) ?? ''
  return last.length >= SHORTEST_BEGINNING || (words.length > 1 && /^\w/.test(last))
}

/** The same name in another case style, a version without its `v`, and the short forms of a commit's id. */
function otherSpellings(typed: string): { text: string; isOpen: boolean }[] {
  if (/^(?=.*\d)[\da-f]{8,}$/i.test(typed))
    return [12, 11, 10, 9, 8, 7].map((length) => ({ text: typed.slice(0, length), isOpen: false }))
  const spellings = new Set([
    typed.replace(/(?<=[a-z\d])[_-](?=[a-z])/gi, ''),
    typed.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/g, ' '),
    typed.replace(/^v(?=\d+\.\d)/i, ''),
  ])
  spellings.delete(typed)
  return [...spellings].map((text) => ({ text, isOpen: /\w\w$/.test(text) }))
}

/**
 * The pieces of a term with Chinese in it, which may stand apart in the text: one out of each list must be there.
 * No dictionary says where words end, so each character must stand beside one of the two that it was typed beside.
 */
function piecesApart(typed: string): string[][] {
  return (typed.match(/\p{sc=Han}+|\P{sc=Han}+/gu) ?? []).flatMap((run) => {
    const characters = Array.from(run)
    if (characters.length < 4 || !/\p{sc=Han}/u.test(run)) return wordsOf(run).length > 0 ? [[run]] : []
    const pairs = characters.slice(1).map((character, at) => characters[at] + character)
    return characters.map((_, at) => pairs.slice(Math.max(0, at - 1), at + 1))
  })
}

function termOf(typed: string, quoted: boolean): Term[] {
  if (wordsOf(typed).length === 0) return []
  const names = wordsBeforeSigns(typed).map((word) => phrase(word))
  const isOpen = (text: string): boolean => !quoted && isBeginning(text)
  const isVaried = !quoted && names.length === 0 && typed.length <= LONGEST_VARIED
  const pieces = isVaried && /\p{sc=Han}/u.test(typed) ? piecesApart(typed) : []
  const spellings = isVaried ? otherSpellings(typed) : []
  const asTyped = allOf([phrase(typed, isOpen(typed)), ...names])
  const signs = wordsAfterSigns(` ${typed}`).map((word) => phrase(word, isOpen(word.slice(1))))
  const others =
    pieces.length > 1
      ? [allOf(pieces.map((choices) => anyOf(choices.map((piece) => phrase(piece, isOpen(piece))))))]
      : spellings.map((spelling) => phrase(spelling.text, spelling.isOpen))
  const literal = new RegExp(escaped(folded(typed)).replace(/\s+/g, '\\s+'), 'giu')
  const forms = [typed, ...spellings.map(({ text }) => text), ...new Set(pieces.flat())]
  // Pairs overlap, so the second character of one is marked even when its first went to the pair before.
  const pairEnds = pieces.flatMap((choices) =>
    choices.length > 1 ? choices.map((pair) => pair.replace(/./u, '(?<=$&)')) : [],
  )
  return [
    {
      exact: signs.length > 0 ? allOf([asTyped, ...signs]) : asTyped,
      loose: others.length > 0 ? anyOf([asTyped, ...others]) : asTyped,
      literal,
      pattern: new RegExp([...forms.map((form) => folded(wordsOf(form).join(GAP))), ...pairEnds].join('|'), 'giu'),
      checks:
        pieces.length > 1
          ? pieces.filter(([piece = '']) => /\p{sc=Han}/u.test(piece))
          : (typed.match(UNSPACED_RUN) ?? []).map((run) => [run]),
    },
  ]
}

/** Any text is a query. */
export const termsOf = (query: string): Term[] =>
  [...usualWidth(query).matchAll(/["“]([^"“”]+)["”]|\S+/g)]
    .flatMap(([all, quoted]) => termOf(quoted ?? all, quoted !== undefined))
    .slice(0, TERMS_LIMIT)

const ofKind = (kind: SearchKind): string => `(kind: ${phrase(wordOfKind(kind))})`

/** Holds an expression to the texts of these kinds. */
function within(kinds: SearchKind[], expression: string): string {
  const columns = CALL_KINDS.flatMap((kind, index) => (kinds.includes(kind) ? COLUMNS[index]! : []))
  const others = kinds.filter((kind) => !CALL_KINDS.includes(kind)).map(ofKind)
  return anyOf([
    ...(columns.length > 0 ? [allOf([ofKind('input'), `({${columns.join(' ')}}: ${expression})`])] : []),
    ...(others.length > 0 ? [allOf([anyOf(others), expression])] : []),
  ])
}

/** What to ask the index, in turn: for the terms as they were typed, and then for the rest. */
export function matchExpressions(terms: Term[], kinds: SearchKind[] = []): string[] {
  const [exact = '', loose = ''] = (['exact', 'loose'] as const).map((way) => {
    const all = allOf(terms.map((term) => term[way]))
    return kinds.length > 0 ? within(kinds, all) : all
  })
  return exact === loose ? [exact] : [exact, `${loose} NOT ${exact}`]
}
