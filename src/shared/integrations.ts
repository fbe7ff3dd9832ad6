export const EFFORTS = ['low', 'medium', 'high'] as const

/** `changed` was trusted, but not as it is now. Only `trusted` loads. */
export type TrustState = 'trusted' | 'untrusted' | 'changed' | 'unreadable'

// A backslash escapes nothing, so that a Windows path reads as it is typed.
const PIECE = `"[^"]*"|'[^']*'|[^\\s"']`
const WORD = new RegExp(`(?:${PIECE})+`, 'g')

/** The words of a command line, or undefined if a quote is left open. No shell runs it, so nothing is expanded. */
export function splitCommand(line: string): string[] | undefined {
  if (line.replace(WORD, '').trim()) return undefined
  return (line.match(WORD) ?? []).map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'))
}

/** The reverse of `splitCommand`. */
export const joinCommand = (words: string[]): string =>
  words.map((word) => (/^[^\s"']+$/.test(word) ? word : `"${word.replaceAll('"', `"'"'"`)}"`)).join(' ')

/** An MCP server's command or address. */
export const targetOf = (server: { command: string; args: string[] } | { url: string }): string =>
  'url' in server ? server.url : joinCommand([server.command, ...server.args])
