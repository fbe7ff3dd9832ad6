// Fills the ledger's tables behind the log, since parsing commands is too slow for the path that the gate waits on.
import { setImmediate } from 'node:timers/promises'
import type { DocketEvent } from '../../shared/events/index.ts'
import { analyseCall } from '../policy/findings/analyse.ts'
import { holdsMask } from '../secrets/mask.ts'
import { type DueCall, listSessionsBehind, readLedgerBatch } from './due.ts'
import { type CallContext, contextReader } from './call-context.ts'
import { writeLedgerBatch } from './write.ts'
import { readReceived } from '../store/seals.ts'
import type { Connection } from '../store/connection.ts'
import { eventKey } from '../store/keys.ts'
import { bodyAt, eventAt } from '../store/log.ts'
import { readSession } from '../store/sessions.ts'
import type { Tick } from '../platform/progress.ts'
import { type CallAudit, changesByCommands, auditCall, withCredential } from './call-audit.ts'
import { describeCall } from '../agents/registry.ts'

/** Adds one batch of a session's calls. False once the ledger has caught up with it. */
async function advance(db: Connection, sessionId: string): Promise<boolean> {
  const due = db.read(() => {
    const batch = readLedgerBatch(db, sessionId)
    return batch && { batch, summary: readSession(db, sessionId) }
  })
  if (!due) return false
  const { batch, summary } = due
  const at = (seq: number | null): DocketEvent | undefined =>
    seq === null ? undefined : eventAt(db, eventKey(batch.session, seq))?.event
  const audited: (DueCall & CallAudit & CallContext)[] = []
  const contextOf = contextReader(db, batch.session)
  for (const due of batch.calls) {
    const { call } = due
    const called = at(call.seq)
    if (called?.type !== 'tool.called') continue
    const result = call.kind === 'write' ? at(call.resultSeq) : undefined
    const diff = result?.type === 'tool.result' ? result.data.diff : undefined
    const analysis = await analyseCall(describeCall(summary.agent, called.data), summary.folder)
    const isMasked = [call.seq, call.resultSeq].some(
      (seq) => seq !== null && holdsMask(bodyAt(db, eventKey(batch.session, seq))),
    )
    audited.push({
      ...due,
      ...contextOf(call),
      ...auditCall(call, isMasked ? withCredential(analysis) : analysis, diff, summary),
    })
  }
  const commandChanges = batch.runs.map(({ files, calls }) => changesByCommands(files, calls, summary.folder))
  writeLedgerBatch(db, batch, audited, commandChanges, {
    program: summary.agent,
    own: !readReceived(db, batch.session),
  })
  return batch.revision === 0
}

/** Brings the ledger up to date with one session, or with all, the latest first. */
export async function updateLedger(db: Connection, sessionId: string | undefined, tick: Tick): Promise<void> {
  const sessionIds = sessionId === undefined ? listSessionsBehind(db) : [sessionId]
  for (const [index, id] of sessionIds.entries()) {
    do {
      tick(index / sessionIds.length)
      // Yields, so that an update of the session on screen can run between batches.
      await setImmediate()
    } while (await advance(db, id))
  }
}
