import { run } from './run.js'
import { setUp } from './setup.js'
import { TEST_PACKAGES } from './system-packages.js'

await setUp(TEST_PACKAGES)
run(process.execPath, ['scripts/vitest.js'])
// Most window tests answer native dialogs through X11.
run(process.execPath, ['scripts/e2e.js', ...(process.platform === 'linux' ? [] : ['security.spec.ts'])])
