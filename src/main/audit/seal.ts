import type { StoredEvent } from '../../shared/events/index.ts'
import type { Store } from '../store/store.ts'
import { loadSigningKey } from './key.ts'

/**
 * Signs the chain and appends the seal to it. Undefined when there is nothing new to seal.
 * Rejects when the key is out of reach; the next seal then covers these events too.
 */
export async function sealSession(
  store: Store,
  sessionId: string,
  { afterCrash }: { afterCrash?: boolean } = {},
): Promise<StoredEvent | undefined> {
  return store.write.appendSeal(sessionId, await loadSigningKey(store), { afterCrash: afterCrash || undefined })
}
