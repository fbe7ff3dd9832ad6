// The hook client and the host, with Claude Code's payloads.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { appendFileSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { hostname } from 'node:os'
import { dirname, join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test, vi } from 'vitest'
import { findAdapter } from '../../../src/main/agents/registry.ts'
import { optionsFile } from '../../../src/main/config/attachments.ts'
import { setTracing } from '../../../src/main/export/tracing/settings.ts'
import { Host } from '../../../src/main/hooks/host.ts'
import { installHookClient, MARGIN_SECONDS } from '../../../src/main/hooks/install.ts'
import { clientFile, socketOf } from '../../../src/main/hooks/places.ts'
import { sessionForHooks } from '../../../src/main/hooks/queries.ts'
import { listen, tellHost } from '../../../src/main/hooks/socket.ts'
import { importPaths } from '../../../src/main/import/run.ts'
import { Core } from '../../../src/main/recorder/core.ts'
import { appendEvents } from '../../../src/main/store/append.ts'
import { openDatabase } from '../../../src/main/store/open.ts'
import { ensureSession, saveLaunch } from '../../../src/main/store/sessions.ts'
import { durationOf } from '../../../src/shared/projection/calls.ts'
import { requestHeadline } from '../../../src/shared/request-text.ts'
import { newEvent } from '../../../src/shared/events/index.ts'
import { readRecord, startHook, told, verdictOf } from '../../support/attached.ts'
import { docket, startDocket } from '../../support/cli.ts'
import { commitAll } from '../../support/repository.ts'
import { scratch } from '../../support/scratch.ts'

const AT_A_TERMINAL = { CLAUDE_CODE_ENTRYPOINT: 'cli' }
const ID = '0b9f6a52-7d0e-4b7c-9a55-3f1d2c4e5a60'

function attached(options = {}, name = "the user's data $x", logs = scratch()) {
  const home = join(scratch(), name)
  const cwd = commitAll(scratch({ '.env': 'TOKEN=abc\n', 'src/a.txt': 'a\n' }))
  const log = join(logs, `${ID}.jsonl`)
  installHookClient(home, 'claude', options)
  onTestFinished(() => tellHost(home, 'stop').then(() => undefined))
  const base = { session_id: ID, cwd, transcript_path: log, permission_mode: 'default' }
  const start = (event: string, more = {}, env = {}) =>
    startHook(home, 'claude', event, { ...base, ...more }, { CLAUDE_CODE_ENTRYPOINT: 'sdk-cli', ...env })
  const bash = (command: string) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: `id ${command}` })
  const write = (type: string, content: unknown, more = {}) => {
    const record = { type, uuid: crypto.randomUUID(), sessionId: ID, cwd, timestamp: new Date().toISOString() }
    appendFileSync(log, `${JSON.stringify({ ...record, message: { role: type, content }, ...more })}\n`)
  }
  return {
    home,
    cwd,
    log,
    start,
    bash,
    write,
    hook: (...given: Parameters<typeof start>) => start(...given).printed,
    run: async (command: string, env = {}, more = {}) =>
      verdictOf(await start('PreToolUse', { ...bash(command), ...more }, env).printed),
    logCall: (command: string, result = {}, more = {}) => {
      write('assistant', [{ type: 'tool_use', id: `id ${command}`, name: 'Bash', input: { command } }])
      write('user', [{ type: 'tool_result', tool_use_id: `id ${command}`, content: '', ...result }], more)
    },
    session: () => readRecord(home)[0],
    calls: () => readRecord(home)[0]?.calls.map(told),
    host: async (more = {}) => {
      const core = new Core(home)
      const host = new Host({ core, ...more })
      onTestFinished(() => host.close().then(() => core.store.close()))
      expect(await host.start()).toBe(true)
      return { host, core }
    },
  }
}

