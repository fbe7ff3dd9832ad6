import { run } from './run.js'
import { setUp } from './setup.js'
import { WINDOW_PACKAGES } from './system-packages.js'

await setUp(WINDOW_PACKAGES)
console.log('Opening Docket. To stop it, close the window or press Ctrl+C.')
run(process.execPath, ['bin/docket.js', '--wait'])
