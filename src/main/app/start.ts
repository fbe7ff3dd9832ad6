import { setTimeout as pause } from 'node:timers/promises'
import { app } from 'electron'
import { z } from 'zod'
import { readSettings } from '../config/settings.ts'
import { Core } from '../recorder/core.ts'
import type { AppContext } from './context.ts'
import { keepErrorLog } from './error-log.ts'
import { applyPreferences, registerFirstPaint } from './first-paint.ts'
import { serveRequests } from './ipc.ts'
import { Page } from './page.ts'
import { watchRecords } from './store-watch.ts'
import { readWindowState, rememberWindow } from './window-state.ts'
import { bringForward, createWindow } from './window.ts'

/** If the page is not ready by then, the features load all the same. */
const FIRST_PAINT_PATIENCE_MS = 1000

const sessionIn = (argv: string[]): string | undefined =>
  argv.find((arg) => arg.startsWith('--session='))?.slice('--session='.length)

export async function start(): Promise<void> {
  keepErrorLog()
  // This thread checks only small inputs, for which compiling a schema costs more than it saves.
  z.config({ jitless: true })
  const core = new Core()
  const recordListeners: ((sessionIds: string[]) => void)[] = []
  // The store opens on its own thread while Chromium starts.
  const quitTasks: (() => unknown)[] = [
    watchRecords(core, (sessionIds) => recordListeners.forEach((listener) => listener(sessionIds))),
  ]
  await app.whenReady()
  applyPreferences(readSettings())

  const remembered = readWindowState()
  const page = new Page(createWindow(sessionIn(process.argv), remembered.bounds))
  const context: Pick<AppContext, 'core' | 'page' | 'onRecorded' | 'onQuit'> = {
    core,
    page,
    onRecorded: (listener) => void recordListeners.push(listener),
    onQuit: (task) => void quitTasks.push(task),
  }
  context.onRecorded((sessionIds) => page.notify({ type: 'recorded', sessionIds }))
  rememberWindow(context, remembered)
  // Loading the features would take this thread and a processor from the page's first drawing.
  const registered = Promise.race([registerFirstPaint(core), pause(FIRST_PAINT_PATIENCE_MS)]).then(async () => {
    const { registerFeatures } = await import('./features.ts')
    // Closing the window has already begun to quit.
    if (!page.window.isDestroyed()) registerFeatures(context, quitTasks)
  })
  serveRequests(registered)

  app.on('second-instance', (_event, argv) => {
    const sessionId = sessionIn(argv)
    const navigate = (): void => (sessionId ? page.notify({ type: 'navigate', sessionId }) : undefined)
    if (page.window.isDestroyed()) return
    if (page.window.webContents.isLoading()) page.window.webContents.once('did-stop-loading', navigate)
    else navigate()
    bringForward(page.window)
  })
  app.on('activate', () => bringForward(page.window))
  await registered
}
