import type { RawEvent } from './raw-event.ts'

/** How long the model has kept an agent waiting. The runtime itself would wait for ever. */
export class StallWatch {
  /** For each agent with a model call open, when it was last heard from. */
  readonly #heardAt = new Map<string | undefined, number>()

  observe({ type, agentId }: RawEvent): void {
    if (type === 'session.idle' && !agentId) this.#heardAt.clear()
    else if (['model.call_finished', 'assistant.message', 'assistant.turn_end', 'tool.execution_start'].includes(type))
      this.#heardAt.delete(agentId)
    else if (type === 'model.call_start' || type === 'assistant.turn_start' || this.#heardAt.has(agentId))
      this.#heardAt.set(agentId, performance.now())
  }

  silentMs(): number {
    const now = performance.now()
    return now - Math.min(now, ...this.#heardAt.values())
  }
}