/** A person at the window, whose questions wait in `asked` until the test answers them. */
function person() {
  const asked = []
  const ask = (request, signal) =>
    new Promise((answer) => {
      asked.push({ request, answer })
      signal.addEventListener('abort', () => answer({ allow: false }))
    })
  return { asked, ask, next: async () => (await expect.poll(() => asked.length).toBeGreaterThan(0), asked.shift()) }
}

test('a hook starts the host, on a socket that is the user’s alone, however long the data folder’s path is', async () => {
  const { home, run, calls } = attached({}, 'long '.repeat(30).trim())
  expect(await Promise.all([run('ls'), run('cat .env')])).toEqual(['pass', 'deny'])
  expect(calls().toSorted()).toEqual(['cat .env: denied by unattended, denied', 'ls: allowed by agent, running'])
  expect([socketOf(home), dirname(socketOf(home))].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0])
  expect((await docket(['serve', '--stop'], { env: { DOCKET_HOME: home } })).stderr).toContain('has stopped')
  expect(await tellHost(home, 'ping')).toBeUndefined()
})

test('with no host to be had, a call is denied with the remedy, and other hooks stay silent', async () => {
  const { home, hook, bash } = attached()
  const remedy = /"deny".*docket serve.*docket detach claude/
  mkdirSync(join(home, 'docket.db'))
  expect(await hook('PreToolUse', bash('ls'))).toMatch(remedy)
  // As when Docket has been removed.
  const client = clientFile(home, 'claude')
  writeFileSync(client, readFileSync(client, 'utf8').replace(/^set -- .*/m, 'set -- /nowhere/node /nowhere/docket.js'))
  expect(await hook('PreToolUse', bash('ls'), { PATH: '/nowhere' })).toMatch(remedy)
  expect(await hook('Stop', {}, { PATH: '/nowhere' })).toBe('')
})

test('a payload that cannot be read is denied, and one without curl is judged the same', async () => {
  const { home, host, run, session } = attached()
  await host()
  for (const payload of ['', '{"cut', '[]', { session_id: 'x' }])
    expect(verdictOf(await startHook(home, 'claude', 'PreToolUse', payload).printed)).toBe('deny')
  const client = clientFile(home, 'claude')
  writeFileSync(client, readFileSync(client, 'utf8').replace(/\| \S+curl/, '| /nowhere/curl'))
  expect([await run('echo 你好 %s \\n'), await run('cat ../.env', {}, { cwd: join(session().folder, 'src') })]).toEqual(
    ['pass', 'deny'],
  )
  expect(session().calls[0].target).toBe('echo 你好 %s \\n')
})

test('the agent’s own prompt asks where a person is, and the answer is theirs on record', async () => {
  const { home, host, hook, run, bash, calls, session, logCall, write, cwd } = attached()
  let waiting = 0
  await host({ onWaiting: () => (waiting++, () => waiting--) })
  await hook('UserPromptSubmit', { prompt: 'Go' })
  expect(await run('cat .env', AT_A_TERMINAL)).toBe('ask')
  expect([session().status, waiting]).toEqual(['waiting', 1])
  await hook('PostToolUse', bash('cat .env'))

  expect(await run('touch b', AT_A_TERMINAL)).toBe('pass')
  await hook('PermissionRequest', { ...bash('touch b'), tool_use_id: undefined }, AT_A_TERMINAL)
  expect([session().status, waiting]).toEqual(['waiting', 1])
  // A no fires no hook, and what the person changed meanwhile is not the call's doing.
  writeFileSync(join(cwd, 'by-hand'), '')
  logCall('touch b', { is_error: true }, { toolDenialKind: 'user-rejected' })
  write('user', '[Request interrupted by user for tool use]')
  await expect.poll(() => session().log.at(-1).type).toBe('record.sealed')
  expect(calls()).toEqual(['cat .env: allowed by user, succeeded', 'touch b: denied by user, denied'])
  expect(session().calls[0]).toMatchObject({ seenAtEnd: true, waitedMs: null })
  expect(durationOf(session().calls[0])).toBeNull()
  const person = { name: 'Test', email: 'test@example.com', computer: hostname() }
  expect(readRecord(home)[0].calls.map((call) => call.person)).toEqual([person, person])
  expect([session().status, waiting, session().calls[1].changed]).toEqual(['stopped', 0, null])
})

