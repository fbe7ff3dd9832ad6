import { revealHidden } from '../../../shared/text.ts'

export interface DiffLine {
  /** `header` is anything outside a hunk. */
  kind: 'added' | 'removed' | 'context' | 'hunk' | 'header'
  text: string
  /** In the old file for a removed line, otherwise in the new one. */
  number?: number
}

const HUNK = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/

/** One entry for every line of a unified diff, even one that is cut short or has no hunk headers. */
export function readDiff(diff: string): DiffLine[] {
  let [oldAt, newAt, oldLeft, newLeft] = [0, 0, 0, 0]
  return diff
    .replace(/\n$/, '')
    .split('\n')
    .map((line): DiffLine => {
      const hunk = HUNK.exec(line)
      if (hunk) {
        ;[oldAt, oldLeft, newAt, newLeft] = [
          Number(hunk[1]),
          Number(hunk[2] ?? 1),
          Number(hunk[3]),
          Number(hunk[4] ?? 1),
        ]
        return { kind: 'hunk', text: line }
      }
      const [sign, text] = [line.charAt(0), line.slice(1)]
      const kind = sign === '+' ? 'added' : sign === '-' ? 'removed' : 'context'
      const inHunk = oldLeft > 0 || newLeft > 0
      if (!/^[-+ ]?$/.test(sign) || (!inHunk && /^(--- |\+\+\+ |$)/.test(line))) return { kind: 'header', text: line }
      if (!inHunk) return { kind, text }
      const number = kind === 'removed' ? oldAt : newAt
      if (kind !== 'added') [oldAt, oldLeft] = [oldAt + 1, oldLeft - 1]
      if (kind !== 'removed') [newAt, newLeft] = [newAt + 1, newLeft - 1]
      return { kind, text, number }
    })
}

/** The lines to show of a file that is already named: no header that repeats the name, and no character hidden. */
export function shownLines(diff: string): DiffLine[] {
  const lines = readDiff(revealHidden(diff.replaceAll('\r\n', '\n')))
  const oneFile = lines.filter(({ kind, text }) => kind === 'header' && text.startsWith('+++ ')).length === 1
  const kept = lines.filter(
    ({ kind, text }) => kind !== 'header' || (!oneFile && !/^(diff |index |--- |={3}|$)/.test(text)),
  )
  return kept[0]?.kind === 'hunk' ? kept.slice(1) : kept
}
