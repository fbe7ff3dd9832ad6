import { app } from 'electron'
import { logError } from '../store/error-log.ts'

/** An app opened from the desktop has no terminal, so its errors go to a file as well. */
export function keepErrorLog(): void {
  const show = console.error
  console.error = (...parts: unknown[]) => {
    logError(...parts)
    show(...parts)
  }
  process.on('uncaughtExceptionMonitor', (error) => logError(error))
  process.on('unhandledRejection', (error) => console.error(error))
  app.on('render-process-gone', (_event, _contents, { reason }) => console.error(`The page's process ended: ${reason}`))
  app.on('web-contents-created', (_event, contents) =>
    contents.on('console-message', ({ level, message }) => level === 'error' && logError('In the page:', message)),
  )
}
