import { spawnSync } from 'node:child_process'
import { step } from './run.js'

export const WINDOW_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'libxss1', 'libxtst6']

export const TEST_PACKAGES = [
  ...WINDOW_PACKAGES,
  'xvfb xauth openbox xdotool fonts-inter fonts-noto-cjk imagemagick',
  'bubblewrap slirp4netns iptables',
  'gnome-keyring dbus git 7zip',
  // OpenCode's search would download it, and the tests give it no network.
  'ripgrep',
].flatMap((line) => line.split(' '))

/** Ubuntu 24.04 and Debian 13 renamed these, and the old `libasound2` can mean more than one package there. */
const currentName = (name) =>
  ['libasound2', 'libgtk-3-0'].includes(name) && spawnSync('apt-cache', ['show', `${name}t64`]).status === 0
    ? `${name}t64`
    : name

/** Installs missing Debian packages as root; anyone else is told the command. */
export function installSystemPackages(names) {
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
      `Some system packages are missing. Install them, then try again:\n\n  sudo apt-get install ${missing.map(currentName).join(' ')}\n`,
    )
    process.exit(1)
  }
  step('Looking up system packages…', 'apt-get', ['update', '-qq'])
  step(`Installing ${missing.join(', ')}…`, 'apt-get', ['install', '-y', '-qq', ...missing.map(currentName)], {
    DEBIAN_FRONTEND: 'noninteractive',
  })
}

if (process.argv[1] === import.meta.filename) installSystemPackages(TEST_PACKAGES)
