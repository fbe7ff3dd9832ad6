interface Turn {
  take(): Promise<void>
  reject(reason: unknown): void
  sure?: boolean
}

interface Placing {
  /** Ahead of those that wait. */
  first?: boolean
  /** It stays in the queue when `drop` is called. */
  sure?: boolean
  signal?: AbortSignal
}

/** Work done one piece at a time. When there has been none for a while, it calls `rest`. */
export class TurnQueue {
  /** Resolves when the piece that is being done has ended. */
  inHand = Promise.resolve()
  readonly #restAfterMs: number
  readonly #rest: () => Promise<void>
  #waiting: Turn[] = []
  #working?: Promise<void>
  #resting?: NodeJS.Timeout

  constructor(restAfterMs: number, rest: () => Promise<void>) {
    this.#restAfterMs = restAfterMs
    this.#rest = rest
  }

  get busy(): boolean {
    return this.#working !== undefined
  }

  get hasWaiting(): boolean {
    return this.#waiting.length > 0
  }

  add<Result>(work: () => Promise<Result>, { first, sure, signal }: Placing): Promise<Result> {
    signal?.throwIfAborted()
    const { promise, resolve, reject } = Promise.withResolvers<Result>()
    const turn: Turn = { sure, reject, take: () => work().then(resolve, reject) }
    signal?.addEventListener('abort', () => this.#remove((each) => each === turn, signal.reason), { once: true })
    this.#waiting[first ? 'unshift' : 'push'](turn)
    this.#working ??= this.#work()
    return promise
  }

  /** Rejects the work that has not begun. */
  drop(reason: unknown): void {
    this.#remove(({ sure }) => !sure, reason)
  }

  async done(): Promise<void> {
    await this.#working
  }

  async close(): Promise<void> {
    await this.#working
    clearTimeout(this.#resting)
  }

  #remove(matches: (turn: Turn) => boolean, reason: unknown): void {
    for (const turn of this.#waiting.filter(matches)) turn.reject(reason)
    this.#waiting = this.#waiting.filter((turn) => !matches(turn))
  }

  async #work(): Promise<void> {
    clearTimeout(this.#resting)
    for (let turn; (turn = this.#waiting.shift());) await (this.inHand = turn.take())
    this.#working = undefined
    this.restLater()
  }

  /** Begins the wait for `rest` anew, unless there is work. */
  restLater(): void {
    clearTimeout(this.#resting)
    if (this.#working) return
    this.#resting = setTimeout(() => void this.#rest(), this.#restAfterMs)
  }
}
