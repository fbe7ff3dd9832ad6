import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ADAPTERS, describeCall } from '../../../src/main/agents/registry.ts'
import { previewAction } from '../../../src/main/gate/preview.ts'
import { decide } from '../../../src/main/policy/calls/decide.ts'
import { decisionDetails, decisionLabel } from '../../../src/shared/decisions.ts'
import { newEvent } from '../../../src/shared/events/index.ts'
import { MemoryProjection } from '../../../src/shared/projection/memory.ts'
import { brief, project } from '../policy/project.ts'

const action = (agent, toolName, args) => describeCall(agent, { toolName, arguments: args })

/** A name of one word, such as `edit` or `grep`, has other uses. So has `invoke_agent`, which is also a kind of span. */
const isDistinct = (name: string) => /.[A-Z_.]/.test(name) && name !== 'invoke_agent'

test('no tool of an agent is named outside the adapters', async () => {
  const tables = await Promise.all(ADAPTERS.map(({ id }) => import(`../../../src/main/agents/${id}/tools.ts`)))
  const names = tables.flatMap(({ TOOLS }) => Object.keys(TOOLS))
  const quoted = new RegExp(`['"\`](?:${names.filter(isDistinct).join('|')})['"\`]`)
  const files = globSync('src/**/*.{ts,tsx}').filter((file) => !file.startsWith(join('src', 'main', 'agents')))
  expect(Math.min(names.length, files.length)).toBeGreaterThan(40)
  const naming = files.filter((file) =>
    [quoted, /toolName [!=]== '/].some((sign) => sign.test(readFileSync(file, 'utf8'))),
  )
  expect(naming).toEqual([])
})

test.each([
  ['codex', 'exec_command', { cmd: 'cat a.txt' }, 'allow'],
  ['codex', 'exec_command', { cmd: 'cat ../a.txt', workdir: 'src' }, 'allow'],
  ['codex', 'exec_command', { cmd: 'cat out.txt', workdir: '../other' }, 'ask outside-folder'],
  ['codex', 'exec_command', { cmd: 'cat file.txt', workdir: 'out' }, 'ask outside-folder'],
  ['codex', 'shell', { command: ['bash', '-lc', 'ls'], workdir: '../data' }, 'deny docket-data'],
  ['copilot', 'sql', {}, 'allow bookkeeping'],
  ['claude', 'sql', {}, 'ask tool'],
  ['unheard-of', 'bash', { command: 'ls' }, 'ask tool'],
])('%s: %s %j', async (agent, tool, args, expected) => {
  expect(brief(await decide(action(agent, tool, args), project().policy()))).toMatch(new RegExp(`^${expected}`))
})

const swap = (from, to, all?) => ({ old_string: from, new_string: to, replace_all: all })

test.each([
  ['Edit', swap('two', '$&'), ['-two', '+$&']],
  ['Edit', swap('one', '1', true), ['-one', '+1', '-one', '+1']],
  ['Edit', swap('one', '1'), 'edit-mismatch'],
  ['MultiEdit', { edits: [swap('two', '2'), swap('2', 'II')] }, ['-two', '+II']],
  ['MultiEdit', { edits: [swap('two', '2'), {}] }, 'bad-arguments'],
  ['Write', { content: 'one\ntwo\n' }, ['-one']],
  ['Write', { file_path: 'new.txt', content: 'new\n' }, ['+new']],
])("Claude Code's %s %j is previewed", async (tool, args, expected) => {
  const { folder } = project({ 'app/list.txt': 'one\ntwo\none\n' })
  const preview = await previewAction(action('claude', tool, { file_path: 'list.txt', ...args }), folder)
  expect(preview.refusal?.code ?? preview.detail.text.match(/^[-+](?![-+]).*/gm)).toEqual(expected)
})

test("a session of an unknown agent is readable, with the decisions of the agent's own mode", () => {
  const state = new MemoryProjection('s', describeCall)
  state.add(newEvent('session.started', { sessionId: 's', source: 'unheard-of' }))
  state.add(newEvent('tool.called', { callId: 'c', toolName: 'run', arguments: { description: 'List' } }))
  state.add(newEvent('permission.granted', { callId: 'c', by: 'agent', mode: 'yolo', scope: 'once', waitedMs: 0 }))
  expect(state.summary).toMatchObject({ agent: 'unheard-of', origin: 'imported', source: 'unheard-of' })
  const call = state.calls.get('c')
  expect(call).toMatchObject({ kind: 'tool', target: 'List' })
  expect(decisionLabel(call)).toBe('Allowed by mode “yolo”')
  expect(decisionDetails(call)).toBe("allowed by the agent's mode yolo")
})
