// Files that are secret by what they hold, whatever they are called.
import { closeSync, openSync, readSync } from 'node:fs'
import { holdsPlainSecret } from '../secrets/plain-secret.ts'
import { entryAt } from './places.ts'
import { isInstalled } from '../secrets/sensitive-files.ts'

const PIECE_BYTES = 256 * 1024
/** Pieces overlap by more than a key's header and first line, so that no secret is cut in two. */
const OVERLAP_BYTES = 1024
const MOST_BYTES = 32 * 1024 * 1024
const MOST_REMEMBERED = 200_000

const GIT_SETTINGS = /[\\/]\.git[\\/]config$/
/** A password in a remote's address, or the header with a token that CI systems add. */
const GIT_LOGIN = /:\/\/[^/\s:]*:[^/\s]*@|extraheader\s*=\s*"?authorization/i

const piece = Buffer.allocUnsafe(PIECE_BYTES)
const remembered = new Map<string, { version: string; secret: boolean }>()

/** Whether a piece of a text file passes the test. A zero byte near its start makes a file binary. */
export function someText(path: string, passes: (text: string) => boolean): boolean {
  let file: number
  try {
    file = openSync(path, 'r')
  } catch {
    // What Docket cannot open, the agent cannot either.
    return false
  }
  try {
    let encoding: BufferEncoding = 'latin1'
    for (let at = 0; at < MOST_BYTES; at += PIECE_BYTES - OVERLAP_BYTES) {
      const bytes = piece.subarray(0, readSync(file, piece, 0, PIECE_BYTES, at))
      if (at === 0 && bytes[0] === 0xff && bytes[1] === 0xfe) encoding = 'utf16le'
      else if (at === 0 && bytes.subarray(0, 8000).includes(0)) return false
      if (passes(bytes.toString(encoding))) return true
      if (bytes.length < PIECE_BYTES) break
    }
    return false
  } finally {
    closeSync(file)
  }
}

/** Whether a file plainly holds a private key, a provider's token or Git's login. It is read again only once it has changed. */
export function holdsSecret(real: string): boolean {
  const entry = isInstalled(real) ? undefined : entryAt(real)
  if (!entry?.isFile() || entry.size === 0) return false
  const version = `${entry.ino} ${entry.size} ${entry.mtimeMs} ${entry.ctimeMs}`
  const known = remembered.get(real)
  if (known?.version === version) return known.secret
  const secret = someText(real, (text) => holdsPlainSecret(text) || (GIT_SETTINGS.test(real) && GIT_LOGIN.test(text)))
  if (remembered.size >= MOST_REMEMBERED) remembered.clear()
  remembered.set(real, { version, secret })
  return secret
}
