import { run } from './run.js'
import { setUp, WINDOW_PACKAGES } from './setup.js'

const DISPLAY_PACKAGES = ['xvfb', 'xauth', 'openbox', 'xdotool', 'fonts-inter', 'fonts-noto-cjk', 'imagemagick']
const SANDBOX_PACKAGES = ['bubblewrap', 'slirp4netns', 'iptables']
const KEYCHAIN_PACKAGES = ['gnome-keyring', 'dbus']

setUp([...WINDOW_PACKAGES, ...DISPLAY_PACKAGES, ...SANDBOX_PACKAGES, ...KEYCHAIN_PACKAGES, 'git', '7zip'])
run(process.execPath, ['scripts/vitest.js'])
run(process.execPath, ['scripts/e2e.js'])
