import { requireElectron } from '../bin/electron.js'
import { runOnDisplay } from './display.js'
import { compileCache, testWorkers } from './run.js'
import { buildIfOutdated } from './setup.js'

await requireElectron()
buildIfOutdated()
Object.assign(process.env, compileCache)
runOnDisplay(
  [process.execPath, 'node_modules/@playwright/test/cli.js', 'test', ...process.argv.slice(2)],
  Math.min(testWorkers, 6),
)
