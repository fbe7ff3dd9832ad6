import { run } from './run.js'
import { setUp, WINDOW_PACKAGES } from './setup.js'

setUp(WINDOW_PACKAGES)
run(process.execPath, ['bin/docket.js', '--wait'])
