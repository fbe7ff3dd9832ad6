import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import { closeSync, createReadStream, fstatSync, openSync, readSync } from 'node:fs'
import { pipeline } from 'node:stream'
import { createZstdDecompress } from 'node:zlib'

export const CHUNK_BYTES = 128 * 1024
const MARK_BYTES = 4096

/** Codex compresses its older logs. */
export const isCompressed = (path: string): boolean => path.endsWith('.zst')

/** No handle outlives the call, so any number of files can be read side by side. */
export function readAt(path: string, offset: number, length: number, into?: Buffer): Buffer {
  const file = openSync(path, 'r')
  try {
    const buffer = into ?? Buffer.allocUnsafe(Math.max(0, Math.min(length, fstatSync(file).size - offset)))
    return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, offset))
  } finally {
    closeSync(file)
  }
}

/** A compressed file is always read from its start. */
export async function* chunksOf(path: string, offset: number): AsyncGenerator<Buffer> {
  if (isCompressed(path)) {
    // A failure destroys the last stream, and so reaches whoever iterates.
    yield* pipeline(createReadStream(path), createZstdDecompress({ chunkSize: CHUNK_BYTES }), () => {})
    return
  }
  for (let chunk; (chunk = readAt(path, offset, CHUNK_BYTES)).length > 0; offset += chunk.length) yield chunk
}

/** A fresh buffer for each of thousands of files would cost more than reading them. */
const head = Buffer.allocUnsafe(CHUNK_BYTES)

/** The whole lines in a file's first chunk, or none unless they are all UTF-8. Read one file's at a time. */
export function* soundHeadOf(path: string): Generator<string> {
  const chunk = readAt(path, 0, CHUNK_BYTES, head)
  if (!isUtf8(chunk.subarray(0, chunk.lastIndexOf(10) + 1))) return
  for (let start = 0, end; (end = chunk.indexOf(10, start)) !== -1; start = end + 1)
    yield chunk.toString('utf8', start, end)
}

/** Stands for the first `length` bytes of a file, by their two ends: it tells a file that grew from one rewritten. */
export function markOf(path: string, length: number): string {
  const size = Math.min(length, MARK_BYTES)
  return hash('sha256', Buffer.concat([readAt(path, 0, size), readAt(path, length - size, size)]), 'base64')
}
