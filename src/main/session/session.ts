import type { BackgroundProcess } from '../../shared/api/session-controls.ts'
import { DocketError } from '../../shared/errors.ts'
import { type DocketEvent, type EventFor, type EventType, newEvent } from '../../shared/events/index.ts'
import type { Mode } from '../../shared/permissions.ts'
import type { Message } from '../agents/launch.ts'
import { Background } from '../agents/background.ts'
import { text } from './messages.ts'
import { checkedMessage, prepared, type Prompt } from './prompt.ts'
import type { Run, RunResult } from './run.ts'
import { Runner } from './runner.ts'
import { claim, requireCapability, type SessionState } from './state.ts'
import { TurnQueue } from './turn-queue.ts'

export interface Session {
  readonly id: string
  /** Hears one type of event, or all with `'*'`. Returns a function that unsubscribes. */
  on<Filter extends EventType | '*'>(type: Filter, handler: (event: EventFor<Filter>) => unknown): () => void
  /** Resolves when the run has ended, however it ended. Rejects only if the prompt was never sent. A busy session queues it. */
  sendPrompt(prompt: Prompt): Promise<RunResult>
  /** Ends the run and its commands, and drops queued prompts. */
  stop(): Promise<void>
  setMode(mode: Mode): Promise<void>
  /** Stops, and lets go of the session so that another process can resume it. */
  close(): Promise<void>
}

/** Hears how far a prompt has come. */
interface Progress {
  /** It has left the queue. */
  taken?: () => void
  recorded?: () => void
}

/** A session in this process: its prompts in order, and its subscribers. */
export class LiveSession implements Session {
  readonly id: string
  readonly state: SessionState
  readonly #runner: Runner
  readonly #turns: TurnQueue
  #closed = false

