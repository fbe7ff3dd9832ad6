import { expect, test } from 'vitest'
import { readTranscript } from '../../src/main/views/transcript.ts'
import { called, installation, started } from '../support/record.ts'

const OUTPUT = 'done\n<exited with exit code 0>'

test.for([
  ['copilot', 'bash', 'done'],
  ['claude', 'Bash', OUTPUT],
])('a preview from %s loses only that agent’s own note on the exit code', ([agent, tool, shown]) => {
  const { db, record } = installation()
  const sessionId = record([started({ agent }), ...called(tool, { command: 'make' }, { result: OUTPUT })])
  const { items } = readTranscript(db, { sessionId, agentId: '', before: 50, after: 0 })
  expect(items.at(-1)?.preview?.text).toBe(shown)
})
