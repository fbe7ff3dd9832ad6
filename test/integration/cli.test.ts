import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { CLI, docket, startDocket } from '../support/cli.ts'
import { model } from '../support/model.ts'
import { scratch } from '../support/scratch.ts'
import { bash, byPrompt, task } from '../support/script.ts'

const runArgs = (baseUrl: string, cwd: string, ...more: string[]) => [
  'run',
  'Go',
  '--base-url',
  baseUrl,
  '--model',
  'scripted',
  '--cwd',
  cwd,
  ...more,
]

test('run, list, show and calls keep to their contract', async () => {
  const [cwd, env] = [scratch(), { DOCKET_HOME: scratch() }]
  const long = `echo ${'x'.repeat(3000)}`
  const baseUrl = await model(
    byPrompt({
      brief: [{ calls: [bash('touch sub', 'c4')] }],
      Go: [
        { calls: [bash('touch yes', 'c1')] },
        { calls: [bash('touch no', 'c2')] },
        { calls: [{ ...task('helper', 'brief'), id: 'c3' }] },
        { calls: [bash('mkdir dir', 'c5'), bash(long, 'c6')] },
      ],
    }),
  )
  const run = await docket(runArgs(baseUrl, cwd, '--allow', 'shell(touch *)', '--deny', 'shell(touch no)', '--json'), {
    env,
  })
  expect([run.status, run.stderr, readdirSync(cwd)]).toEqual([0, '', ['sub', 'yes']])
  expect(run.json.map(({ type }) => type)).toEqual(
    expect.arrayContaining(['assistant.message_delta', 'subagent.completed', 'session.idle']),
  )
  const id = run.json[0].data.sessionId

  const [shown] = (await docket(['show', id.slice(0, 6), '--json'], { env })).json
  expect(shown).toMatchObject({
    id,
    title: 'Go',
    source: 'live',
    status: 'completed',
    userPrompts: 1,
    toolCalls: 6,
    subagents: 1,
    tokens: { input: expect.any(Number), output: expect.any(Number) },
  })
  expect((await docket(['list', '--json'], { env })).json).toEqual([shown])
  expect((await docket(['calls', id, '--json'], { env })).json).toMatchObject([
    {
      sourceCallId: 'c1',
      toolName: 'bash',
      target: 'touch yes',
      spawnedBy: null,
      outcome: 'succeeded',
      decision: { verdict: 'allowed', by: 'rule', rule: 'shell(touch *)' },
    },
    { sourceCallId: 'c2', outcome: 'denied', decision: { verdict: 'denied', by: 'rule', rule: 'shell(touch no)' } },
    { sourceCallId: 'c3', toolName: 'task', outcome: 'succeeded' },
    { sourceCallId: 'c4', spawnedBy: 'c3', outcome: 'succeeded' },
    {
      sourceCallId: 'c5',
      outcome: 'denied',
      decision: { verdict: 'denied', by: 'unattended', rule: null },
      reason: { code: expect.any(String) },
    },
    { sourceCallId: 'c6', target: long },
  ])
  expect((await docket(['calls', id], { env })).stdout).toMatch(
    /denied +bash touch no +— denied by rule shell\(touch no\)/,
  )

  const again = await docket(['run', '-', '--resume', id], { env, input: '\ufeffOnce more\r\n' })
  expect([again.status, again.stdout]).toEqual([0, 'Done.\n'])
  expect((await docket(['show', id], { env })).stdout).toMatch(/Prompts +2/)
})

test('terminal escapes in a reply, a command or a title stay text', async () => {
  const env = { DOCKET_HOME: scratch() }
  const escape = '\u001b]0;title\u0007\u009b2J\u202e'
  const run = await docket(
    [
      'run',
      `Go ${escape}`,
      '--base-url',
      await model([{ text: escape, calls: [bash(`touch ${escape}`)] }]),
      '--cwd',
      scratch(),
    ],
    { env },
  )
  const listed = await docket(['list', '--json'], { env })
  expect(listed.json[0].title).toBe(`Go ${escape}`)
  const others = await Promise.all(
    [['list'], ['show', listed.json[0].id], ['calls', listed.json[0].id]].map((args) => docket(args, { env })),
  )
  for (const { stdout, stderr } of [run, listed, ...others]) {
    expect(stdout).toContain('\\u001b')
    expect(stdout + stderr).not.toMatch(/(?!\n)[\p{Cc}\p{Bidi_Control}]/u)
  }
})

