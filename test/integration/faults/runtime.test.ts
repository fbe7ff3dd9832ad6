import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createSession } from '../../../src/main/index.ts'
import { dataFolder } from '../../../src/main/platform/paths.ts'
import { docket } from '../../support/cli.ts'
import { onLinux, processesOf, signalRuntime, untilSleeping, verification } from '../../support/faults.ts'
import { scriptedSession } from '../../support/model.ts'
import { bash, byPrompt, call, say, task } from '../../support/script.ts'
import { callLines, storedEvents, storedSession } from '../../support/stored.ts'

const allowing = { onPermissionRequest: () => ({ allow: true }) }
const inBackground = (more: object) =>
  call('bash', { command: 'sleep 600', description: 'Wait', mode: 'async', ...more })

describe.runIf(onLinux)('the runtime', () => {
  test('dies during a command: the run fails, the command is ended, and the next prompt starts another', async () => {
    const script = byPrompt({ Go: [{ calls: [bash('echo so far; env -i sleep 600; true')] }] })
    const { session, run, of } = await scriptedSession(script, allowing)
    const running = run()
    await untilSleeping(session.id)
    await expect.poll(() => of('tool.output_delta')).toHaveLength(1)
    const { pid } = (await processesOf(session.id)).find(({ name }) => name === 'sleep')
    await signalRuntime(session.id, 'SIGKILL')
    expect(await running).toMatchObject({ outcome: 'failed', error: { kind: 'runtime' } })
    expect(await processesOf(session.id)).toEqual([])
    await expect.poll(() => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')).toBe('')
    expect(of('tool.result')).toMatchObject([{ data: { outcome: 'unknown', output: 'so far\n' } }])
    expect(await run('Again')).toEqual({ outcome: 'completed', reply: 'Done.' })
    expect(verification(session.id).ok).toBe(true)
  })

  test('dies while a person is asked: the request ends', async () => {
    const asked = Promise.withResolvers<AbortSignal>()
    const { session, run } = await scriptedSession([{ calls: [bash('touch made')] }], {
      onPermissionRequest: (_, signal) => (asked.resolve(signal), new Promise(() => {})),
    })
    const running = run()
    const signal = await asked.promise
    await signalRuntime(session.id, 'SIGKILL')
    expect([(await running).outcome, signal.aborted]).toEqual(['failed', true])
    expect(callLines(session.id)).toEqual(['bash denied, denied by system'])
  })

  test('dies between prompts: even a prompt that comes at once starts another', async () => {
    const { session, run, of } = await scriptedSession([], { keepWarmMs: 600_000 })
    await run()
    await signalRuntime(session.id, 'SIGKILL')
    expect(await run()).toEqual({ outcome: 'completed', reply: 'Done.' })
    expect(of('session.resumed')).toHaveLength(1)
  })

  test('hangs: the run fails as stalled, and the runtime is ended', async () => {
    const { session, run } = await scriptedSession([], { keepWarmMs: 600_000 })
    await run()
    session.state.options.stallMs = 1000
    await signalRuntime(session.id, 'SIGSTOP')
    expect(await run('Keep this prompt')).toMatchObject({ outcome: 'failed', error: { kind: 'stalled' } })
    expect([await processesOf(session.id), storedSession(session.id).userPrompts]).toEqual([[], 2])
  })
})

describe.runIf(onLinux)('stopping', () => {
  test('ends a command, and those in the background, and keeps the output so far', async () => {
    const { session, run, of } = await scriptedSession(
      [{ calls: [inBackground({}), inBackground({ detach: true })] }, { calls: [bash('echo so far; sleep 600')] }],
      allowing,
    )
    const running = run()
    // The runtime's wrapper of a detached command can have a sleep of its own.
    const sleeping = async () => (await processesOf(session.id)).filter(({ name }) => name === 'sleep').length
    await expect.poll(sleeping).toBeGreaterThanOrEqual(3)
    await expect.poll(() => of('tool.output_delta')).toHaveLength(1)
    await session.stop()
    expect([(await running).outcome, await processesOf(session.id)]).toEqual(['stopped', []])
    expect(of('tool.result').at(-1).data).toMatchObject({ outcome: 'unknown', output: 'so far\n' })
  })

  test("ends subagents, their commands and their requests, and keeps a subagent's text", async () => {
    const script = byPrompt({
      sleeper: [{ calls: [bash('sleep 600')] }],
      asker: [{ calls: [bash('touch made')] }],
      talker: [{ text: 'word '.repeat(100_000) }],
      Go: [{ calls: [task('a', 'sleeper', { mode: 'background' }), task('b', 'asker'), task('c', 'talker')] }],
    })
    // The stop ends the other two's calls, and an answer to that could begin before the runtime has stopped.
    const silentAfterCalls = (turn) => (turn.results.length > 0 ? new Promise(() => {}) : script(turn))
    const { session, run, of } = await scriptedSession(silentAfterCalls, {
      paceMs: 20,
      allow: ['shell(sleep *)'],
      onPermissionRequest: () => new Promise(() => {}),
    })
    const running = run()
    await untilSleeping(session.id)
    await expect.poll(() => of('permission.requested').length * of('assistant.message_delta').length).toBeGreaterThan(0)
    await session.stop()
    expect([(await running).outcome, await processesOf(session.id)]).toEqual(['stopped', []])
    expect(storedSession(session.id)).toMatchObject({ status: 'stopped', openRequests: 0, outcomes: { running: 0 } })
    expect(of('assistant.message_completed').filter(({ data }) => data.interrupted)).toMatchObject([
      { parentId: expect.any(String), data: { content: expect.stringMatching(/^word word/) } },
    ])
  })
})

describe("the runtime's own log", () => {
  const logOf = (id: string) => join(dataFolder(), 'runtime', 'session-state', id, 'events.jsonl')
  const FAULTS = {
    'gone with its folder': (log: string) => rmSync(join(log, '..'), { recursive: true }),
    gone: (log: string) => rmSync(log),
    empty: (log: string) => writeFileSync(log, ''),
    'not a log': (log: string) => writeFileSync(log, Buffer.alloc(5000, 'x\0\n')),
    'without its first line': (log: string) => writeFileSync(log, readFileSync(log, 'utf8').replace(/.*\n/, '')),
  }

  async function finished() {
    const heard: string[] = []
    const first = await scriptedSession(
      ({ body }) => (heard.push(JSON.stringify(body.messages)), { text: 'The word is plum.' }),
    )
    await first.run('Think of a word')
    await first.session.close()
    return { id: first.session.id, heard }
  }

  test.for(Object.keys(FAULTS))('is %s: resuming says so, and leaves the record as it is', async (fault) => {
    const { id } = await finished()
    const before = storedEvents(id)
    FAULTS[fault](logOf(id))
    const again = await createSession({ resume: id })
    await expect(again.sendPrompt(say('Again'))).rejects.toMatchObject({ code: 'log-gone' })
    await again.close()
    expect(storedEvents(id)).toEqual(before)
  })

  test('is torn at its end: the agent still remembers', async () => {
    const { id, heard } = await finished()
    writeFileSync(logOf(id), readFileSync(logOf(id)).subarray(0, -20))
    const again = await createSession({ resume: id })
    expect((await again.sendPrompt(say('Again'))).outcome).toBe('completed')
    await again.close()
    expect(heard.at(-1)).toContain('The word is plum.')
  })

  test('is gone: a new session is given a summary, which is not shown as the prompt', async () => {
    const { id, heard } = await finished()
    FAULTS['gone with its folder'](logOf(id))
    const run = await docket(['run', 'Which word?', '--continue-from', id, '--json'])
    expect(run.status, run.stderr).toBe(0)
    expect(heard.at(-1)).toMatch(/User: Think of a word.*Agent: The word is plum.*Which word\?/)
    expect(run.json.filter(({ type }) => type === 'user.message_submitted')).toMatchObject([
      { data: { content: 'Which word?' } },
    ])
  })
})