test('only the person can allow what waits at the dialog, and a hook that is ended withdraws it', async () => {
  const { host, hook, start, run, bash, calls } = attached({ decide: true })
  const { ask, next } = person()
  await host({ ask })
  const verdict = run('touch b')
  const { request, answer } = await next()
  expect(request).toMatchObject({ target: 'touch b', attached: true })
  expect(requestHeadline(request)).toBe('Claude Code wants to run a command')
  for (const event of ['PermissionRequest', 'PostToolUse', 'Stop']) await hook(event, bash('touch b'), AT_A_TERMINAL)
  expect(calls()).toEqual(['touch b: unanswered by null, running'])
  answer({ allow: true, via: 'dialog' })
  expect(await verdict).toBe('allow')

  const { child } = start('PreToolUse', bash('touch c'))
  await next()
  process.kill(-Number(child.pid), 'SIGKILL')
  await expect.poll(calls).toEqual(['touch b: allowed by user, running', 'touch c: denied by system, denied'])
})

test('a call survives a killed host, the window taking over, and the window quitting', async () => {
  const { home, host, hook, run, calls, session } = attached()
  const headless = startDocket(['serve'], { env: { DOCKET_HOME: home } })
  await expect.poll(() => headless.output.stderr).toContain('Answering')
  await hook('UserPromptSubmit', { prompt: 'Go' })
  headless.child.kill('SIGKILL')
  await headless.finished
  const other = new Core(home)
  await other.recover().finally(() => other.store.close())
  expect(session().status).toBe('running')

  expect(await run('ls')).toBe('pass')
  const { ask, next } = person()
  const commands = Array.from({ length: 6 }, (_, index) => `echo ${index}`)
  const [window, ...verdicts] = await Promise.all([host({ ask }), ...commands.map((command) => run(command))])
  expect([(await tellHost(home, 'ping')).kind, ...verdicts]).toEqual(['window', ...commands.map(() => 'pass')])

  const verdict = run('cat .env', AT_A_TERMINAL)
  await next()
  await window.host.close()
  expect(await verdict).toBe('ask')
  expect(calls()).toHaveLength(8)
  expect(session().log.filter(({ type }) => type === 'run.ended' || type === 'permission.denied')).toEqual([])
})

test('a conversation that was imported goes on as one session, and a later call with no hook is a gap', async () => {
  const { home, host, hook, run, log, logCall, write, calls, session } = attached()
  const db = openDatabase(home)
  onTestFinished(() => db.close())
  write('user', 'Before', { timestamp: '2020-01-01T00:00:00.000Z' })
  await importPaths(db, [log], 'named', () => undefined, new AbortController().signal)
  await host()
  await hook('UserPromptSubmit', { prompt: 'Again' })
  write('user', 'Again')
  await run('ls')
  logCall('ls')
  logCall('touch past')
  logCall('malformed', { is_error: true })
  await hook('Stop')
  expect(readRecord(home)).toMatchObject([{ origin: 'attached', status: 'completed', userPrompts: 2 }])
  expect(calls()).toEqual([
    'ls: allowed by agent, succeeded',
    'touch past: none by null, succeeded, not gated',
    'malformed: denied by agent, denied',
  ])
  expect(session().log.at(-1).type).toBe('record.sealed')
})

test('a host that died before a session’s first event leaves no second session', async () => {
  const { home, host, run } = attached()
  const db = openDatabase(home)
  db.run("UPDATE sessions SET owner = 'dead' WHERE id = ?", await sessionForHooks(db, 'claude', ID))
  const { host: first } = await host()
  await run('ls')
  await first.close()
  await host()
  await run('pwd')
  db.close()
  expect(readRecord(home)).toMatchObject([{ id: ID, toolCalls: 2 }])
})

