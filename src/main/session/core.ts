import { messageOf } from '../../shared/errors.ts'
import { sealSession } from '../audit/seal.ts'
import { dataFolder } from '../paths.ts'
import { Store } from '../store/store.ts'
import { EventBus } from './bus.ts'
import { endCommandsOf } from '../copilot/processes.ts'

/** What the sessions of one process share. The window, the command line and scripts are all built on it. */
export class Core {
  readonly store: Store
  readonly bus = new EventBus()

  constructor(home = dataFolder()) {
    this.store = new Store(home)
  }

  /** A record that could not be sealed is still whole, and the next seal covers it. */
  async seal(sessionId: string, options?: { afterCrash: boolean }): Promise<void> {
    try {
      const seal = await sealSession(this.store, sessionId, options)
      if (seal) this.bus.publish(seal.event, sessionId, seal.seq)
    } catch (error) {
      console.error(`The record was not sealed: ${messageOf(error)}`)
    }
  }

  /** Closes the runs of processes that died. */
  async recover(): Promise<void> {
    for (const sessionId of await this.store.write.recoverAbandoned()) {
      await endCommandsOf(sessionId)
      await this.seal(sessionId, { afterCrash: true })
    }
  }
}
