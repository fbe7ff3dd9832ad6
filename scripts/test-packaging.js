// Installs and packages a copy of the checkout, and uses what comes out. It takes minutes, so `npm test` leaves it out.
import { runOnDisplay } from './display.js'
import { DISPLAY_PACKAGES, setUp, WINDOW_PACKAGES } from './setup.js'

await setUp([...WINDOW_PACKAGES, ...DISPLAY_PACKAGES, 'git', '7zip'])
runOnDisplay([
  process.execPath,
  'node_modules/@playwright/test/cli.js',
  'test',
  '-c',
  'test/packaging',
  ...process.argv.slice(2),
])
