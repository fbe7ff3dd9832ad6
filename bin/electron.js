// The one place that knows where Electron's binary is.
import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'

const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ?? 'electron'

/** Where the set-up script puts the conda-forge runtime when the official download is out of reach. */
export const fallbackFolder = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'docket', 'electron-41.1.0')

const packageFolder = () => dirname(createRequire(import.meta.url).resolve('electron'))

export function findElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  if (override) return join(override, EXECUTABLE)
  return [join(packageFolder(), 'dist'), fallbackFolder].map((folder) => join(folder, EXECUTABLE)).find(existsSync)
}

/** Fetches the official build. Its notices go to standard error, which keeps standard output for results. */
export function downloadElectron() {
  spawnSync(process.execPath, [join(packageFolder(), 'install.js')], { stdio: ['ignore', 2, 2] })
  return findElectron()
}

/** Chromium refuses to start its sandbox as root. */
export const windowFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : []

export function requireElectron() {
  const electron = findElectron() ?? downloadElectron()
  if (electron) return electron
  console.error('Electron could not be downloaded. Check the network, or set ELECTRON_OVERRIDE_DIST_PATH to a copy.')
  process.exit(1)
}
