import { enableCompileCache } from 'node:module'
import { join } from 'node:path'
import { app, dialog, Menu } from 'electron'
import { messageOf } from '../../shared/errors.ts'
import { dataFolder, privateFolder } from '../platform/paths.ts'
import { text } from './messages.ts'

function fail(error: unknown): void {
  console.error(error)
  dialog.showErrorBox(text.cannotStart, messageOf(error))
  app.exit(1)
}

try {
  // Chromium's own files move with the data folder, and so does the lock that keeps to one window.
  const folder = privateFolder(dataFolder(), 'window')
  app.setPath('userData', folder)
  // Spares Electron building a menu of its own.
  Menu.setApplicationMenu(null)
  if (app.requestSingleInstanceLock()) {
    // The compile cache serves only later imports. Its default place is the temporary folder, where agents can write.
    enableCompileCache(join(folder, 'compiled'))
    const { start } = await import('./start.ts')
    start().catch(fail)
  } else app.quit()
} catch (error) {
  fail(error)
}
