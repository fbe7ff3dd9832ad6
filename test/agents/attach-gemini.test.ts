import { expect, onTestFinished, test } from 'vitest'
import { Host } from '../../src/main/hooks/host.ts'
import { Core } from '../../src/main/recorder/core.ts'
import { readRecord, told } from '../support/attached.ts'
import { attachAgent, attachSuite } from './support/attach-suite.ts'
import { openTerminal, terminalTest } from './support/terminal.ts'

attachSuite('gemini', {
  resume: (id) => ['--resume', id],
  hooksOff: { files: { '.gemini/settings.json': '{ "hooksConfig": { "enabled": false } }' } },
  allows: false,
})

terminalTest('gemini', { prompt: /Allowonce/, handsOver: true })

test('gemini: a denial with Stop ends the turn', async () => {
  const agent = await attachAgent('gemini')
  await agent.docket('rules', 'add', 'ask', 'shell(touch asked)', '--everywhere')
  const core = new Core(agent.dataHome)
  const host = new Host({ core, ask: async () => ({ allow: false, stop: true }) })
  onTestFinished(() => host.close().then(() => core.store.close()))
  await host.start()
  agent.scripts.work = ['touch asked', 'ls'].map((command) => ({ tools: [agent.tools.shell(command)] }))
  openTerminal(agent, ['gemini', ...agent.args({ interactive: true, prompt: '[[work]]' })])
  await expect.poll(() => readRecord(agent.dataHome)[0]?.status, { timeout: 60_000 }).toBe('stopped')
  expect(readRecord(agent.dataHome)[0].calls.map(told)).toEqual(['touch asked: denied by user, denied'])
})
