import type { SearchPage, SearchQuery } from '../../shared/search.ts'
import type { Connection } from '../store/connection.ts'
import { indexSome, isIndexCurrent } from './build.ts'
import { isDamage, openIndex, removeIndex, resetIndex, writeIndex } from './index-file.ts'
import { searchIndex } from './query.ts'

/** Long enough to write few index segments, and short enough that an erasure never waits long for the lock. */
const SLICE_MS = 500
const GAP_MS = 8

/** Lets whoever waits for the index's lock have it. */
const leaveGap = (): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, GAP_MS)

/** A store's search index, opened in this thread. */
export class Searcher {
  readonly #db: Connection
  #index?: Connection

  constructor(db: Connection) {
    this.#db = db
  }

  /** Returns whether more is left. */
  indexSome(): boolean {
    const more = this.#withIndex((index) => this.#db.inOnePass(() => indexSome(this.#db, index, SLICE_MS)))
    if (more) leaveGap()
    return more
  }

  /** Searches what has been indexed so far. */
  search(query: SearchQuery): SearchPage & { complete: boolean } {
    return this.#withIndex((index) => ({
      complete: isIndexCurrent(this.#db, index),
      ...searchIndex(this.#db, index, query),
    }))
  }

  /** Searches every event that is stored now. */
  searchAll(query: SearchQuery): SearchPage {
    return this.#withIndex((index) => {
      while (indexSome(this.#db, index, SLICE_MS)) leaveGap()
      return searchIndex(this.#db, index, query)
    })
  }

  reset(): void {
    this.#withIndex((index) => writeIndex(index, () => resetIndex(index)))
  }

  close(): void {
    this.#index?.close()
  }

  /** A damaged index is thrown away, since the events make it again. */
  #withIndex<Result>(work: (index: Connection) => Result): Result {
    try {
      return work((this.#index ??= openIndex(this.#db.home)))
    } catch (error) {
      if (!isDamage(error)) throw error
      this.#index?.close()
      removeIndex(this.#db.home)
      return work((this.#index = openIndex(this.#db.home)))
    }
  }
}

/** Whether an indexer would have nothing to do. Any trouble with the index is left for that to repair or report. */
export function isIndexed(db: Connection): boolean {
  let index: Connection | undefined
  try {
    return isIndexCurrent(db, (index = openIndex(db.home)))
  } catch {
    return false
  } finally {
    index?.close()
  }
}
