import { defineConfig } from 'vitest/config'
import { testWorkers } from './scripts/run.js'
import { moveToScratchHome } from './scripts/scratch-home.js'

moveToScratchHome()

export default defineConfig({
  test: {
    include: ['test/unit/**/*.test.ts', 'test/integration/**/*.test.ts'],
    setupFiles: ['test/support/isolate.ts'],
    maxWorkers: testWorkers,
    testTimeout: 90_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 30_000, interval: 20 } },
  },
})
