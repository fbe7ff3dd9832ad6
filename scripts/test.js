import { run } from './run.js'
import { DISPLAY_PACKAGES, setUp, WINDOW_PACKAGES } from './setup.js'

const SANDBOX_PACKAGES = ['bubblewrap', 'slirp4netns', 'iptables']
const KEYCHAIN_PACKAGES = ['gnome-keyring', 'dbus']

await setUp([...WINDOW_PACKAGES, ...DISPLAY_PACKAGES, ...SANDBOX_PACKAGES, ...KEYCHAIN_PACKAGES, 'git'])
run(process.execPath, ['scripts/vitest.js'])
run(process.execPath, ['scripts/e2e.js'])
