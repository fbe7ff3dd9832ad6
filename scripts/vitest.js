// better-sqlite3 needs Node 22 or later, so the tests run on the Node inside Electron, as the app does.
import { requireElectron } from '../bin/electron.js'
import { compileCache, run } from './run.js'
import { buildIfOutdated } from './setup.js'

buildIfOutdated()
run(await requireElectron(), ['node_modules/vitest/vitest.mjs', 'run', ...process.argv.slice(2)], {
  ELECTRON_RUN_AS_NODE: '1',
  ...compileCache,
})
