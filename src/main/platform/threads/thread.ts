import { getCompileCacheDir } from 'node:module'
import { dirname } from 'node:path'
import { Worker } from 'node:worker_threads'
import { DocketError } from '../../../shared/errors.ts'
import { language } from '../../../shared/i18n.ts'
import { workerFile } from '../paths.ts'
import type { Argument, Request, Response } from './protocol.ts'

export type Remote<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never
}

interface Pending extends PromiseWithResolvers<unknown> {
  args: unknown[]
}

/** The window keeps several threads, and V8 would let each hold tens of megabytes of garbage. */
const resourceLimits = process.type === 'browser' ? { maxYoungGenerationSizeMb: 12 } : {}

function encode(value: unknown): Argument {
  if (typeof value === 'function') return { callback: true }
  if (!(value instanceof AbortSignal)) return { value }
  const abortFlag = new Int32Array(new SharedArrayBuffer(4)).fill(value.aborted ? 1 : 0)
  value.addEventListener('abort', () => Atomics.store(abortFlag, 0, 1), { once: true })
  return { abortFlag }
}

/**
 * Calls the functions that `src/main/workers/NAME.ts` serves. An argument may be a callback or an `AbortSignal`.
 * The worker starts on first use, and keeps the process alive only while a call is open.
 */
export class Thread<Functions> {
  readonly call = new Proxy({} as Remote<Functions>, {
    get:
      (_, name: string) =>
      (...args: unknown[]) =>
        this.#send(name, args),
  })

  readonly #entry: string
  readonly #home: string
  readonly #pending = new Map<number, Pending>()
  #worker?: Worker
  #lastId = 0
  #idle?: NodeJS.Timeout

  constructor(entry: string, home: string) {
    this.#entry = entry
    this.#home = home
  }

  /** Waits for open calls, since ending a thread inside native code can take the process with it. */
  async close(): Promise<void> {
    while (this.#pending.size > 0) await Promise.allSettled([...this.#pending.values()].map(({ promise }) => promise))
    const worker = this.#worker
    this.#worker = undefined
    await worker?.terminate()
  }

  /** Frees the thread's memory if no call is open now and none comes for so long. A later call starts it again. */
  closeIfIdleFor(ms: number): void {
    clearTimeout(this.#idle)
    if (this.#pending.size === 0) this.#idle = setTimeout(() => void this.close(), ms).unref()
  }

  #send(name: string, args: unknown[]): Promise<unknown> {
    clearTimeout(this.#idle)
    const worker = (this.#worker ??= this.#start())
    const request: Request = { id: ++this.#lastId, name, args: args.map(encode), language: language() }
    const pending = { ...Promise.withResolvers(), args }
    worker.postMessage(request)
    this.#pending.set(request.id, pending)
    worker.ref()
    return pending.promise
  }

  #start(): Worker {
    // A thread takes no compile cache from its parent. Node adds a folder for its version to the one that it is given.
    const cache = getCompileCacheDir()
    const env = { ...process.env, ...(cache && { NODE_COMPILE_CACHE: dirname(cache) }) }
    // The host's own flags, such as --input-type or a test runner's loader, are not meant for this file.
    const worker = new Worker(workerFile(this.#entry), { workerData: this.#home, execArgv: [], env, resourceLimits })
    worker.on('message', (response: Response) => this.#receive(response))
    const lost = (error: unknown): void => {
      if (this.#worker !== worker) return
      this.#worker = undefined
      for (const { reject } of this.#pending.values()) reject(error)
      this.#pending.clear()
    }
    worker.on('error', lost).on('exit', (code) => lost(new Error(`The ${this.#entry} thread ended with code ${code}.`)))
    return worker
  }

  #receive(response: Response): void {
    const pending = this.#pending.get(response.id)
    if (!pending) return
    if ('callback' in response)
      return (pending.args[response.callback] as (...args: unknown[]) => void)(...response.args)
    this.#pending.delete(response.id)
    if (this.#pending.size === 0) this.#worker?.unref()
    if ('result' in response) return pending.resolve(response.result)
    const { message, code, stack, expected } = response.error
    pending.reject(
      Object.assign(expected ? new DocketError(code ?? 'failed', message) : new Error(message), { code, stack }),
    )
  }
}

/** Makes a function that runs one piece of work on a new thread, whose memory is freed when the work ends. */
export const onNewThread =
  <Functions>(entry: string) =>
  async <Result>({ home }: { home: string }, run: (work: Remote<Functions>) => Promise<Result>): Promise<Result> => {
    const thread = new Thread<Functions>(entry, home)
    try {
      return await run(thread.call)
    } finally {
      await thread.close()
    }
  }
