// Long work, which runs on a thread and a connection of its own.
import type { Verification } from '../../shared/audit/record.ts'
import { listSessionsToVerify } from '../store/heads.ts'
import { acceptSessions, listAcceptable } from './accept.ts'
import { checkSession, SessionChecker } from './check.ts'
import { withMark } from '../seals/key.ts'
import { ticker, type Watch } from '../platform/progress.ts'
import type { SigningKey } from '../chain/signature.ts'
import type { Expectations } from '../chain/verify/expectations.ts'
import { db } from '../store/in-thread.ts'

export const auditWork = {
  verify: async (sessionId: string, expectations: Expectations, ...watch: Watch): Promise<Verification> =>
    checkSession(await withMark(db()), sessionId, expectations, ticker(...watch)),

  async verifyAll(
    expectations: Expectations,
    onResult: (result: Verification) => void,
    ...watch: Watch
  ): Promise<void> {
    const [checker, tick, sessionIds] = [
      new SessionChecker(await withMark(db())),
      ticker(...watch),
      listSessionsToVerify(db()),
    ]
    try {
      for (const [index, id] of sessionIds.entries())
        onResult(await checker.check(id, expectations, (fraction) => tick((index + fraction) / sessionIds.length)))
    } finally {
      checker.close()
    }
  },

  listAcceptable: async (...watch: Watch): Promise<Verification[]> =>
    listAcceptable(await withMark(db()), ticker(...watch)),

  accept: (sessionIds: string[], reason: string | undefined, key: SigningKey): void =>
    acceptSessions(db(), sessionIds, reason, key),

  receive: async (
    path: string,
    expectations: Expectations,
    ...watch: Watch
  ): Promise<{ verification: Verification; sessionId?: string }> =>
    (await import('./received/receive.ts')).receiveFile(db(), path, expectations, ticker(...watch)),
}
