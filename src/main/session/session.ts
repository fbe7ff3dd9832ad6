import { DocketError } from '../../shared/errors.ts'
import { type DocketEvent, type EventFor, type EventType, newEvent } from '../../shared/events/index.ts'
import type { Launch } from '../../shared/launch.ts'
import type { Mode } from '../../shared/permissions.ts'
import type { Core } from './core.ts'
import { text } from './messages.ts'
import type { SessionOptions } from './options.ts'
import { contentOf, type Prompt } from './prompt.ts'
import type { RunResult } from './run.ts'
import { Runner } from './runner.ts'

export interface Session {
  readonly id: string
  /** Hears one type of event, or all with `'*'`. Returns a function that unsubscribes. */
  on<Filter extends EventType | '*'>(type: Filter, handler: (event: EventFor<Filter>) => unknown): () => void
  /** Resolves when the run has ended, however it ended. Rejects only if it could not start. A busy session queues it. */
  sendPrompt(prompt: Prompt): Promise<RunResult>
  /** Ends the run and its commands, and drops queued prompts. */
  stop(): Promise<void>
  setMode(mode: Mode): Promise<void>
  /** Stops, and lets go of the session so that another process can resume it. */
  close(): Promise<void>
}

interface Turn extends PromiseWithResolvers<RunResult> {
  take(): Promise<RunResult>
}

/** A session in this process: its prompts in order, and its subscribers. */
export class LiveSession implements Session {
  readonly id: string
  readonly #core: Core
  readonly #runner: Runner
  readonly #keepWarmMs: number
  readonly #queue: Turn[] = []
  #working?: Promise<void>
  #cooling?: NodeJS.Timeout
  #closed = false

  constructor(core: Core, id: string, launch: Launch, options: SessionOptions) {
    this.id = id
    this.#core = core
    this.#keepWarmMs = options.keepWarmMs ?? 0
    this.#runner = new Runner(core, id, launch, options)
    this.#runner.onWake = (finish) => void this.#enqueue(finish, 'unshift').catch(() => undefined)
  }

  get busy(): boolean {
    return this.#working !== undefined
  }

  on<Filter extends EventType | '*'>(type: Filter, handler: (event: EventFor<Filter>) => unknown): () => void {
    return this.#core.bus.on(type, (event) => handler(event), this.id)
  }

  async sendPrompt(prompt: Prompt): Promise<RunResult> {
    const content = contentOf(prompt)
    if (this.#closed) throw new DocketError('closed', text.closed)
    const { run, attached } = this.#runner
    if (!prompt.steer || !run?.promptRecorded || run.signal.aborted || !attached) {
      return this.#enqueue(() => this.#runner.execute(content), prompt.steer ? 'unshift' : 'push')
    }
    await attached.engine.send(content, true)
    await this.#working
    return run.result
  }

  async stop(): Promise<void> {
    for (const { reject } of this.#queue.splice(0)) reject(new DocketError('stopped', text.stoppedFirst))
    await this.#runner.stop()
    if (!this.#runner.recorder.problem) await this.#working
  }

  async setMode(mode: Mode): Promise<void> {
    if (mode === 'autonomous' && this.busy && !this.#runner.confined) throw new DocketError('busy', text.needsRestart)
    await this.#runner.setMode(mode)
  }

  rulesChanged(): Promise<void> {
    return this.#runner.rulesChanged()
  }

  /** Calls `join` at a point in the stream of events, with what was streaming at that point. */
  catchUp(join: (streaming: DocketEvent[]) => unknown): Promise<unknown> {
    const { attached, recorder } = this.#runner
    const streaming = attached?.engine.translator.streaming() ?? []
    if (recorder.problem) return Promise.resolve(join([newEvent('session.held', { problem: recorder.problem })]))
    return recorder.inTurn(() => join(streaming))
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#runner.recorder.abandonIfHeld()
    await this.stop()
    await this.#working
    clearTimeout(this.#cooling)
    await this.#runner.release()
  }

  #enqueue(take: Turn['take'], where: 'push' | 'unshift'): Promise<RunResult> {
    const turn = { ...Promise.withResolvers<RunResult>(), take }
    this.#queue[where](turn)
    this.#working ??= this.#work()
    return turn.promise
  }

  async #work(): Promise<void> {
    clearTimeout(this.#cooling)
    for (let turn; (turn = this.#queue.shift());) await turn.take().then(turn.resolve, turn.reject)
    this.#working = undefined
    this.#cooling = setTimeout(() => void this.#runner.release(), this.#keepWarmMs)
  }
}
