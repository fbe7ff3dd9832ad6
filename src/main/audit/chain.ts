import { createHash, hash } from 'node:crypto'

export const SALT_BYTES = 16

export const chainStart = (sessionId: string): Buffer => hash('sha256', sessionId, 'buffer')

export const digestOf = (salt: Uint8Array, eventBytes: string | Uint8Array): Buffer =>
  createHash('sha256').update(salt).update(eventBytes).digest()

const link = Buffer.alloc(64)

export function extendChain(chain: Uint8Array, digest: Uint8Array): Buffer {
  link.set(chain)
  link.set(digest, 32)
  return hash('sha256', link, 'buffer')
}