test('a headless host sends each finished turn to the tracing endpoint', async () => {
  const { home, hook, run } = attached()
  let sent = ''
  const collector = createServer(
    (request, response) => void text(request).then((body) => ((sent += body), response.end('{}'))),
  )
  await once(collector.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void collector.close())
  await setTracing(home, { endpoint: `http://127.0.0.1:${collector.address().port}`, includeContent: false })
  await hook('UserPromptSubmit', { prompt: 'Go' })
  await run('ls')
  await hook('Stop')
  await expect.poll(() => sent).toContain('execute_tool Bash')
})

test('a run ends as interrupted when its agent has gone', async () => {
  const { home, cwd, host, session } = attached()
  await host()
  const payload = JSON.stringify({ session_id: ID, cwd, prompt: 'Go' })
  const script = `require('child_process').execFileSync(process.argv[1], ['UserPromptSubmit'], { input: process.argv[2] }); setInterval(() => 0, 1000)`
  const agent = spawn(process.execPath, ['-e', script, clientFile(home, 'claude'), payload], { argv0: 'claude' })
  onTestFinished(() => void agent.kill())
  await expect.poll(() => session()?.status).toBe('running')
  agent.kill()
  await expect.poll(() => session().status).toBe('interrupted')
})

test('an agent that Docket launched is left to that session’s gate, and nothing else with its marks is', async () => {
  const { home, cwd, host, run } = attached()
  const { store } = (await host()).core
  const marks = {
    DOCKET_SESSION: 'launched',
    DOCKET_OWNER: await store.write.markOfOwner(await store.write.claimSession('launched')),
  }
  await store.write.saveLaunch('launched', { agent: 'claude', nativeId: ID, folder: cwd, project: cwd, mode: 'ask' })
  await store.write.appendEvents('launched', [newEvent('session.started', { sessionId: 'launched' })])
  expect(await run('cat .env', marks)).toBe('pass')
  expect(readRecord(home)).toHaveLength(1)

  expect(await run('cat .env', marks, { session_id: 'started-by-a-command' })).toBe('deny')
  expect(await run('cat .env', { ...marks, DOCKET_OWNER: 'made-up' })).toBe('deny')
  // This process now counts as younger than the session's first call, as one that a command started would be.
  const call = newEvent('tool.called', { callId: 'first', toolName: 'Bash', arguments: {} })
  await store.write.appendEvents('launched', [{ ...call, timestamp: '2020-01-01T00:00:00.000Z' }])
  expect(await run('cat .env', marks)).toBe('deny')
})

test('a question that nobody answers is denied before the agent’s time-out, and a late yes changes nothing', async () => {
  const { host, run, calls } = attached({ decide: true })
  await host({ ask: (_request, signal) => once(signal, 'abort').then(() => ({ allow: true })) })
  const { hooks } = findAdapter('claude')
  const { timeoutSeconds } = hooks
  onTestFinished(() => void (hooks.timeoutSeconds = timeoutSeconds))
  hooks.timeoutSeconds = 2 * MARGIN_SECONDS + 1
  expect(await run('touch b')).toBe('deny')
  expect(calls()).toEqual(['touch b: denied by unattended, denied'])
})

test('a host that takes a call and hangs gets it denied, with curl and without', async () => {
  const { home, hook, bash } = attached()
  let taken = 0
  const hung = await listen(home, (request, response) => (request.url === '/stop' ? response.end('{}') : taken++))
  onTestFinished(() => hung.close().closeAllConnections())
  const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to))
  edit(clientFile(home, 'claude'), /--speed-time \d+/, '--speed-time 1')
  edit(optionsFile(home, 'claude'), /"patienceSeconds": \d+/, '"patienceSeconds": 1')
  const unreachable = /"deny".*could not be reached/
  expect(await hook('PreToolUse', bash('ls'))).toMatch(unreachable)
  expect(taken).toBe(1)
  edit(clientFile(home, 'claude'), /\| \S+curl/, '| /nowhere/curl')
  expect(await hook('PreToolUse', bash('ls'))).toMatch(unreachable)
})

