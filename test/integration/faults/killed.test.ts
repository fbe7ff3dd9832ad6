import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { soakSessions } from '../../soak/endurance.ts'
import { soakKills } from '../../soak/kills.ts'
import { CLI, docket } from '../../support/cli.ts'
import { onLinux, processesOf, signalRuntime, startRun, untilSleeping, verification } from '../../support/faults.ts'
import { copilotLog, said } from '../../support/logs.ts'
import { model } from '../../support/model.ts'
import { scratch } from '../../support/scratch.ts'
import { bash, byPrompt } from '../../support/script.ts'
import { storedCalls, storedEvents, storedSession } from '../../support/stored.ts'

const seed = Number(process.env.SEED ?? 1)
const CLEAN = { recordsLost: 0, effectsWithoutDecision: 0, problems: [] }

test.runIf(onLinux)(
  'runs that are killed at seeded moments lose nothing, and resume',
  { timeout: 300_000 },
  async () => {
    const { tally, counts } = await soakKills({ seed, kills: 6, lanes: 2, cli: CLI, root: scratch() })
    expect(tally).toMatchObject(CLEAN)
    expect(counts.kills).toBe(6)
    expect(Math.min(tally.effects, tally.recordsShown, counts.interrupted)).toBeGreaterThan(0)
  },
)

test('sessions side by side lose nothing', async () => {
  const { tally, counts } = await soakSessions({ seed, sessions: 3, minutes: 0.02, root: scratch() })
  expect(tally).toMatchObject({ ...CLEAN, effects: counts.runs * 5 })
})

test.runIf(onLinux)('when the runtime is killed with its host, recovery ends their commands', async () => {
  const [cwd, home] = [scratch(), scratch()]
  const env = { DOCKET_HOME: home }
  const baseUrl = await model(byPrompt({ Go: [{ calls: [bash('touch begun && sleep 600')] }] }))
  const run = startRun(baseUrl, cwd, ['--allow', 'shell(touch *)', '--allow', 'shell(sleep *)'], { env })
  const id = await run.sessionId()
  await untilSleeping(id)

  // A copy of the data folder has no living owner, and recovering it must leave the original's work alone.
  const copy = scratch()
  cpSync(home, copy, { recursive: true })
  expect((await docket(['list', '--json'], { env: { DOCKET_HOME: copy } })).json).toMatchObject([
    { status: 'interrupted' },
  ])
  await untilSleeping(id)

  run.child.kill('SIGSTOP')
  await signalRuntime(id, 'SIGKILL')
  run.child.kill('SIGKILL')
  await run.finished
  await untilSleeping(id)
  expect((await docket(['show', id, '--json'], { env })).json).toMatchObject([{ status: 'interrupted' }])
  expect(await processesOf(id)).toEqual([])
  expect(existsSync(join(cwd, 'begun'))).toBe(true)
  expect(storedCalls(id, home)).toMatchObject([{ outcome: 'unknown', verdict: 'allowed' }])
  expect(storedEvents(id, home).at(-1)).toMatchObject({ type: 'record.sealed', data: { afterCrash: true } })
  expect(verification(id, home).ok).toBe(true)
  expect(await docket(['run', 'Again', '--resume', id], { env })).toMatchObject({ status: 0, stdout: 'Done.\n' })
})

test(
  'commands that share a new data folder meet no busy error, and leave a living session alone',
  { timeout: 300_000 },
  async () => {
    const home = join(scratch(), 'new')
    const env = { DOCKET_HOME: home }
    const others = Promise.withResolvers<void>()
    const baseUrl = await model(async ({ results }) => {
      if (results.length < 10) return { calls: [bash('pwd')] }
      await others.promise
      return { text: 'Done.' }
    })
    const logs = scratch({ 'log.jsonl': copilotLog(Array.from({ length: 3000 }, (_, index) => said(`Line ${index}`))) })
    const runs = [1, 2].map(() => startRun(baseUrl, scratch(), [], { env }))
    const early = await Promise.all([['import', logs, '--json'], ['backup']].map((args) => docket(args, { env })))
    const ids = await Promise.all(runs.map((run) => run.sessionId()))
    const [second, ...late] = await Promise.all(
      [['run', 'Me too', '--resume', ids[0]], ['rebuild'], ['export', ids[1]]].map((args) => docket(args, { env })),
    )
    expect(second).toMatchObject({ status: 1, stderr: expect.stringMatching(/Another Docket window or command/) })
    expect(ids.map((id) => storedSession(id, home).status)).toEqual(['running', 'running'])
    others.resolve()

    for (const done of [...early, ...late, ...(await Promise.all(runs.map((run) => run.finished)))])
      expect(done.status, done.stderr).toBe(0)
    for (const id of ids) {
      expect(storedSession(id, home)).toMatchObject({
        status: 'completed',
        toolCalls: 10,
        eventCounts: { 'run.ended': 1 },
      })
      expect(verification(id, home).ok).toBe(true)
    }
  },
)
