import { run } from './run.js'
import { setUp, WINDOW_PACKAGES } from './setup.js'

await setUp(WINDOW_PACKAGES)
run(process.execPath, ['bin/docket.js', '--wait'])
