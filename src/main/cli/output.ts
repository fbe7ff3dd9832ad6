import { once } from 'node:events'
import { styleText } from 'node:util'
import { codeOf } from '../../shared/errors.ts'

type Style = Parameters<typeof styleText>[0]

let readerLeft = false

// A reader that has seen enough, such as `head`, is no failure, and must not cut a run short.
process.stdout.on('error', (error) => {
  if (codeOf(error) !== 'EPIPE') throw error
  readerLeft = true
})

/** Text from a model or a log must not be able to steer the terminal. */
export const terminalSafe = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

export const styled = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string =>
  stream.isTTY && stream.hasColors() ? styleText(style, text, { validateStream: false }) : text

export function write(text: string): void {
  if (!readerLeft) process.stdout.write(text)
}

/** One line of results. Pass what came from outside through `terminalSafe` first. */
export const print = (line: string): void => write(`${line}\n`)

/** JSON leaves some control characters raw; as escapes they parse the same. */
export const jsonLine = (value: unknown): string => terminalSafe(JSON.stringify(value))

export const printJson = (value: unknown): void => print(jsonLine(value))

/** Progress and errors. */
export function warn(line: string): void {
  process.stderr.write(`${terminalSafe(line)}\n`)
}

/** On a terminal, replaces the last line of standard error. An empty one clears it. */
export function showStatusLine(line: string): void {
  if (process.stderr.isTTY) process.stderr.write(`\r\x1b[K${line}`)
}

/** Prints a batch of a long listing, and waits for the reader. False once the reader has gone. */
export async function printAll(lines: string[]): Promise<boolean> {
  if (lines.length > 0) print(lines.join('\n'))
  if (!readerLeft && process.stdout.writableNeedDrain) await once(process.stdout, 'drain').catch(() => undefined)
  return !readerLeft
}

export const showProgress =
  (label: string) =>
  (fraction: number): void =>
    showStatusLine(`${label} ${Math.floor(fraction * 100)}%`)
