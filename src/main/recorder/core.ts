import { messageOf } from '../../shared/errors.ts'
import { dataFolder } from '../platform/paths.ts'
import { isStoreFailure } from '../store/failures.ts'
import { Store } from '../store/store.ts'
import { EventBus } from './bus.ts'

const reporting =
  (what: string) =>
  (error: unknown): void =>
    console.error(`${what}: ${messageOf(error)}`)

/** What the sessions of one process share. The window, the command line and scripts are all built on it. */
export class Core {
  readonly store: Store
  readonly bus = new EventBus()
  #cleared?: Promise<void>

  constructor(home = dataFolder(), store = new Store(home)) {
    this.store = store
  }

  /** A record that could not be sealed is still whole, and the next seal covers it. */
  async seal(
    sessionId: string,
    { store = this.store, afterCrash }: { store?: Store; afterCrash?: boolean } = {},
  ): Promise<void> {
    try {
      // The window draws its first frame without the keys' and the store's code.
      const { sealSession } = await import('../seals/seal.ts')
      const seal = await sealSession(store, sessionId, { afterCrash })
      if (seal) this.bus.publish(seal.event, sessionId, seal.seq)
    } catch (error) {
      reporting('The record was not signed')(error)
    }
  }

  /** Closes the runs of processes that died. A store that cannot be written can still be read, so that is left for later. */
  async recover(): Promise<void> {
    await this.#recover(this.store.impatient).catch((error: unknown) => {
      if (!isStoreFailure(error)) throw error
    })
  }

  /** Makes this process the session's one owner. Returns the claim that releases it. */
  async claim(sessionId: string): Promise<string> {
    await this.#recover(this.store)
    return this.store.write.claimSession(sessionId)
  }

  /** The dead owner stays on record until the last step, so a recovery that is itself cut short is done again. */
  async #recover(store: Store): Promise<void> {
    // Every launch loads this file, and few have anything to recover.
    const { clearOldStores } = await import('../changes/old-stores.ts')
    await (this.#cleared ??= clearOldStores(store.home).catch(reporting('Old snapshots were not cleared of secrets')))
    for (const { id, owner } of await store.write.listAbandoned()) {
      const { endMarked } = await import('../platform/processes.ts')
      const { recoverChanges } = await import('../changes/recover.ts')
      await endMarked(`DOCKET_OWNER=${await store.write.markOfOwner(owner)}`)
      const changed = await recoverChanges(store, id).catch(
        reporting('The changes of an interrupted run were not measured'),
      )
      if ((await store.write.closeAbandoned(owner)) || changed) await this.seal(id, { store, afterCrash: true })
      await store.write.releaseSession(owner)
    }
    this.store.keepUp().catch(reporting('The upgrade of the database goes on at the next start'))
  }
}
