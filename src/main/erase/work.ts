// Long work, which runs on a thread and a connection of its own.
import type { SecretReach } from '../../shared/audit/record.ts'
import { applyRemovals, deleteSession, eraseEvents } from './removal.ts'
import type { SigningKey } from '../chain/signature.ts'
import { db } from '../store/in-thread.ts'

export const eraseWork = {
  erase: (sessionId: string, seqs: number[], reason: string | undefined, key: SigningKey): void =>
    eraseEvents(db(), sessionId, seqs, reason, key),

  findSecret: async (secret: string): Promise<SecretReach> =>
    (await import('./erase-secret.ts')).findSecret(db(), secret),

  eraseSecret: async (secret: string, reason: string | undefined, key: SigningKey): Promise<SecretReach> =>
    (await import('./erase-secret.ts')).eraseSecret(db(), secret, reason, key),

  applyRemovals: (key: SigningKey): string[] => applyRemovals(db(), key),

  delete: (sessionId: string): ReturnType<typeof deleteSession> => deleteSession(db(), sessionId),
}
