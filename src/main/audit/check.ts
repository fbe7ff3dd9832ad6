// The whole check of a stored session: its events, and then what the views show of them.
import { isHeadProblem, type Verification } from '../../shared/audit/record.ts'
import { codeOf } from '../../shared/errors.ts'
import { readCheckedDigest, Replica, saveCheckedDigest } from './derived-check.ts'
import type { Connection } from '../store/connection.ts'
import { rebuildProjection } from '../store/derived.ts'
import { isStoreFailure } from '../store/failures.ts'
import { sessionKey } from '../store/keys.ts'
import { readHead } from '../store/log.ts'
import { countEvents } from '../store/sessions.ts'
import { half, type Tick, untracked } from '../platform/progress.ts'
import type { Expectations } from '../chain/verify/expectations.ts'
import { reasons } from '../chain/verify/messages.ts'
import { verifyStored } from '../seals/verify-stored.ts'

/** Below this many events, rebuilding the derived rows to compare them costs less than caching the result. */
const WORTH_REMEMBERING = 2000

const updateLedger = async (db: Connection, sessionId: string, tick: Tick): Promise<void> =>
  (await import('../ledger/update.ts')).updateLedger(db, sessionId, () => tick(0.5))

async function viewsFollowEvents(db: Connection, replica: Replica, sessionId: string, tick: Tick): Promise<boolean> {
  const { count } = readHead(db, sessionId)
  let mayLag = false
  if (replica.isLedgerCurrent(sessionId) === false)
    await updateLedger(db, sessionId, tick).catch((error: unknown) => {
      // SQLITE_ERROR comes from rows that cannot be read, and the others from a store that cannot be written.
      if (!isStoreFailure(error) || codeOf(error) === 'SQLITE_ERROR') throw error
      mayLag = true
    })
  const { follows, toRemember } = await replica.inSnapshot(async () => {
    const ledger = replica.isLedgerCurrent(sessionId)
    // The ledger lags while the session grows or the store cannot be written. It is compared at the next check.
    const withLedger = ledger !== false || (!mayLag && readHead(replica, sessionId).count === count)
    const literal =
      count >= WORTH_REMEMBERING ? replica.digest('stored', sessionId, withLedger, { literal: true }) : undefined
    if (literal && literal === readCheckedDigest(db, sessionId)) return { follows: true }
    rebuildProjection(replica, sessionKey(replica, sessionId), sessionId)
    if (ledger) await updateLedger(replica, sessionId, tick)
    const isSame = replica.digest('stored', sessionId, withLedger) === replica.digest('main', sessionId, withLedger)
    return { follows: isSame, toRemember: isSame ? literal : undefined }
  })
  try {
    if (toRemember) saveCheckedDigest(db, sessionId, toRemember)
  } catch {
    // A store that cannot be written can still be checked.
  }
  return follows
}

/** Checks sessions one after another. Derived rows that differ from the events are made again. */
export class SessionChecker {
  readonly #db: Connection
  #replica?: Replica

  constructor(db: Connection) {
    this.#db = db
  }

  async check(sessionId: string, expectations: Expectations = {}, tick = untracked): Promise<Verification> {
    const db = this.#db
    const verification = verifyStored(db, sessionId, expectations, half(tick, 0))
    const replica = (this.#replica ??= new Replica(db))
    // A session that fails verification must still be listed and readable.
    if (
      verification.problem &&
      verification.events > 0 &&
      isHeadProblem(verification.problem.code) &&
      countEvents(db, sessionId) === 0
    )
      replica.repair(db, sessionId)
    if (!verification.ok) return verification
    const follows = (): Promise<boolean> =>
      viewsFollowEvents(db, replica, sessionId, half(tick, 1)).catch((error: unknown) => {
        // Rows that cannot even be read differ too.
        if (error instanceof SyntaxError || error instanceof TypeError || /JSON/.test(String(error))) return false
        throw error
      })
    if (await follows()) return verification
    replica.repair(db, sessionId)
    await updateLedger(db, sessionId, half(tick, 1))
    if (await follows()) return { ...verification, viewsRebuilt: true }
    const problem = { line: 1, code: 'views-differ' as const, reason: reasons['views-differ']() }
    return { ...verification, ok: false, signerChecked: false, receipt: null, problem }
  }

  close(): void {
    this.#replica?.close()
  }
}

export async function checkSession(
  db: Connection,
  sessionId: string,
  expectations?: Expectations,
  tick?: Tick,
): Promise<Verification> {
  const checker = new SessionChecker(db)
  return checker.check(sessionId, expectations, tick).finally(() => checker.close())
}
