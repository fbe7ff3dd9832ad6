import { availableParallelism } from 'node:os'
import { defineConfig } from '@playwright/test'
import windowTests from '../../playwright.config.ts'

export default defineConfig({
  ...windowTests,
  testDir: '.',
  testMatch: '*.spec.ts',
  outputDir: '../../test-results',
  // A real agent keeps a core busy.
  workers: Math.min(Number(windowTests.workers), availableParallelism()),
})
