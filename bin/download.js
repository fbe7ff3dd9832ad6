import { spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { cachedElectron, cacheFolder, FALLBACK_VERSION, pinnedVersion } from './electron.js'

/** Notices go to standard error, which keeps standard output for results. */
const quietly = (cwd) => ({ cwd, stdio: ['ignore', 2, 2] })

/** Electron's own package downloads the build and checks it against the checksums that it carries. */
function official(staging) {
  writeFileSync(join(staging, 'package.json'), JSON.stringify({ dependencies: { electron: pinnedVersion() } }))
  // A shell, because npm is a batch file on Windows.
  const npm =
    'npm install --prefix . --no-global --ignore-scripts --no-audit --no-fund --no-engine-strict --loglevel error'
  if (spawnSync(npm, { ...quietly(staging), shell: true }).status !== 0) return undefined
  const install = spawnSync(process.execPath, ['node_modules/electron/install.js'], { cwd: staging, encoding: 'utf8' })
  if (install.status === 0) return join(staging, 'node_modules/electron/dist')
  console.error(install.stderr.replace(/^\s+at .*\n/gm, '').trim())
  return undefined
}

function fromConda(staging) {
  if (process.platform !== 'linux' || process.arch !== 'x64' || spawnSync('micromamba', ['--version']).error)
    return undefined
  console.error(`That download is out of reach. Using Electron ${FALLBACK_VERSION} from conda-forge instead.`)
  const { status } = spawnSync('bash', [join(import.meta.dirname, 'electron-from-conda.sh')], quietly(staging))
  return status === 0 ? join(staging, 'electron') : undefined
}

/** The folder appears whole or not at all, also when this is interrupted or two commands start at once. */
function install(version, source) {
  const staging = mkdtempSync(join(cacheFolder, 'download-'))
  try {
    const fetched = source(staging)
    if (fetched && !existsSync(cachedElectron(version))) renameSync(fetched, cachedElectron(version))
    return fetched !== undefined
  } finally {
    rmSync(staging, { recursive: true, force: true })
  }
}

/** True if Electron is now in the cache. */
export function downloadElectron() {
  console.error(`Downloading Electron ${pinnedVersion()} to ${cacheFolder}. This happens once.`)
  try {
    mkdirSync(cacheFolder, { recursive: true })
    return install(pinnedVersion(), official) || install(FALLBACK_VERSION, fromConda)
  } catch (error) {
    console.error(error.message)
    return false
  }
}
