// What the commands that change the store, or do long work, share.
import { createReadStream, createWriteStream, openSync, statSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { codeOf, DocketError } from '../../shared/errors.ts'
import { withTemporaryFolder } from '../platform/temporary-folder.ts'
import type { RecordWork } from '../workers/record.ts'
import { dataFolder } from '../platform/paths.ts'
import type { Watch } from '../platform/progress.ts'
import { Core } from '../recorder/core.ts'
import { Store } from '../store/store.ts'
import { type Remote, onNewThread } from '../platform/threads/thread.ts'
import { showProgress, showStatusLine, terminalSafe } from './output.ts'
import { askLine, isYes } from './terminal.ts'

export const onRecordThread = onNewThread<RecordWork>('record')

export async function withStore<Result>(run: (store: Store) => Promise<Result>, core = new Core()): Promise<Result> {
  try {
    await core.recover()
    return await run(core.store)
  } finally {
    await core.store.close()
  }
}

/** For a command that needs the record's thread too: the two start side by side. */
export function withRecordThread<Result>(
  run: (store: Store, work: Remote<RecordWork>) => Promise<Result>,
): Promise<Result> {
  const core = new Core(dataFolder(), Store.onOneThread(dataFolder()))
  return onRecordThread(core.store, (work) => {
    // A failure to start the thread is reported by the first real call.
    work.wake().catch(() => undefined)
    return withStore((store) => run(store, work), core)
  })
}

/** Shows progress on a terminal, and turns Ctrl+C into a cancellation, so that the work can clean up. */
export async function withProgress<Result>(label: string, work: (...watch: Watch) => Promise<Result>): Promise<Result> {
  const cancel = new AbortController()
  const abort = (): void => cancel.abort(new DocketError('cancelled', 'Cancelled.'))
  process.once('SIGINT', abort).once('SIGTERM', abort)
  try {
    return await work(cancel.signal, showProgress(label))
  } finally {
    process.off('SIGINT', abort).off('SIGTERM', abort)
    showStatusLine('')
  }
}

/** Standard output, a pipe or a device gets nothing until all of it is ready. */
export async function deliver<Result>(
  out: string | undefined,
  writeFile: (path: string) => Promise<Result>,
): Promise<Result> {
  const existing = out === undefined ? undefined : statSync(out, { throwIfNoEntry: false })
  if (existing?.isDirectory()) throw new DocketError('usage', `${out} is a folder. Give the name of a file.`)
  if (out !== undefined && (!existing || existing.isFile())) return writeFile(resolve(out))
  // The draft is deleted while it is open, so that none is left if Ctrl+C ends a slow copy.
  const [result, fd] = await withTemporaryFolder(async (folder) => {
    const path = join(folder, 'export')
    return [await writeFile(path), openSync(path, 'r')] as const
  })
  const draft = createReadStream('', { fd, highWaterMark: 2 ** 20 })
  const copied =
    out === undefined ? pipeline(draft, process.stdout, { end: false }) : pipeline(draft, createWriteStream(out))
  await copied.catch((error: unknown) => {
    if (codeOf(error) !== 'EPIPE') throw error
  })
  return result
}

export async function requireConsent(question: string, detail: string, { yes }: { yes?: boolean }): Promise<void> {
  if (yes) return
  if (!process.stdin.isTTY) throw new DocketError('usage', `${question} ${detail} Add --yes to go ahead.`)
  const answer = await askLine(terminalSafe(question), [detail], '[y/N] ', new AbortController().signal)
  if (!isYes(answer)) throw new DocketError('cancelled', 'Nothing was changed.')
}
