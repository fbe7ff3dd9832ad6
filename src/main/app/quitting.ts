import { app } from 'electron'
import type { Desk } from './desk.ts'
import { text } from './messages.ts'

/** Asks first if work is running, then ends every run in good order before the process goes. */
export function registerQuitting(
  { core, page, dialogs, sessions, jobs, requests }: Desk,
  tasks: (() => unknown)[],
): void {
  let state: 'open' | 'asking' | 'closing' | 'closed' = 'open'

  async function close(): Promise<void> {
    if (state === 'closing' || state === 'closed') return
    state = 'closing'
    if (!page.window.isDestroyed()) page.window.hide()
    await Promise.allSettled([sessions.closeAll(), jobs.cancelAll()])
    await Promise.allSettled(tasks.map(async (task) => task()))
    await core.store.close()
    state = 'closed'
    app.quit()
  }

  async function askThenClose(): Promise<void> {
    const running = sessions.all().filter((session) => session.busy).length
    state = 'asking'
    requests.putOff()
    if (
      running === 0 ||
      (await dialogs.confirm(`${text.quitTitle} ${text.quitRunning(running)}`, text.quitDetail, text.quit))
    )
      return close()
    if (state === 'asking') state = 'open'
  }

  function intercept(event: { preventDefault(): void }): void {
    if (state === 'closed') return
    event.preventDefault()
    if (state === 'open') void askThenClose()
  }

  page.window.on('close', intercept)
  page.window.on('closed', () => void close())
  app.on('before-quit', intercept)
  // Electron would otherwise quit at once, before the runs are closed.
  app.on('window-all-closed', () => undefined)
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void close())
}
