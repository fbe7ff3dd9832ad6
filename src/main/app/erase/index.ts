import { revealHidden } from '../../../shared/text.ts'
import { text as eraseText } from '../../erase/messages.ts'
import { eraseEverywhere, eraseAndSeal, type EraseQueries, onEraseThread } from '../../erase/thread.ts'
import type { AppContext } from '../context.ts'
import { handle } from '../ipc.ts'
import { text } from './messages.ts'

export function registerErase({ core, page, dialogs, jobs, sessions }: AppContext): void {
  const store = core.store.with<EraseQueries>()

  handle('record.find', ({ sessionId, text: wanted }) => store.read.findEventsContaining(sessionId, wanted))
  handle('record.erase', async ({ sessionId, seqs, reason }) => {
    await store.read.requireErasable(sessionId, seqs)
    for (const id of await store.read.withForks(sessionId)) await sessions.release(id)
    if (!(await dialogs.confirm(eraseText.confirmErase(seqs), eraseText.eraseDetail, text.erase))) return false
    await jobs.run(text.erasing, () => eraseAndSeal(store, sessionId, seqs, reason))
    page.changed('sessions', 'calls', 'events', 'search', 'todos', 'images')
    return true
  })
  handle('record.eraseSecret', async ({ text: secret, reason }) => {
    const reach = await jobs.run(text.searching, () => onEraseThread(store, (work) => work.findSecret(secret)))
    for (const sessionId of reach.sessionIds) await sessions.release(sessionId)
    if (!(await dialogs.confirm(eraseText.confirmSecret(reach), eraseText.secretDetail, text.erase))) return null
    return jobs
      .run(text.erasing, () => eraseEverywhere(store, secret, reason))
      .finally(() => page.changed('sessions', 'deletions', 'calls', 'events', 'ledger', 'search', 'todos', 'images'))
  })
  handle('record.delete', async ({ sessionId }) => {
    const { title } = await store.read.readSession(sessionId)
    for (const id of await store.read.withForks(sessionId)) await sessions.release(id)
    if (
      !(await dialogs.confirm(
        eraseText.confirmDelete(revealHidden(title || sessionId)),
        eraseText.deleteDetail,
        text.delete,
      ))
    )
      return false
    await jobs.run(text.deleting, () => onEraseThread(store, (work) => work.delete(sessionId)))
    page.changed('sessions', 'deletions', 'ledger', 'search')
    return true
  })
  handle('deletions.among', ({ sessionIds }) => store.read.listNotStored(sessionIds))
  handle('deletions.list', ({ limit }) => store.read.listDeletions(limit))
}
