import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { changeWithholding } from '../../../src/main/export/withheld-list.ts'
import { newEvent } from '../../../src/shared/events/index.ts'
import { docket } from '../../support/cli.ts'
import { model } from '../../support/model.ts'
import { called, ended, installation, prompt, reply, started } from '../../support/record.ts'
import { scratch } from '../../support/scratch.ts'

const spansIn = (request) =>
  request.resourceSpans[0].scopeSpans[0].spans.map((span) => ({
    ...span,
    attributes: Object.fromEntries(span.attributes.map(({ key, value }) => [key, Object.values(value)[0]])),
  }))

/** An OTLP receiver on loopback. */
async function receiver() {
  const state = { status: 200, spans: [] as any[], paths: new Set(), url: '' }
  const server = createServer(async (request, response) => {
    const body = await json(request)
    if (state.status === 200) state.spans.push(...spansIn(body))
    state.paths.add(request.url)
    response.writeHead(state.status).end('{}')
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  state.url = `http://127.0.0.1:${(server.address() as any).port}`
  return state
}

function run() {
  const helper = newEvent('subagent.started', { agentName: 'helper', callId: 'task', brief: 'PRIVATE brief' })
  const task = called('task', { description: 'PRIVATE' }, { callId: 'task', by: 'rule', rule: 'tool(PRIVATE)' })
  return [
    prompt('PRIVATE prompt'),
    newEvent('usage.recorded', { model: 'm1', inputTokens: 12, outputTokens: 3, cacheWriteTokens: 5, durationMs: 40 }),
    ...task.slice(0, 2),
    helper,
    ...called('bash', { command: 'git push PRIVATE' }, { denied: true, parentId: helper.id }),
    newEvent('subagent.completed', { agentName: 'helper', outcome: 'completed' }, helper.id),
    task[2],
    reply('PRIVATE reply'),
    ended(),
  ]
}

test('a trace follows the GenAI conventions, nests subagents, and holds content only when asked', async () => {
  const { record, exportText, env } = installation()
  const id = record([started({ title: 'PRIVATE' }), ...run()])
  const text = await exportText(id, { format: 'otlp' })
  expect(text).not.toContain('PRIVATE')
  const spans = spansIn(JSON.parse(text))
  const named = (name: string) => spans.find((span) => span.name === name)
  expect(
    Object.fromEntries(
      spans.map((span) => [span.name, spans.find(({ spanId }) => spanId === span.parentSpanId)?.name]),
    ),
  ).toEqual({
    'invoke_agent main': undefined,
    'chat m1': 'invoke_agent main',
    'execute_tool task': 'invoke_agent main',
    'invoke_agent helper': 'execute_tool task',
    'execute_tool bash': 'invoke_agent helper',
  })
  expect(named('chat m1').attributes).toMatchObject({
    'gen_ai.operation.name': 'chat',
    'gen_ai.usage.input_tokens': 12,
    'gen_ai.usage.cache_write.input_tokens': 5,
    'gen_ai.conversation.id': id,
  })
  expect(named('execute_tool bash')).toMatchObject({
    status: { code: 2 },
    attributes: {
      'gen_ai.tool.name': 'bash',
      'docket.decision.verdict': 'denied',
      'docket.decision.by': 'user',
      'docket.receipt': expect.stringMatching(/^14:[0-9a-f]{64}$/),
    },
  })

  const otlp = await receiver()
  expect(
    (await docket(['export', id, '--format', 'otlp', '--endpoint', otlp.url, '--include-content'], { env })).status,
  ).toBe(0)
  expect(otlp.spans.map(({ spanId }) => spanId)).toEqual(spans.map(({ spanId }) => spanId))
  expect(JSON.stringify(otlp.spans)).toMatch(/PRIVATE brief.*git push PRIVATE.*PRIVATE prompt.*PRIVATE reply/)
  expect([...otlp.paths]).toEqual(['/v1/traces'])
})

test('tracing is off by default, sends only live runs that end later, and catches up after an outage', async () => {
  const { record, env } = installation()
  const otlp = await receiver()
  const id = record([started(), ...run()])
  expect((await docket(['tracing', 'send'], { env })).stdout).toContain('off')
  await docket(['tracing', 'on', otlp.url], { env })
  record([prompt('second'), ended(), prompt('unfinished')], id)
  record([started({ source: 'demo' }), ...run()])

  otlp.status = 500
  expect(await docket(['tracing', 'send'], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('did not take the traces'),
  })
  expect((await docket(['tracing', '--json'], { env })).json).toMatchObject([{ waiting: 1, lastSentAt: null }])

  otlp.status = 200
  const args = ['run', 'Hello', '--cwd', scratch(), '--base-url', await model([{ text: 'Hi.' }]), '--model', 'scripted']
  expect((await docket(args, { env })).status).toBe(0)
  await docket(['tracing', 'send'], { env })
  expect(otlp.spans.map(({ name, attributes }) => [name, attributes['gen_ai.conversation.id'] === id])).toEqual([
    ['invoke_agent main', true],
    ['chat scripted', false],
    ['invoke_agent main', false],
  ])
})

test('a run that waits is sent without what was withheld since, and only once', async () => {
  const { db, record, env } = installation()
  const otlp = await receiver()
  await docket(['tracing', 'on', otlp.url, '--include-content'], { env })
  const sessionId = record([started(), prompt('PRIVATE'), reply('Plain to see'), ended()])
  changeWithholding(db, { sessionId, add: [2, 4] })
  await docket(['tracing', 'send'], { env })
  expect(JSON.stringify(otlp.spans).match(/PRIVATE|Plain to see/g)).toEqual(['Plain to see'])
  expect((await docket(['tracing', '--json'], { env })).json).toMatchObject([{ waiting: 0 }])
})
