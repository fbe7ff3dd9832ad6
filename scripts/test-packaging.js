// Installs and packages a copy of the checkout, and uses what comes out. It takes minutes, so `npm test` leaves it out.
import { runOnDisplay } from './display.js'
import { setUp } from './setup.js'
import { TEST_PACKAGES } from './system-packages.js'

await setUp(TEST_PACKAGES)
runOnDisplay([
  process.execPath,
  'node_modules/@playwright/test/cli.js',
  'test',
  '-c',
  'test/packaging',
  ...process.argv.slice(2),
])
