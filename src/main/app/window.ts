import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme } from 'electron'
import { packageRoot } from '../paths.ts'

export const PAGE_URL = pathToFileURL(join(packageRoot, 'out/renderer/index.html')).href

export function createWindow(
  sessionId: string | undefined,
  overrides?: BrowserWindowConstructorOptions,
): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Docket',
    width: 1360,
    height: 820,
    minWidth: 900,
    minHeight: 600,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#161618' : '#ffffff',
    ...overrides,
    webPreferences: {
      preload: join(packageRoot, 'out/preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      // The spell checker downloads its dictionaries.
      spellcheck: false,
    },
  })
  const { webContents } = window
  webContents.setWindowOpenHandler(() => ({ action: 'deny' }))
  webContents.on('will-navigate', (event) => {
    if (event.url.split('#')[0] !== PAGE_URL) event.preventDefault()
  })
  webContents.on('render-process-gone', (_, { reason }) => {
    if (reason !== 'clean-exit' && reason !== 'launch-failed') webContents.reload()
  })
  webContents.session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  webContents.session.setPermissionCheckHandler(() => false)
  void window.loadURL(sessionId ? `${PAGE_URL}#session=${encodeURIComponent(sessionId)}` : PAGE_URL)
  return window
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.show()
}