test.for([
  [['frobnicate'], 2, /unknown command/],
  [['run'], 2, /missing required argument/],
  [['run', 'two', 'words'], 2, /too many arguments/],
  [['run', 'Go', '--allow', 'npm test'], 2, /npm test/],
  [['run', ''], 2, /empty/],
  [['run', 'Go', '--cwd', '/no/such/folder'], 1, /\/no\/such\/folder does not exist/],
  [['run', 'Go'], 1, /not signed in.*--base-url/],
  [['show', 'nope'], 1, /No session has the id "nope"/],
  [['open', 'nope'], 1, /No session/],
] as const)('%j says what is wrong', async ([args, status, message]) => {
  expect(await docket([...args])).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(message) })
})

test('a failed run exits with 1, and names the cause and the next step', async () => {
  const baseUrl = await model(
    ({ response }) => void response.writeHead(404).end(JSON.stringify({ error: { message: 'no such model' } })),
  )
  expect(await docket(runArgs(baseUrl, scratch()))).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/404[^]*Check the model's name/),
  })
})

test('an interrupt stops the run in good order', async () => {
  const env = { DOCKET_HOME: scratch() }
  const { child, output, finished } = startDocket(
    runArgs(await model([{ text: 'word '.repeat(100_000) }], 5), scratch(), '--json'),
    { env },
  )
  await expect.poll(() => output.stdout).toContain('word')
  child.kill('SIGINT')
  expect((await finished).status).toBe(1)
  expect((await docket(['list', '--json'], { env })).json).toMatchObject([{ status: 'stopped' }])
})

test.runIf(process.platform === 'linux')('a terminal is asked, and keys typed ahead do not answer', async () => {
  const [cwd, env] = [scratch(), { ...process.env, DOCKET_HOME: scratch() }]
  const baseUrl = await model([{ calls: [bash('touch first')] }, { calls: [bash('touch second')] }])
  const command = [process.execPath, CLI, ...runArgs(baseUrl, cwd)].map((word) => `'${word}'`).join(' ')
  const terminal = spawn('script', ['-qec', command, '/dev/null'], { env })
  let screen = ''
  terminal.stdout.on('data', (data) => (screen += data))
  terminal.stdin.write('y\ny')
  for (const [index, answer] of ['', 'y'].entries()) {
    await expect.poll(() => screen.split('Permission:')[index + 1]).toContain('Your answer')
    terminal.stdin.write(`${answer}\r`)
  }
  await once(terminal, 'exit')
  expect(readdirSync(cwd)).toEqual(['second'])
  const [{ id }] = (await docket(['list', '--json'], { env })).json
  expect((await docket(['calls', id, '--json'], { env })).json.map(({ decision }) => decision.by)).toEqual([
    'user',
    'user',
  ])
})

test('resuming after a kill invents no call', async () => {
  const [cwd, env] = [scratch(), { DOCKET_HOME: scratch() }]
  const baseUrl = await model(byPrompt({ Go: [{ calls: [bash('echo started; sleep 600')] }] }))
  const { child, output, finished } = startDocket(runArgs(baseUrl, cwd, '--json', '--allow', 'shell(sleep *)'), { env })
  await expect.poll(() => output.stdout).toContain('tool.output_delta')
  child.kill('SIGKILL')
  await finished
  const id = JSON.parse(output.stdout.split('\n')[0]).data.sessionId
  expect((await docket(['run', 'More', '--resume', id], { env })).status).toBe(0)
  expect((await docket(['calls', id, '--json'], { env })).json).toMatchObject([
    { toolName: 'bash', outcome: 'unknown', decision: { verdict: 'allowed' } },
  ])
})

test('what a run prints is masked, streamed text too', async () => {
  const [key, password] = ['the-endpoint-key-41f7c2', 'Sx42abcdef01']
  const baseUrl = await model([{ calls: [bash('cat settings')] }, { text: `你好。The key is ${key}` }])
  const run = await docket(runArgs(baseUrl, scratch({ settings: `DB_PASSWORD=${password}` }), '--json'), {
    env: { DOCKET_API_KEY: key },
  })
  const streamed = (type: string) =>
    run.json
      .filter((event) => event.type === type)
      .map(({ data }) => data.delta)
      .join('')
  expect([streamed('tool.output_delta'), streamed('assistant.message_delta')]).toEqual([
    expect.stringMatching(/^DB_PASSWORD=\[masked:\w+:12\]$/),
    '你好。The key is [masked:secret:23]',
  ])
})
