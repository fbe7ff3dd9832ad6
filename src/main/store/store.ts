import { type Remote, Thread } from '../threads/thread.ts'
import type { Connection } from './connection.ts'
import type * as operations from './operations.ts'

type Operations = {
  [Name in keyof typeof operations]: (typeof operations)[Name] extends (
    db: Connection,
    ...args: infer Args
  ) => infer Result
    ? (...args: Args) => Result
    : never
}

/** The database, on two threads: no query can delay the gate's commits, and neither blocks the window. */
export class Store {
  readonly home: string
  readonly read: Remote<Operations>
  readonly write: Remote<Operations>
  readonly #threads: Thread<Operations>[]

  constructor(home: string) {
    const [reader, writer] = [new Thread<Operations>('store', home), new Thread<Operations>('store', home)]
    this.home = home
    this.read = reader.call
    this.write = writer.call
    this.#threads = [reader, writer]
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()))
  }
}
