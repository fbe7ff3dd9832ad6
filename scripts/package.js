// Builds this system's installers in dist/. Arguments go to electron-builder: `npm run package -- --linux tar.gz`.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { cachedElectron, FALLBACK_VERSION, findElectron } from '../bin/electron.js'
import { run } from './run.js'
import { setUp } from './setup.js'

await setUp([])

// electron-builder fetches the pinned Electron itself, unless another is standing in for it.
const fallback = cachedElectron(FALLBACK_VERSION)
const standIn = process.env.ELECTRON_OVERRIDE_DIST_PATH || (findElectron().startsWith(fallback) && fallback)
const electron = standIn
  ? [`-c.electronDist=${standIn}`, `-c.electronVersion=${readFileSync(join(standIn, 'version'), 'utf8').trim()}`]
  : []

// Debian's 7-Zip saves a download.
const sevenZip = existsSync('/usr/bin/7zz') ? { ELECTRON_BUILDER_7ZIP_PATH: '/usr/bin/7zz' } : {}

run(
  process.execPath,
  ['node_modules/electron-builder/cli.js', '--publish=never', ...electron, ...process.argv.slice(2)],
  {
    NO_UPDATE_NOTIFIER: '1',
    ...sevenZip,
  },
)
