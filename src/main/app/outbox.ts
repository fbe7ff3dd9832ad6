import type { Delivery } from '../../shared/api/index.ts'
import type { Batch } from '../../shared/api/wire.ts'

const FRAME_MS = 16
/** No one can read more of a command's output in one frame; the stored result says how much there was. */
const OUTPUT_PER_FRAME = 128_000

/** Gathers events, so that the page gets at most one message a frame. The first after a quiet spell goes at once. */
export class Outbox {
  readonly #send: (batch: Batch) => void
  #batch: Batch = []
  #sentAt = 0

  constructor(send: (batch: Batch) => void) {
    this.#send = send
  }

  add(subscriptionId: number, delivery: Delivery): void {
    if (this.#batch.push([subscriptionId, delivery]) > 1) return
    setTimeout(() => this.#flush(), Math.max(0, this.#sentAt + FRAME_MS - performance.now()))
  }

  #flush(): void {
    const sent = new Map<string, number>()
    const latestFirst = this.#batch.reverse().filter(([id, [event]]) => {
      if (event.type !== 'tool.output_delta') return true
      const key = `${id} ${event.data.callId}`
      const before = sent.get(key) ?? 0
      sent.set(key, before + event.data.delta.length)
      return before < OUTPUT_PER_FRAME
    })
    this.#batch = []
    this.#sentAt = performance.now()
    this.#send(latestFirst.reverse())
  }
}
