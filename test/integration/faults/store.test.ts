import { execFile } from 'node:child_process'
import { chmodSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { dataFolder } from '../../../src/main/platform/paths.ts'
import { openDatabase } from '../../../src/main/store/open.ts'
import { isEphemeral, newEvent } from '../../../src/shared/events/index.ts'
import { docket } from '../../support/cli.ts'
import { hasNamespaces, smallDisk, startRun, verification } from '../../support/faults.ts'
import { lockDatabase } from '../../support/lock.ts'
import { model, scriptedSession } from '../../support/model.ts'
import { scratch } from '../../support/scratch.ts'
import { bash } from '../../support/script.ts'
import { callLines, storedEvents } from '../../support/stored.ts'

const RULE = 'shell(touch *)'

/** Makes one file, has the fault strike, and then goes for a second. */
const strikingBetween =
  (strike: () => unknown) =>
  async ({ results }) => {
    if (results.length === 1) await strike()
    return results.length < 2 ? { calls: [bash(`touch file-${results.length + 1}`)] } : { text: 'Done.' }
  }

async function heldOnFullDisk() {
  const [disk, cwd] = [await smallDisk(), scratch()]
  const run = startRun(await model(strikingBetween(disk.fill)), cwd, ['--allow', RULE], disk.options)
  const id = await run.sessionId()
  await expect.poll(() => run.output.stderr).toContain(`agents are waiting. The disk that holds ${disk.home} is full.`)
  async function expectNothingLost() {
    const exported = await docket(['export', id], disk.options)
    expect(exported.status, exported.stderr).toBe(0)
    const shown = run.events().filter((event) => !isEphemeral(event))
    expect(exported.json.slice(1, shown.length + 1).map(({ event }) => event)).toEqual(shown)
  }
  return { disk, cwd, run, id, expectNothingLost }
}

test.runIf(hasNamespaces)('a full disk holds the next action, and the run goes on when there is room', async () => {
  const { disk, cwd, run, expectNothingLost } = await heldOnFullDisk()
  expect((await docket(['list', '--json'], disk.options)).json).toMatchObject([{ status: 'running' }])
  expect(await docket(['run', 'More', '--base-url', 'http://127.0.0.1:1'], { ...disk.options, cwd })).toMatchObject({
    status: 1,
    stderr: `docket: The disk that holds ${disk.home} is full. Free some space on it.\n`,
  })
  expect(readdirSync(cwd)).toEqual(['file-1'])
  disk.free()
  expect(await run.finished).toMatchObject({ status: 0, stderr: expect.stringContaining('can be written again') })
  expect(readdirSync(cwd)).toEqual(['file-1', 'file-2'])
  await expectNothingLost()
})

test.runIf(hasNamespaces)('a run that is interrupted on a full disk ends, and resumes once there is room', async () => {
  const { disk, cwd, run, id, expectNothingLost } = await heldOnFullDisk()
  run.child.kill('SIGINT')
  expect(await run.finished).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/docket: The session was closed.*is full[^\n]*\n$/),
  })
  expect(readdirSync(cwd)).toEqual(['file-1'])
  expect((await docket(['list', '--json'], disk.options)).json).toHaveLength(1)
  disk.free()
  expect((await docket(['list', '--json'], disk.options)).json).toMatchObject([{ status: 'interrupted' }])
  await expectNothingLost()
  const again = await docket(['run', 'Again', '--resume', id, '--base-url', await model([])], disk.options)
  expect(again.status, again.stderr).toBe(0)
})

