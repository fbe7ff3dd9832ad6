// Checking the stored record, and taking from it.
import { revealHidden } from '../../../shared/text.ts'
import { describeKey } from '../../audit/key.ts'
import { text as auditText } from '../../audit/messages.ts'
import { eraseForGood, onAuditThread } from '../../audit/work.ts'
import type { Desk } from '../desk.ts'
import { handle } from '../ipc.ts'
import { nullIfCancelled } from '../cancelled.ts'
import { text } from './messages.ts'

export function registerRecord({ core: { store }, page, dialogs, jobs, sessions, onQuit }: Desk): void {
  let checking: { cancel: AbortController; done: Promise<unknown> } | undefined

  /** This window keeps an idle session open for a while, which is no reason to refuse. */
  async function release(sessionId: string): Promise<void> {
    if (sessions.find(sessionId)?.busy === false) await sessions.close(sessionId)
    await store.read.requireUnowned(sessionId)
  }

  handle('record.check', ({ sessionId }) => {
    checking?.cancel.abort()
    const cancel = new AbortController()
    const done = onAuditThread(store, (work) => work.verify(sessionId, {}, cancel.signal)).catch(nullIfCancelled)
    checking = { cancel, done }
    return done
  })
  onQuit(() => {
    checking?.cancel.abort()
    return checking?.done
  })

  handle('record.compare', ({ sessionId, ...expectations }) =>
    jobs
      .run(text.checking, (...watch) => onAuditThread(store, (work) => work.verify(sessionId, expectations, ...watch)))
      .catch(nullIfCancelled),
  )
  handle('record.find', ({ sessionId, text: wanted }) => store.read.findEventsContaining(sessionId, wanted))
  handle('record.erase', async ({ sessionId, seqs, reason }) => {
    await store.read.requireErasable(sessionId, seqs)
    await release(sessionId)
    if (!(await dialogs.confirm(auditText.confirmErase(seqs), auditText.eraseDetail, text.erase))) return false
    await jobs.run(text.erasing, () => eraseForGood(store, sessionId, seqs, reason))
    for (const topic of ['sessions', 'calls', 'events', 'search']) page.changed(topic)
    return true
  })
  handle('record.delete', async ({ sessionId }) => {
    const { title } = await store.read.readSession(sessionId)
    await release(sessionId)
    if (
      !(await dialogs.confirm(
        auditText.confirmDelete(revealHidden(title || sessionId)),
        auditText.deleteDetail,
        text.delete,
      ))
    )
      return false
    await jobs.run(text.deleting, () => onAuditThread(store, (work) => work.delete(sessionId)))
    for (const topic of ['sessions', 'deletions', 'ledger', 'search']) page.changed(topic)
    return true
  })
  handle('deletions.list', ({ limit }) => store.read.listDeletions(limit))
  handle('signingKey.get', () => describeKey(store))
}
