import { defineConfig } from 'vitest/config'
import project from '../../vitest.config.ts'

export default defineConfig({
  test: {
    ...project.test,
    include: ['test/agents/**/*.test.ts'],
    testTimeout: 180_000,
    // A real agent keeps a core busy.
    maxWorkers: '100%',
  },
})
