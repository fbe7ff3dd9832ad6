// The one place that knows where Electron's binary is. On Node 20 every command waits for this file, and `import`
// would load every lazy part of these modules.
const { existsSync, readFileSync } = process.getBuiltinModule('node:fs')
const { homedir } = process.getBuiltinModule('node:os')
const path = process.getBuiltinModule('node:path')

const root = path.join(import.meta.dirname, '..')

const EXECUTABLE =
  { darwin: 'Electron.app/Contents/MacOS/Electron', win32: 'electron.exe' }[process.platform] ?? 'electron'

/** For machines that cannot reach the official download. See electron-from-conda.sh. */
export const FALLBACK_VERSION = '41.1.0'

export const pinnedVersion = () =>
  JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8')).devDependencies.electron

/** Outside the package, which an upgrade replaces and which may belong to root. */
export const cacheFolder = path.join(process.env.XDG_CACHE_HOME || path.join(homedir(), '.cache'), 'docket')

export const cachedElectron = (version) => path.join(cacheFolder, `electron-${version}`)

/** Chromium refuses to start its sandbox as root. */
export const windowFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : []

export function findElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const folders = override
    ? [override]
    : [path.join(root, 'node_modules/electron/dist'), cachedElectron(pinnedVersion()), cachedElectron(FALLBACK_VERSION)]
  return folders.map((folder) => path.join(folder, EXECUTABLE)).find(existsSync)
}

/** Fetches Electron if this is its first use. Without it nothing can go on, so a failure ends the process. */
export async function requireElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH
  const found = findElectron()
  if (found) return found
  if (override) {
    console.error(`docket: ELECTRON_OVERRIDE_DIST_PATH names ${override}, but there is no ${EXECUTABLE} in it.`)
    process.exit(1)
  }
  const { downloadElectron } = await import('./download.js')
  if (downloadElectron()) return findElectron()
  console.error(
    'docket: Electron could not be downloaded. Check the network, or set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds a copy.',
  )
  process.exit(1)
}
