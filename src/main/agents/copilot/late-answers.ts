import type { RawEvent } from './raw-event.ts'

/** In case the runtime never reports the end of a turn. */
const PATIENCE_MS = 1000

const IDLE = ['assistant.idle', 'session.idle']
const TURN_ENDS = ['model.turn_ended', 'abort', 'session.error']

/**
 * The runtime sends most of the main agent's `model.*` events apart from the rest, and they can come after it is idle.
 * Only they show a refusal, so the idle event, and all that follows it, waits here for `model.turn_ended`.
 */
export class LateAnswers {
  readonly #pass: (raw: RawEvent) => void
  readonly #held: RawEvent[] = []
  #isInTurn = false
  #patience?: NodeJS.Timeout

  constructor(pass: (raw: RawEvent) => void) {
    this.#pass = pass
  }

  take(raw: RawEvent): void {
    const type = raw.agentId ? '' : raw.type
    if (type === 'model.call_start') this.#isInTurn = true
    if (this.#isInTurn && IDLE.includes(type)) this.#patience ??= setTimeout(() => this.#endTurn(), PATIENCE_MS).unref()
    if (this.#patience && type !== 'model.message') this.#held.push(raw)
    else this.#pass(raw)
    if (TURN_ENDS.includes(type)) this.#endTurn()
  }

  #endTurn(): void {
    clearTimeout(this.#patience)
    this.#patience = undefined
    this.#isInTurn = false
    for (const raw of this.#held.splice(0)) this.#pass(raw)
  }
}
