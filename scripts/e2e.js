import { runOnDisplay } from './display.js'

runOnDisplay([process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...process.argv.slice(2)])
