// Tests with the real agents, on a scripted model.
//   npm run test:agents                       all of them
//   npm run test:agents -- vitest NAME        some of those without a window (*.test.ts)
//   npm run test:agents -- e2e NAME           some of those with one (*.spec.ts)
//   npm run test:agents -- exec COMMAND...    any command, isolated in the same way
import { isolated } from './real-agents.js'
import { run } from './run.js'
import { buildIfOutdated, install } from './setup.js'
import { TEST_PACKAGES } from './system-packages.js'

const [part, ...args] = process.argv.slice(2)
const PARTS = {
  vitest: [process.execPath, 'scripts/vitest.js', '--config', 'test/agents/vitest.config.ts'],
  e2e: [process.execPath, 'scripts/e2e.js', '--config', 'test/agents'],
  exec: [],
}
if (part !== undefined && !Object.hasOwn(PARTS, part)) {
  console.error('Usage: npm run test:agents -- [vitest NAME | e2e NAME | exec COMMAND...]')
  process.exit(2)
}

await install(TEST_PACKAGES)
buildIfOutdated()
for (const command of part ? [PARTS[part]] : [PARTS.vitest, PARTS.e2e]) {
  const [program, ...rest] = isolated([...command, ...args])
  run(program, rest)
}
