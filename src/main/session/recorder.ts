import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../shared/errors.ts'
import { type DocketEvent, isEphemeral, newEvent } from '../../shared/events/index.ts'
import { maskEvent } from '../secrets/mask.ts'
import type { Core } from './core.ts'
import { text } from './messages.ts'

type Task = () => unknown

const RETRY_MS = 500

/**
 * A session's one ordered path to the store and to subscribers. A persistent event is published only once it is
 * committed, and whatever came after it waits behind it. Events that arrive during a commit share the next one.
 */
export class Recorder {
  /** Why the store is failing, while it is. */
  problem?: string
  readonly #core: Core
  readonly #sessionId: string
  #queue: (DocketEvent | Task)[] = []
  #draining = false
  #abandoned = false

  constructor(core: Core, sessionId: string) {
    this.#core = core
    this.#sessionId = sessionId
  }

  record(events: DocketEvent[]): void {
    for (const event of events) {
      if (!isEphemeral(event)) this.#enqueue(maskEvent(event))
      else if (!this.#draining) this.#core.bus.publish(event, this.#sessionId, null)
      // Deltas must not pile up behind a failing store; their text comes again, whole, in a persistent event.
      else if (!this.problem || !event.type.endsWith('_delta')) this.#enqueue(event)
    }
  }

  /** Runs the task when everything recorded so far is committed and published, and before anything later is. */
  inTurn<Result>(task: () => Result): Promise<Awaited<Result>> {
    return new Promise((resolve, reject) => {
      this.#enqueue(() =>
        this.#abandoned
          ? reject(new Error(this.problem))
          : (async (): Promise<Awaited<Result>> => await task())().then(resolve, reject),
      )
    })
  }

  /** Takes a place in the order now, for events that take a while to make. */
  recordInTurn(make: () => Promise<DocketEvent[]>): Promise<void> {
    return this.inTurn(async () => this.#publish((await make()).map(maskEvent)))
  }

  /** Resolves once these events are on disk. While the store fails, it waits. */
  commit(...events: DocketEvent[]): Promise<void> {
    this.record(events)
    return this.inTurn(() => undefined)
  }

  /** Stops waiting for a store that is failing, so that the process can end. Recovery closes the run later. */
  abandonIfHeld(): void {
    this.#abandoned = this.problem !== undefined
  }

  #enqueue(item: DocketEvent | Task): void {
    this.#queue.push(item)
    if (this.#draining) return
    this.#draining = true
    // The rest of this turn's messages from the runtime join the same commit.
    setImmediate(() => void this.#drain())
  }

  async #drain(): Promise<void> {
    while (this.#queue.length > 0) {
      const taskAt = this.#queue.findIndex((item) => typeof item === 'function')
      if (taskAt === 0) await (this.#queue.shift() as Task)()
      else await this.#publish(this.#queue.splice(0, taskAt < 0 ? this.#queue.length : taskAt) as DocketEvent[])
    }
    this.#draining = false
  }

  async #publish(events: DocketEvent[]): Promise<void> {
    const persistent = events.filter((event) => !isEphemeral(event))
    const seqs = (persistent.length > 0 ? await this.#append(persistent) : []).values()
    for (const event of events) {
      const seq = isEphemeral(event) ? null : (seqs.next().value ?? undefined)
      if (seq !== undefined) this.#core.bus.publish(event, this.#sessionId, seq)
    }
  }

  async #append(events: DocketEvent[]): Promise<(number | null)[]> {
    while (!this.#abandoned) {
      try {
        const seqs = await this.#core.store.write.appendEvents(this.#sessionId, events)
        this.#setProblem(undefined)
        return seqs
      } catch (error) {
        this.#setProblem(text.held(messageOf(error)))
        await delay(RETRY_MS)
      }
    }
    return []
  }

  #setProblem(problem: string | undefined): void {
    if (problem === this.problem) return
    this.problem = problem
    this.#core.bus.publish(newEvent('session.held', { problem }), this.#sessionId, null)
  }
}
