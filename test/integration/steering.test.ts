import { hash } from 'node:crypto'
import { readdirSync } from 'node:fs'
import { expect, onTestFinished, test, vi } from 'vitest'
import { setOwnPrice } from '../../src/main/config/prices/own.ts'
import { dataFolder } from '../../src/main/platform/paths.ts'
import { Engine } from '../../src/main/agents/copilot/engine.ts'
import { suggestFiles } from '../../src/main/git/file-names.ts'
import { stdioMcpServer } from '../support/mcp-server.ts'
import { scriptedSession } from '../support/model.ts'
import { commitAll } from '../support/repository.ts'
import { scratch } from '../support/scratch.ts'
import { bash, byPrompt, call, say, task } from '../support/script.ts'
import { callLines, storedSession } from '../support/stored.ts'

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)
const create = (path: string) => call('create', { path, file_text: '' })

test('a steering prompt joins the run, a queued one waits for it, and one can be taken back', async () => {
  const held = Promise.withResolvers()
  const { session, run, of } = await scriptedSession(byPrompt({ Go: [{ calls: [bash('touch a')] }] }), {
    onPermissionRequest: () => held.promise,
  })
  const first = run()
  await expect.poll(() => of('permission.requested')).toHaveLength(1)
  const regret = new AbortController()
  const later = [
    run('Queued'),
    session.sendPrompt({ ...say('Regretted'), signal: regret.signal }).catch(() => 'dropped'),
    session.sendPrompt({ ...say('Steering'), steer: true }),
  ]
  regret.abort()
  await expect.poll(() => storedSession(session.id).status).toBe('waiting')
  held.resolve({ allow: true })
  expect((await Promise.all([first, ...later])).map((result) => result.outcome ?? result)).toEqual([
    'completed',
    'completed',
    'dropped',
    'completed',
  ])
  expect(of('user.message_submitted').map(({ data }) => data.content)).toEqual(['Go', 'Steering', 'Queued'])
})

test('from the moment that a run is seen to end, the session is free unless a prompt waits', async () => {
  const { session, run, of } = await scriptedSession(byPrompt({}))
  const busyAtEnds = []
  let changing = Promise.resolve()
  session.on('run.ended', () => {
    if (busyAtEnds.push(session.busy) === 2) changing = session.setModel('another')
  })
  await Promise.all([run(), run('Queued')])
  await changing
  expect(busyAtEnds).toEqual([true, false])
  expect(of('session.model_changed').at(-1).data.model).toBe('another')
})

test('stopping drops the queue', async () => {
  const { session, run } = await scriptedSession([{ calls: [bash('touch a')] }], {
    onPermissionRequest: () => (void session.stop(), new Promise(() => undefined)),
  })
  const [first, second] = await Promise.allSettled([run(), run('Queued')])
  expect([first.value.outcome, second.reason.code]).toEqual(['stopped', 'stopped'])
})

test('images reach the model, and a mentioned file is named but not read', async () => {
  const bodies = []
  const { session, of } = await scriptedSession(({ body }) => (bodies.push(JSON.stringify(body)), { text: 'Seen.' }), {
    files: { 'my notes.md': 'private words', 'src/a.ts': '' },
  })
  await session.sendPrompt({
    ...say('See @"my notes.md", @src. Not @missing or me@src'),
    images: [{ name: 'dot.png', data: PNG }],
  })
  expect([bodies[0].includes(PNG.toString('base64')), bodies[0].includes('private words')]).toEqual([true, false])
  expect(of('user.message_submitted')[0].data.attachments).toEqual([
    { kind: 'image', name: 'dot.png', sha256: hash('sha256', PNG) },
    { kind: 'file', name: 'my notes.md' },
    { kind: 'folder', name: 'src' },
  ])
  await expect(
    session.sendPrompt({ ...say('See'), images: [{ name: 'notes.txt', data: Buffer.from('text') }] }),
  ).rejects.toThrow(/notes.txt is not a PNG/)
})

test('file suggestions put names before paths, in a repository or not', async () => {
  const files = {
    'order/index.ts': '',
    'src/reorder.ts': '',
    'src/deep/Order.ts': '',
    'node_modules/order.js': '',
    '.gitignore': 'node_modules',
  }
  expect(await suggestFiles(commitAll(scratch(files)), 'order')).toEqual([
    'src/deep/Order.ts',
    'src/reorder.ts',
    'order/index.ts',
  ])
  expect(await suggestFiles(scratch(files), 'order.')).toEqual(['src/deep/Order.ts', 'src/reorder.ts'])
})

test("the agent's question and its answer are on record, and with nobody there it carries on", async () => {
  const script = [{ calls: [call('ask_user', { question: 'Which colour?', choices: ['red', 'blue'] })] }]
  const attended = await scriptedSession(script, {
    onQuestion: (_, __, id) => ({ accepted: true, text: storedSession(id).status === 'waiting' ? 'blue' : 'red' }),
  })
  await attended.run()
  expect(attended.of('question.asked')[0].data.question).toEqual({
    kind: 'question',
    text: 'Which colour?',
    choices: ['red', 'blue'],
    allowFreeform: true,
  })
  expect([attended.of('question.answered')[0].data, attended.of('tool.result')[0].data.result]).toMatchObject([
    { by: 'user', text: 'blue' },
    expect.stringContaining('blue'),
  ])

  const alone = await scriptedSession(script)
  expect([(await alone.run()).outcome, alone.of('question.answered')[0].data.by]).toEqual(['completed', 'unattended'])
})

