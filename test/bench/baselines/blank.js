// A blank Electron window, of the size of Docket's and sandboxed like it.
import { join } from 'node:path'
import { app, BrowserWindow, Menu } from 'electron'

app.setPath('userData', process.env.DOCKET_HOME)
Menu.setApplicationMenu(null)
void app.whenReady().then(() => {
  const window = new BrowserWindow({ width: 1360, height: 820, webPreferences: { spellcheck: false } })
  return window.loadFile(join(import.meta.dirname, 'blank.html'))
})
