import { run } from './run.js'
import { setUp } from './setup.js'
import { WINDOW_PACKAGES } from './system-packages.js'

await setUp(WINDOW_PACKAGES)
run(process.execPath, ['bin/docket.js', '--wait'])
