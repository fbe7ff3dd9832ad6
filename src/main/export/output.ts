import { randomUUID } from 'node:crypto'
import {
  closeSync,
  existsSync,
  fsync,
  openSync,
  realpathSync,
  renameSync,
  rmSync,
  write as writeAsync,
  writeSync,
} from 'node:fs'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { codeOf, DocketError } from '../../shared/errors.ts'
import { text } from './messages.ts'

export type Write = (chunk: string | Uint8Array) => void

const BUFFER_BYTES = 2 ** 20
const FLUSHES_PER_SYNC = 16
const MOST_BUFFERS = 16

const [sync, writeAt] = [promisify(fsync), promisify(writeAsync)]

/** Full buffers are written by other threads, while `produce` gives the event loop turns in which to get them back. */
async function fill<Result>(file: number, produce: (write: Write) => Result | Promise<Result>): Promise<Result> {
  const [free, underWay]: [Buffer[], Promise<unknown>[]] = [[], []]
  let [used, position, flushes, buffers] = [0, 0, 0, 0]
  const take = (): Buffer | undefined =>
    free.pop() ?? (buffers++ < MOST_BUFFERS ? Buffer.allocUnsafe(BUFFER_BYTES) : undefined)
  let buffer = take()!
  // A disk that fills up takes only a part, and gives its error at the next write.
  function writeNow(bytes: Uint8Array, at: number, done = 0): void {
    while (done < bytes.length) done += writeSync(file, bytes, done, null, at + done)
  }
  function inBackground(work: Promise<unknown>): void {
    // A failure is reported when the work is awaited.
    work.catch(() => undefined)
    underWay.push(work)
  }
  function flush(): void {
    const [full, bytes, at] = [buffer, buffer.subarray(0, used), position]
    ;[buffer, used, position] = [take() ?? full, 0, position + used]
    if (buffer === full) writeNow(bytes, at)
    else
      inBackground(
        writeAt(file, bytes, 0, bytes.length, at).then(({ bytesWritten }) => {
          writeNow(bytes, at, bytesWritten)
          return free.push(full)
        }),
      )
    // Syncing during the export keeps the final sync short.
    if (++flushes % FLUSHES_PER_SYNC === 0) inBackground(sync(file))
  }
  const write: Write = (chunk) => {
    // A character takes at most three bytes.
    const most = typeof chunk === 'string' ? 3 * chunk.length : chunk.length
    if (used + most > BUFFER_BYTES) flush()
    if (most > BUFFER_BYTES) {
      const bytes = typeof chunk === 'string' ? Buffer.from(chunk) : chunk
      writeNow(bytes, position)
      position += bytes.length
    } else if (typeof chunk === 'string') used += buffer.write(chunk, used)
    else {
      buffer.set(chunk, used)
      used += most
    }
  }
  try {
    const result = await produce(write)
    flush()
    await Promise.all(underWay)
    await sync(file)
    return result
  } finally {
    await Promise.allSettled(underWay)
  }
}

/** The file appears whole or not at all. What was there before stays unless `produce` succeeds. */
export async function writeWhole<Result>(
  path: string,
  produce: (write: Write) => Result | Promise<Result>,
): Promise<Result> {
  const target = existsSync(path) ? realpathSync(path) : path
  const draft = join(dirname(target), `.docket-${randomUUID()}.part`)
  try {
    const file = openSync(draft, 'wx', 0o600)
    const result = await fill(file, produce).finally(() => closeSync(file))
    renameSync(draft, target)
    return result
  } catch (error) {
    if (existsSync(draft)) rmSync(draft)
    const isFromDisk = error instanceof Error && 'syscall' in error
    throw isFromDisk ? new DocketError('cannot-write', text.cannotWrite(path, codeOf(error) ?? '')) : error
  }
}