  constructor(state: SessionState) {
    this.id = state.id
    this.state = state
    this.#runner = new Runner(state)
    this.#turns = new TurnQueue(state.options.keepWarmMs ?? 0, async () => {
      if (!this.#runner.background?.size) await this.#runner.release()
    })
    this.#runner.onWake = (finish) => void this.#turns.add(finish, { first: true, sure: true }).catch(() => undefined)
  }

  /** Agrees with what the window shows: a run that has ended is no work, unless the store is holding its end up. */
  get busy(): boolean {
    const isOver = this.#runner.windingUp && this.state.recorder.hold.problem === undefined
    return isOver ? this.#turns.hasWaiting : this.#turns.busy
  }

  on<Filter extends EventType | '*'>(type: Filter, handler: (event: EventFor<Filter>) => unknown): () => void {
    return this.state.core.bus.on(type, (event) => handler(event), this.id)
  }

  async sendPrompt(prompt: Prompt, progress: Progress = {}): Promise<RunResult> {
    const message = checkedMessage(prompt)
    if (this.#closed) throw new DocketError('closed', text.closed)
    if (message.plan) requireCapability(this.state, 'plans')
    const { current, connected } = this.#runner
    const steer = connected?.connection.steer?.bind(connected.connection)
    if (prompt.steer && steer && current?.run.promptRecorded && !current.run.signal.aborted) {
      await this.#steer(steer, current.run, message, progress)
      return current.run.result
    }
    const take = (): Promise<RunResult> => {
      progress.taken?.()
      const off = this.on('user.message_submitted', () => progress.recorded?.())
      return this.#runner.execute(message).finally(off)
    }
    return this.#turns.add(take, { first: prompt.steer, signal: prompt.signal })
  }

  async stop(): Promise<void> {
    this.#turns.drop(new DocketError('stopped', text.stoppedFirst))
    await this.#runner.stop()
    await this.state.recorder.hold.unlessHeld(this.#turns.done())
  }

  async setMode(mode: Mode): Promise<void> {
    if (mode === 'autonomous') requireCapability(this.state, 'sandbox')
    if (mode === 'autonomous' && this.busy && !this.#runner.confined) throw new DocketError('busy', text.needsRestart)
    const change = (): Promise<void> => this.#runner.setMode(mode)
    // The session is claimed first, since another process could be running it in the old mode.
    await (this.busy || this.#runner.connected ? change() : this.whileIdle(change))
  }

  /** The next prompt starts the agent again on this model, with the conversation so far. */
  async setModel(model: string): Promise<void> {
    const { core, id, recorder } = this.state
    if (model === this.state.launch.model) return
    await this.whileIdle(async () => {
      const launch = { ...this.state.launch, model }
      await core.store.write.saveLaunch(id, launch)
      this.state.launch = launch
      await recorder.commit(newEvent('session.model_changed', { model }))
    })
  }

  /** From now on, commands that the agent leaves running hold no run up, and outlast a stop. Call it before the first prompt, with `keepWarmMs` set. */
  watchBackground(onChange: () => void): void {
    ;(this.#runner.background ??= new Background()).onChange = () => {
      if (!this.#closed) this.#turns.restLater()
      onChange()
    }
  }

  get background(): BackgroundProcess[] {
    return this.#runner.background?.list() ?? []
  }

  async endBackground(id: string): Promise<void> {
    const ended = await this.#runner.background?.end(id)
    if (!ended) return
    await this.state.recorder.commit(newEvent('background.ended', { callId: ended.callId, command: ended.command }))
    if (!this.busy) await this.state.recorder.seal()
  }

  /** Records what has changed in the rules, and judges waiting requests again. */
  async rulesChanged(): Promise<void> {
    if (this.#runner.connected) await this.state.rulebook.current()
    this.#runner.current?.supervisor.gate.reconsider()
  }

  /** Does something to an idle session as its owner, with no runtime up, and seals what that records. */
  whileIdle<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#alone(() => this.#withNoRuntime(work))
  }

  /** Like `whileIdle`, for work that the agent need not start again for. Its background commands go on. */
  betweenRuns<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#alone(() =>
      this.#runner.background?.size
        ? this.#runner.holdingCalls(() => work().finally(() => this.state.recorder.seal()))
        : this.#withNoRuntime(work),
    )
  }

  /** Has the model sum up the conversation so far, to make room in its context. */
  compact(): Promise<void> {
    return this.#alone(async () => {
      requireCapability(this.state, 'compact')
      await this.#runner.compact()
      await this.state.recorder.seal()
    })
  }

  /** Calls `join` at a point in the stream of events, with what was streaming at that point. */
  async catchUp(join: (streaming: DocketEvent[]) => unknown): Promise<unknown> {
    const { recorder } = this.state
    // A handler may call this while a batch is half published. What is streaming includes the batch's rest already.
    await Promise.resolve()
    const streaming = recorder.maskStreaming(this.#runner.connected?.connection.streaming() ?? [])
    let joined: Promise<unknown> | undefined
    const joinOnce = (events: DocketEvent[]): Promise<unknown> => (joined ??= Promise.resolve(join(events)))
    await recorder.hold.unlessHeld(recorder.inTurn(() => joinOnce(streaming)))
    // While the store fails the queue stands still, so the subscriber joins now and is told of the hold.
    return joinOnce([newEvent('session.held', { problem: recorder.hold.problem })])
  }

  async close(): Promise<void> {
    this.#closed = true
    this.state.recorder.hold.close()
    await this.stop()
    await this.#turns.close()
    await this.#runner.release()
  }

  /** The runtime holds the message until the agent's next step, and drops it if the run ends first. */
  async #steer(
    steer: (message: Message) => Promise<string>,
    run: Run,
    message: Message,
    progress: Progress,
  ): Promise<void> {
    progress.taken?.()
    const ready = await prepared(this.state, message)
    // A runtime that has just been stopped would take the message for a new prompt, and work on it unrecorded.
    if (run.broken) throw new DocketError('stopped', text.stoppedFirst)
    const sending = steer(ready)
    let heard = false
    const off = this.on('user.message_submitted', async ({ data }) => {
      if (data.extra?.messageId !== (await sending.catch(() => null))) return
      heard = true
      progress.recorded?.()
    })
    await sending.then(() => this.#turns.done()).finally(off)
    if (!heard) throw new DocketError('stopped', text.stoppedFirst)
  }

  async #withNoRuntime<Result>(work: () => Promise<Result>): Promise<Result> {
    const { core, recorder } = this.state
    await this.#runner.release()
    const owner = await claim(this.state)
    try {
      return await work()
    } finally {
      await recorder.seal().finally(() => core.store.write.releaseSession(owner))
    }
  }

  async #alone<Result>(work: () => Promise<Result>): Promise<Result> {
    // Another run may wake while the last one winds up, so the work is not queued until that is over.
    if (this.#runner.windingUp && !this.busy) await this.state.recorder.hold.unlessHeld(this.#turns.inHand)
    if (this.busy) throw new DocketError('busy', text.busy)
    return this.#turns.add(work, { sure: true })
  }
}