test("an MCP server's form is filled in", async () => {
  const onQuestion = vi.fn(() => ({ accepted: true, values: { name: '李', guests: 2 } }))
  const { run, of } = await scriptedSession([{ calls: [call('shop-book', {})] }], {
    mcpServers: { shop: stdioMcpServer() },
    allow: ['mcp(shop/book)'],
    onQuestion,
  })
  await run()
  expect(onQuestion.mock.calls[0][0]).toMatchObject({ kind: 'form', text: 'Book a table', server: 'shop' })
  expect(
    Object.fromEntries(onQuestion.mock.calls[0][0].fields.map(({ name, type, required }) => [name, [type, required]])),
  ).toEqual({
    name: ['text', true],
    guests: ['integer', true],
    seating: ['choice', false],
    reminder: ['boolean', false],
  })
  expect(JSON.parse(of('tool.result')[0].data.result)).toEqual({ action: 'accept', content: { name: '李', guests: 2 } })
})

test('nothing changes until the plan is approved, even in a mode that allows edits', async () => {
  const propose = (summary: string) => ({ calls: [call('exit_plan_mode', { summary })] })
  const script = [
    { calls: [create('early')] },
    propose('First plan'),
    { calls: [create('eager')] },
    propose('Second plan'),
    { calls: [create('approved')] },
  ]
  const { session, cwd, of } = await scriptedSession(script, {
    mode: 'allow-edits',
    onQuestion: ({ text }) => ({ accepted: text === 'Second plan', text: 'Think again' }),
  })
  await session.sendPrompt({ ...say('Go'), plan: true })
  expect([readdirSync(cwd), of('question.answered').map(({ data }) => data.accepted)]).toEqual([
    ['approved'],
    [false, true],
  ])
  expect(of('tool.result')[1].data.result).toContain('Think again')
})

test('a token budget pauses subagents too, until a person allows more or stops the run', async () => {
  const busy = Array.from({ length: 50 }, () => ({ calls: [bash('ls')] }))
  const pauses = []
  const { session, run, events } = await scriptedSession(
    byPrompt({ job: busy, Go: [{ calls: [task('a', 'job'), task('b', 'job')] }] }),
    {
      budget: { tokens: 60_000 },
      onQuestion: ({ tokens }) => ({ accepted: pauses.push(tokens) < 2 }),
    },
  )
  expect((await run()).outcome).toBe('stopped')
  expect([pauses.length, pauses[0] >= 60_000, pauses[1] >= pauses[0] + 60_000]).toEqual([2, true, true])
  expect(
    events
      .slice(events.findLastIndex(({ type }) => type === 'question.answered'))
      .filter(({ type }) => type === 'permission.granted'),
  ).toEqual([])
  expect(storedSession(session.id)).toMatchObject({ openQuestions: 0, outcomes: { running: 0 } })
})

test('a budget in money pauses at that cost, and at once for a model that it cannot count', async () => {
  const busy = Array.from({ length: 20 }, () => ({ calls: [bash('ls')] }))
  const pauses = []
  const { run } = await scriptedSession(busy, {
    budget: { usd: 2 },
    onQuestion(question) {
      setOwnPrice(dataFolder(), 'scripted', { input: 100, output: 100 })
      return { accepted: pauses.push(question) < 2 }
    },
  })
  expect((await run()).outcome).toBe('stopped')
  expect(pauses.map(({ unpriced }) => unpriced)).toEqual(['scripted', undefined])
  expect(pauses[1].costUsd).toBeGreaterThanOrEqual(2)
  expect(pauses[1].costUsd).toBeCloseTo((pauses[1].tokens - pauses[0].tokens) / 10_000)
})

test('with nobody there, a time budget stops the run', async () => {
  const { session, run } = await scriptedSession([{ calls: [bash('ls')] }], { budget: { minutes: 1e-6 } })
  expect([(await run()).outcome, callLines(session.id)]).toEqual(['stopped', ['bash denied, denied by system']])
})

test('context use is known, and compacting lowers it', async () => {
  const { session, run, of } = await scriptedSession(({ body }) => ({
    text: body.messages.length < 4 ? 'many words '.repeat(3000) : 'Short.',
  }))
  await run()
  await run()
  const { used, limit } = storedSession(session.id).context
  expect(limit).toBeGreaterThan(used)
  await session.compact()
  expect([of('context.compacted')[0].data.summary, storedSession(session.id).context.used < used]).toEqual([
    'Short.',
    true,
  ])
  expect(storedSession(session.id).status).toBe('completed')
})

test.each(['before', 'after'])(
  'a steering prompt is rejected, and reaches no later run, on a stop %s the runtime has it',
  async (when) => {
    const asked = Promise.withResolvers<void>()
    const bodies = []
    const script = ({ body }) =>
      bodies.push(body) === 1 ? { calls: [call('ask_user', { question: 'Which?' })] } : { text: 'Done.' }
    const onQuestion = () => (asked.resolve(), new Promise(() => undefined))
    const { session, run } = await scriptedSession(script, { onQuestion })
    const running = run()
    await asked.promise
    const send = vi.spyOn(Engine.prototype, 'send')
    onTestFinished(() => send.mockRestore())
    const steering = session.sendPrompt({ ...say('Paint it green'), steer: true }).catch((error) => error.code)
    if (when === 'after') await expect.poll(() => send.mock.settledResults[0]?.type).toBe('fulfilled')
    await session.stop()
    expect([(await running).outcome, await steering]).toEqual(['stopped', 'stopped'])
    await run('Again')
    expect(JSON.stringify(bodies).includes('Paint it green')).toBe(false)
  },
)
