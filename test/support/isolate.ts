import { mkdtempSync, rmSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, vi } from 'vitest'

if (process.env.DOCKET_TEST_HOME !== homedir()) throw new Error('Tests run only with a scratch home folder.')

// No test may reach the developer's own data, keychain or GitHub account.
const home = mkdtempSync(join(tmpdir(), 'docket-home-'))
Object.assign(process.env, { DOCKET_HOME: home, DOCKET_KEYCHAIN: 'off', COPILOT_OFFLINE: 'true', LC_ALL: 'C.UTF-8' })
afterAll(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }))

// Threads and hosts start from the build, as they do for users. From source each takes twice as long.
vi.mock('../../src/main/platform/paths.ts', async (original) => {
  const paths = await original()
  const built = (name) => join(paths.packageRoot, 'out/main', name)
  return { ...paths, workerFile: (name) => built(`${name}-worker.js`), commandFile: built('cli.js') }
})

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20270101) })
