import { setTimeout as pause } from 'node:timers/promises'
import { messageOf } from '../../../shared/errors.ts'
import type { Importer } from '../../import/importer.ts'

const RETRY_MS = 30_000

/** Follows the agents' own folders for as long as it is on. */
export class HistoryWatch {
  /** Why it is not importing just now. */
  problem?: string
  readonly #importer: Importer
  readonly #onProblem: () => void
  #stop?: AbortController

  constructor(importer: Importer, onProblem: () => void) {
    this.#importer = importer
    this.#onProblem = onProblem
  }

  get isOn(): boolean {
    return this.#stop !== undefined
  }

  turn(on: boolean): void {
    this.#stop?.abort()
    this.#stop = on ? new AbortController() : undefined
    this.problem = undefined
    if (this.#stop) void this.#follow(this.#stop.signal)
  }

  async #follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        const folders = await this.#importer.historyFolders()
        await this.#importer.watch(
          folders,
          (update) => update.type === 'problem' && !update.problem.harmless && this.#tell(update.problem.message),
          signal,
        )
      } catch (error) {
        this.#tell(messageOf(error))
        await pause(RETRY_MS, undefined, { signal }).catch(() => undefined)
        this.#tell(undefined)
      }
    }
  }

  #tell(problem: string | undefined): void {
    this.problem = problem
    this.#onProblem()
  }
}
