import type { DocketEvent, Question } from '../../shared/events/index.ts'
import type { Budget } from '../../shared/launch.ts'

/** What a run has used, against its budget. */
export class Spending {
  readonly #budget: Budget
  #tokens = 0
  #workedMs = 0
  #since = performance.now()
  #waits = 0
  #allowed = { tokens: 0, workedMs: 0 }

  constructor(budget: Budget = {}) {
    this.#budget = budget
    this.renew()
  }

  observe({ type, data }: DocketEvent): void {
    if (type === 'usage.recorded') this.#tokens += (data.inputTokens ?? 0) + (data.outputTokens ?? 0)
  }

  /** Time spent waiting for a person does not count. */
  async whileWaiting<Result>(wait: () => Result): Promise<Awaited<Result>> {
    this.#count()
    this.#waits++
    try {
      return await wait()
    } finally {
      this.#count()
      this.#waits--
    }
  }

  /** The question to ask, once the budget is used up. */
  overrun(): Question | undefined {
    this.#count()
    const spent = this.#tokens >= this.#allowed.tokens || this.#workedMs >= this.#allowed.workedMs
    return spent ? { kind: 'budget', tokens: this.#tokens, workedMs: Math.round(this.#workedMs) } : undefined
  }

  /** Allows as much again. */
  renew(): void {
    const { tokens = Infinity, minutes = Infinity } = this.#budget
    this.#allowed = { tokens: this.#tokens + tokens, workedMs: this.#workedMs + minutes * 60_000 }
  }

  #count(): void {
    const now = performance.now()
    if (this.#waits === 0) this.#workedMs += now - this.#since
    this.#since = now
  }
}
