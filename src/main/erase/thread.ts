import type { SecretReach } from '../../shared/audit/record.ts'
import type { Store } from '../store/store.ts'
import { onNewThread } from '../platform/threads/thread.ts'
import { withSigningKey } from '../seals/key.ts'
import type { eraseWork } from './work.ts'

export const onEraseThread = onNewThread<typeof eraseWork>('record')

export type EraseQueries = typeof import('./queries.ts') & typeof import('./secret-queries.ts')

export const eraseAndSeal = (store: Store, sessionId: string, seqs: number[], reason?: string): Promise<void> =>
  withSigningKey(store, (key) => onEraseThread(store, (work) => work.erase(sessionId, seqs, reason, key)))

export const eraseEverywhere = (store: Store, secret: string, reason?: string): Promise<SecretReach> =>
  withSigningKey(store, (key) => onEraseThread(store, (work) => work.eraseSecret(secret, reason, key)))

export const reapplyRemovals = (store: Store): Promise<string[]> =>
  withSigningKey(store, (key) => onEraseThread(store, (work) => work.applyRemovals(key)))