test('a locked database holds the next action, a late subscriber is told, and the run goes on', async () => {
  let unlock
  onTestFinished(() => unlock?.())
  const { session, run, cwd, of, events } = await scriptedSession(
    strikingBetween(async () => (unlock = await lockDatabase(dataFolder()))),
    { allow: [RULE] },
  )
  const running = run()
  await expect.poll(() => unlock).toBeDefined()
  const told = await session.catchUp((streaming) => streaming)
  await expect.poll(() => of('session.held')[0]?.data.problem).toMatch(/Another program is holding .*docket.db locked/)
  expect([told, await session.catchUp((streaming) => streaming)]).toContainEqual([
    expect.objectContaining({ type: 'session.held', data: of('session.held')[0].data }),
  ])
  expect(readdirSync(cwd)).toEqual(['file-1'])
  unlock()
  expect([(await running).outcome, readdirSync(cwd)]).toEqual(['completed', ['file-1', 'file-2']])
  expect(of('session.held').at(-1).data.problem).toBeUndefined()
  expect(storedEvents(session.id)).toEqual(events.filter((event) => !isEphemeral(event)))
})

test('a run whose end the store holds up still counts as work', async () => {
  const { session, run, of } = await scriptedSession([])
  const holder = openDatabase(dataFolder())
  onTestFinished(() => holder.close())
  session.on('run.ended', () => holder.run('BEGIN IMMEDIATE'))
  const running = run()
  await expect.poll(() => of('session.held')).toHaveLength(1)
  expect(session.busy).toBe(true)
  await expect(session.setModel('another')).rejects.toMatchObject({ code: 'busy' })
  holder.run('ROLLBACK')
  expect((await running).outcome).toBe('completed')
})

test.runIf(hasNamespaces)(
  'a read-only database can be read, starts no agent, and works again once it is writable',
  async () => {
    const [home, cwd] = [scratch(), scratch()]
    // In a user namespace of its own, even root is bound by a file's mode.
    const options = { env: { DOCKET_HOME: home }, via: ['unshare', '-U'] }
    const baseUrl = await model([])
    const args = ['run', 'Go', '--base-url', baseUrl, '--cwd', cwd]
    await docket(args, { env: options.env })
    for (const name of readdirSync(home).filter((each) => each.startsWith('docket.db')))
      chmodSync(join(home, name), 0o400)
    expect((await docket(['list', '--json'], options)).json).toHaveLength(1)
    expect(await docket(args, options)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`Docket may not write to ${home}.`),
    })

    const inOneProcess = `
    const { Store } = await import('./src/main/store/store.ts')
    const { execSync } = await import('node:child_process')
    const { write } = new Store(process.argv[1])
    console.log(await write.ensureSession('s').catch((error) => error.code))
    execSync('chmod 600 docket.db*', { cwd: process.argv[1] })
    console.log(await write.ensureSession('s').then(() => 'written'))`
    const { stdout } = await promisify(execFile)('unshare', [
      '-U',
      process.execPath,
      '--input-type=module',
      '-e',
      inOneProcess,
      home,
    ])
    expect(stdout).toBe('store-read-only\nwritten\n')
  },
)

test.for([
  ['that is not JSON', () => 1n],
  ['nested without end', () => Array.from({ length: 100_000 }).reduce((inner) => [inner], [])],
] as const)('an event %s leaves a note in its place, and no call goes ahead', async ([, make]) => {
  const { session, run, cwd, of } = await scriptedSession([{ calls: [bash('touch made')] }], {
    onPermissionRequest() {
      const neighbour = newEvent('engine.event', { type: 'neighbour', data: 1 })
      session.state.recorder.record([newEvent('engine.event', { type: 'odd', data: make() }), neighbour])
      return { allow: true }
    },
  })
  expect(await run()).toMatchObject({ outcome: 'failed', error: { kind: 'unrecordable' } })
  expect([readdirSync(cwd), callLines(session.id), of('session.held')]).toEqual([
    [],
    ['bash denied, denied by system'],
    [],
  ])
  expect(of('engine.event').map(({ data }) => data.type)).toEqual(
    expect.arrayContaining(['docket.unstorable', 'neighbour']),
  )
  expect(verification(session.id).ok).toBe(true)
})