test('the host finds the calls of a session in which no hook fired, and looks again each minute', async () => {
  const settings = scratch({ 'projects/app/notes.txt': '' })
  vi.stubEnv('CLAUDE_CONFIG_DIR', settings)
  const timers = vi.spyOn(globalThis, 'setTimeout')
  onTestFinished(() => void vi.unstubAllEnvs())
  onTestFinished(() => timers.mockRestore())
  const { host, write, logCall, calls, session } = attached({}, 'data', join(settings, 'projects/app'))
  const { core } = await host()
  write('user', 'Go')
  logCall('touch a')
  await expect.poll(calls).toEqual([expect.stringMatching(/^touch a: .*not gated$/)])
  await expect.poll(() => session().log.at(-1).type).toBe('record.sealed')

  logCall('touch b')
  for (const [inAMinute] of timers.mock.calls.filter(([run, ms]) => ms === 60_000 && /sweep/.test(String(run))))
    inAMinute()
  await expect.poll(() => calls()[1]).toMatch(/^touch b: .*not gated$/)
  expect(readRecord(core.store.home)).toHaveLength(1)
})

/** A conversation that Docket ran a minute ago, with the agent's own log of it. */
function launchedEarlier() {
  const given = attached()
  const { home, cwd, write } = given
  const db = openDatabase(home)
  onTestFinished(() => db.close())
  const ago = (seconds: number) => ({ timestamp: new Date(Date.now() - seconds * 1000).toISOString() })
  ensureSession(db, 'launched')
  saveLaunch(db, 'launched', { agent: 'claude', nativeId: ID, folder: cwd, project: cwd, mode: 'ask' })
  appendEvents(db, 'launched', [
    { ...newEvent('session.started', { sessionId: 'launched' }), ...ago(61) },
    { ...newEvent('user.message_submitted', { content: 'Go' }), ...ago(60) },
    { ...newEvent('run.ended', { outcome: 'completed' }), ...ago(50) },
  ])
  write('user', 'Go', ago(60))
  write('assistant', [{ type: 'tool_use', id: 'first', name: 'Bash', input: { command: 'pwd' } }], ago(55))
  write('user', [{ type: 'tool_result', tool_use_id: 'first', content: '' }], ago(54))
  return { ...given, db, apart: () => readRecord(home).filter(({ id }) => id !== 'launched') }
}

test('naming the log of a conversation that Docket ran adds only what went on elsewhere', async () => {
  const { db, log, write, logCall, apart } = launchedEarlier()
  const reports = []
  const hear = ({ session }) => session && reports.push(session)
  const importLog = () => importPaths(db, [log], 'named', hear, new AbortController().signal)
  await importLog()
  expect([reports, apart()]).toMatchObject([[{ id: 'launched', added: 0, sourceRecords: 3 }], []])
  write('user', 'In a terminal')
  logCall('ls')
  await importLog()
  expect(apart()).toMatchObject([{ origin: 'imported', userPrompts: 1, calls: [{ target: 'ls' }] }])
})

test('resuming a launched conversation in a terminal does not count its calls again', async () => {
  const { host, hook, run, write, logCall, apart } = launchedEarlier()
  await host()
  await hook('UserPromptSubmit', { prompt: 'Again' })
  write('user', 'Again')
  await run('ls')
  logCall('ls')
  await hook('Stop')
  expect(apart()).toMatchObject([{ origin: 'attached', userPrompts: 1 }])
  expect(apart()[0].calls.map(told)).toEqual(['ls: allowed by agent, succeeded'])
})
