import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readRecord } from '../support/attached.ts'
import { attachAgent, attachSuite } from './support/attach-suite.ts'
import { terminalTest } from './support/terminal.ts'

attachSuite('opencode', { resume: (id) => ['--session', id], hooksOff: { args: ['--pure'] } })

terminalTest('opencode', { prompt: /Permissionrequired/ })

test('opencode: its own search leaves out secret files', async () => {
  const agent = await attachAgent('opencode')
  for (const name of ['.env', 'plain.txt']) writeFileSync(join(agent.project, name), `needle in ${name}\n`)
  await agent.play([{ tools: [['grep', { pattern: 'needle' }]] }])
  expect(agent.seen()).toContain('needle in plain.txt')
  expect(agent.seen()).not.toContain('needle in .env')
  expect(agent.seen()).toContain('These were left out of this search')
  expect(readRecord(agent.dataHome)[0].calls).toMatchObject([{ kind: 'search', verdict: 'allowed' }])
})
