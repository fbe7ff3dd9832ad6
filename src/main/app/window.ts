import { join } from 'node:path'
import { app, BrowserWindow, type BrowserWindowConstructorOptions, nativeTheme, type Rectangle, screen } from 'electron'
import { packageRoot } from '../platform/paths.ts'
import { system } from '../platform/system.ts'
import { confinePages, PAGE_URL } from './web-security.ts'

export { PAGE_URL }

// This runs on import, so that it is in force before any window exists.
confinePages()

// Windows shows notifications only for the id that the installer gave the shortcut: `appId` in electron-builder.yml.
if (system.name === 'win32') app.setAppUserModelId(app.isPackaged ? 'app.docket.desktop' : process.execPath)

const USUAL = { width: 1360, height: 820 }
const SMALLEST = { width: 900, height: 600 }

/** On Linux the window manager adds a title bar outside the bounds, and tells its height only afterwards. */
const TITLE_BAR = system.name === 'linux' ? 40 : 0

/** A place that is wholly on a screen. The screen that the window was last on may be gone, or smaller now. */
function placeOnScreen(last?: Rectangle): BrowserWindowConstructorOptions {
  const area = (last ? screen.getDisplayMatching(last) : screen.getPrimaryDisplay()).workArea
  const wanted = last ?? USUAL
  const fits = last !== undefined && last.height <= area.height
  const width = Math.min(wanted.width, area.width)
  const height = fits ? wanted.height : Math.min(wanted.height, area.height - TITLE_BAR)
  const [spareWidth, spareHeight] = [area.width - width, area.height - height]
  const within = (offset: number, spare: number): number => Math.round(Math.max(0, Math.min(offset, spare)))
  return {
    x: area.x + within(last ? last.x - area.x : spareWidth / 2, spareWidth),
    y: area.y + within(last ? last.y - area.y : (spareHeight + TITLE_BAR) / 2, spareHeight),
    width,
    height,
    minWidth: Math.min(SMALLEST.width, area.width),
    minHeight: Math.min(SMALLEST.height, area.height - TITLE_BAR),
  }
}

export function createWindow(sessionId: string | undefined, lastBounds?: Rectangle): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Docket',
    ...placeOnScreen(lastBounds),
    // Elsewhere the icon is part of the program.
    ...(system.name === 'linux' && { icon: join(packageRoot, 'resources/icons/128x128.png') }),
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? '#161618' : '#ffffff',
    webPreferences: {
      preload: join(packageRoot, 'out/preload/index.cjs'),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  })
  const { webContents } = window
  webContents.on('render-process-gone', (_, { reason }) => {
    // A reload from inside this event takes the whole app down.
    if (reason !== 'clean-exit' && reason !== 'launch-failed')
      setImmediate(() => window.isDestroyed() || webContents.reload())
  })
  void window.loadURL(sessionId ? `${PAGE_URL}#session=${encodeURIComponent(sessionId)}` : PAGE_URL)
  // The docket command waits for this. If it has gone, nobody needs to know.
  process.send?.('opened', () => undefined)
  return window
}

export function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore()
  window.show()
}
