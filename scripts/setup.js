// Everything a fresh checkout needs. Each step is skipped when it has been done.
import { spawnSync } from 'node:child_process'
import { existsSync, lstatSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { requireElectron } from '../bin/electron.js'
import { root, run } from './run.js'

export const WINDOW_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1', 'libxtst6']
export const DISPLAY_PACKAGES = ['xvfb', 'xauth', 'openbox', 'xdotool', 'fonts-inter', 'fonts-noto-cjk', 'imagemagick']

/** Installs missing Debian packages as root; anyone else is told the command. */
function installSystemPackages(names) {
  if (process.platform !== 'linux') return
  const query = spawnSync('dpkg-query', ['-W', '-f', '${db:Status-Status} ${Package} ${Provides}\n'], {
    encoding: 'utf8',
  })
  if (query.error) return
  const installed = new Set(query.stdout.match(/^installed .*/gm).flatMap((line) => line.split(/[ ,]+/)))
  const missing = names.filter((name) => !installed.has(name))
  if (missing.length === 0) return
  if (process.getuid() !== 0) {
    console.error(
      `Some system packages are missing. Install them, then try again:\n\n  sudo apt-get install ${missing.join(' ')}\n`,
    )
    process.exit(1)
  }
  run('apt-get', ['update', '-qq'])
  run('apt-get', ['install', '-y', '-qq', ...missing], { DEBIAN_FRONTEND: 'noninteractive' })
}

function installDependencies() {
  // `npm ci` would empty the folder that a link leads to, which belongs to another checkout.
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return
  const stamp = join(root, 'node_modules/.package-lock.json')
  if (!existsSync(stamp) || statSync(stamp).mtimeMs < statSync(join(root, 'package-lock.json')).mtimeMs) {
    run('npm', ['ci', '--ignore-scripts'])
  }
}

export async function setUp(systemPackages) {
  installSystemPackages(systemPackages)
  installDependencies()
  await requireElectron()
  run('npm', ['run', '--silent', 'build'])
}
