import type { ServerResponse } from 'node:http'
import { expect, test } from 'vitest'
import { docket } from '../../support/cli.ts'
import { model, scriptedSession } from '../../support/model.ts'
import { scratch } from '../../support/scratch.ts'
import { bash, task } from '../../support/script.ts'
import { storedSession } from '../../support/stored.ts'

const refuse = (status: number) => (response: ServerResponse) =>
  void response.writeHead(status, { 'retry-after': '1' }).end(JSON.stringify({ error: { message: 'Not now' } }))

const begin = (response: ServerResponse, then?: () => void) =>
  void response
    .writeHead(200, { 'content-type': 'text/event-stream' })
    .write(
      `data: ${JSON.stringify({ id: 'r', choices: [{ index: 0, delta: { role: 'assistant', content: 'Half an' } }] })}\n\n`,
      then,
    )

const FAILURES = {
  '429': refuse(429),
  '500': refuse(500),
  'a cut stream': (response: ServerResponse) => begin(response, () => response.socket.end()),
  'a stream that ends early': (response: ServerResponse) => begin(response, () => response.end()),
}

const failingOnce = (failure: string) => {
  let requests = 0
  return ({ response }) => (requests++ === 0 ? FAILURES[failure](response) : { text: 'Half an answer.' })
}

test.for(Object.keys(FAILURES))('after %s the retry is announced, and only its text is kept', async (failure) => {
  const { run, of } = await scriptedSession(failingOnce(failure))
  expect(await run()).toEqual({ outcome: 'completed', reply: 'Half an answer.' })
  expect(of('assistant.retrying')).toMatchObject([{ data: { attempt: 2, reason: expect.stringMatching(/./) } }])
  expect(of('assistant.message_completed').map(({ data }) => data.content)).toEqual(['Half an answer.'])
})

test('a pipe is not given the text of an abandoned attempt', async () => {
  const baseUrl = await model(failingOnce('a cut stream'))
  expect(await docket(['run', 'Go', '--base-url', baseUrl, '--cwd', scratch()])).toMatchObject({
    status: 0,
    stdout: 'Half an answer.\n',
    stderr: expect.stringContaining('Attempt 2'),
  })
})

test.for(['429', 'a cut stream'])('%s every time fails the run, and trying again works', async (failure) => {
  let broken = true
  const { session, run, of } = await scriptedSession(({ response }) =>
    broken ? FAILURES[failure](response) : { text: 'Better.' },
  )
  expect((await run()).outcome).toBe('failed')
  expect(storedSession(session.id)).toMatchObject({ status: 'failed', error: { message: expect.stringMatching(/./) } })
  expect(of('assistant.retrying').map(({ data }) => data.attempt)).toEqual([2, 3, 4, 5, 6])
  expect(of('assistant.message_completed').map(({ data }) => [data.content, data.interrupted])).toEqual(
    failure === '429' ? [] : [['Half an', true]],
  )
  broken = false
  expect(await run('Again')).toEqual({ outcome: 'completed', reply: 'Better.' })
  expect(storedSession(session.id)).toMatchObject({ status: 'completed', error: null })
})

test.for(['before a reply', 'during a reply', 'in a subagent'])(
  'a model that stalls %s fails the run',
  async (when) => {
    const { session, run, of } = await scriptedSession(
      ({ prompt, response }) => {
        if (prompt.includes('Again')) return { text: 'Better.' }
        if (when === 'in a subagent' && prompt.includes('Go')) return { calls: [task('slow', 'brief')] }
        return when === 'before a reply' ? undefined : begin(response)
      },
      { stallMs: 3000 },
    )
    expect(await run()).toMatchObject({ outcome: 'failed', error: { kind: 'stalled' } })
    expect(of('assistant.stalled').length).toBeGreaterThan(0)
    expect(of('assistant.message_completed').filter(({ data }) => data.interrupted)).toHaveLength(
      when === 'before a reply' ? 0 : 1,
    )
    session.state.options.stallMs = undefined
    expect(await run('Again')).toEqual({ outcome: 'completed', reply: 'Better.' })
  },
)

test('a slow command is no stall', async () => {
  const { run } = await scriptedSession([{ calls: [bash('sleep 7')] }], { stallMs: 5000, allow: ['shell(sleep *)'] })
  expect((await run()).outcome).toBe('completed')
})

test('a compaction whose model stalls can be stopped', async () => {
  let [stalling, stalled] = [false, false]
  const { session, run } = await scriptedSession(() => {
    stalled = stalling
    return stalled ? undefined : { text: 'Done.' }
  })
  await run()
  stalling = true
  const compacting = session.compact().catch((error) => error.code)
  await expect.poll(() => stalled).toBe(true)
  await session.stop()
  stalling = false
  expect([await compacting, (await run()).outcome]).toEqual(['history', 'completed'])
})
