// Hashes are worked out in hex: a buffer for each result would cost more than the hashing does.
import { createHash, hash } from 'node:crypto'

export const SALT_BYTES = 16

/** A character of a string takes at most this many bytes. */
const WIDEST = 3
const input = Buffer.alloc(2 ** 16)
const link = Buffer.alloc(64)

export function hexDigestOf(salt: string, event: string | Uint8Array): string {
  if (SALT_BYTES + event.length * WIDEST > input.length)
    return createHash('sha256').update(salt, 'hex').update(event).digest('hex')
  const start = input.write(salt, 'hex')
  if (typeof event === 'string') return hash('sha256', input.subarray(0, start + input.write(event, start)))
  input.set(event, start)
  return hash('sha256', input.subarray(0, start + event.length))
}

export function extendHexChain(chain: string, digest: string): string {
  link.write(chain, 'hex')
  link.write(digest, 32, 'hex')
  return hash('sha256', link)
}

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString('hex')

export const chainStart = (sessionId: string): Buffer => hash('sha256', sessionId, 'buffer')

export const digestOf = (salt: Uint8Array, event: string | Uint8Array): Buffer =>
  Buffer.from(hexDigestOf(hex(salt), event), 'hex')

export const extendChain = (chain: Uint8Array, digest: Uint8Array): Buffer =>
  Buffer.from(extendHexChain(hex(chain), hex(digest)), 'hex')
