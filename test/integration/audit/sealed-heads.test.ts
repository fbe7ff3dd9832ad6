import { execFileSync, spawnSync } from 'node:child_process'
import { appendFileSync, copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, onTestFinished, test } from 'vitest'
import { checkSession } from '../../../src/main/audit/check.ts'
import { verifyStored } from '../../../src/main/seals/verify-stored.ts'
import { listMissingSessions } from '../../../src/main/store/heads.ts'
import { Connection } from '../../../src/main/store/connection.ts'
import { CLI, docket, startDocket } from '../../support/cli.ts'
import { fixture, readFixture } from '../../support/logs.ts'
import { model } from '../../support/model.ts'
import { called, ended, filesHolding, installation, prompt, started } from '../../support/record.ts'
import { scratch } from '../../support/scratch.ts'
import { bash } from '../../support/script.ts'
import { inStore, storedEvents } from '../../support/stored.ts'
import { drop, rewrite, unsealedWith, upToFirstSeal } from '../../support/tamper.ts'

const LINES = readFixture('captures/files.events.jsonl').split(/(?<=\n)/)

const run = (command = 'rm -rf junk') => [prompt('tidy'), ...called('bash', { command }), ended()]

function setUp() {
  const made = installation()
  const id = made.record([started(), ...run(), ...run()])
  return { ...made, id, cli: (...args: string[]) => docket(args, { env: made.env }) }
}

test('a rewritten record is refused after a rebuild, and can still be read', async () => {
  const { db, id, cli, out } = setUp()
  rewrite(db, id, unsealedWith('rm -rf', 'ls -la'))
  await cli('rebuild')
  const file = join(out, 'file')
  const [verified, exported, calls] = await Promise.all([
    cli('verify', id),
    cli('export', id, '--out', file),
    cli('calls', id),
  ])
  expect([verified.status, exported.status, existsSync(file), calls.status]).toEqual([1, 1, false, 0])
  expect(verified.stdout).toContain('ends before its last signature')
})

test('real runs are sealed as they go, and resuming a session that was cut does not seal it', async () => {
  const { db, env } = installation()
  const baseUrl = await model([{ calls: [bash('echo hi > a.txt')] }, { text: 'Done.' }])
  const options = ['--base-url', baseUrl, '--model', 'scripted', '--allow', 'shell(*)']
  await docket(['run', 'One', '--cwd', scratch(), ...options], { env })
  const [id] = db.column<string>('SELECT id FROM sessions')
  await docket(['run', 'Two', '--resume', id, ...options], { env })
  await docket(['ledger'], { env })
  expect(await checkSession(db, id)).toSatisfy(
    ({ ok, unsealed, sealedLate, viewsRebuilt }) => ok && unsealed + sealedLate.length === 0 && !viewsRebuilt,
  )

  rewrite(db, id, upToFirstSeal)
  const resumed = await docket(['run', 'Three', '--resume', id, ...options], { env })
  expect([resumed.status, resumed.stderr]).toEqual([0, expect.stringContaining('will not sign it')])
  expect(db.column("SELECT count(*) FROM events WHERE type = 'record.sealed'")).toEqual([1])
  expect(verifyStored(db, id).ok).toBe(false)
})

test('an older copy of the database is reported, with the sessions that it lacks, until a person accepts it', async () => {
  const { db, home, id, cli, out, record } = setUp()
  await cli('backup', join(out, 'old.db'))
  record(run(), id)
  const later = record([started(), ...run()])
  db.close()
  copyFileSync(join(out, 'old.db'), join(home, 'docket.db'))

  const [all, one, listed, unasked] = await Promise.all([
    cli('verify', '--all', '--json'),
    cli('verify', later.slice(0, 8)),
    cli('list'),
    cli('accept', id),
  ])
  expect(all.json.map(({ sessionId, problem }) => [sessionId, problem.code])).toEqual([
    [later, 'missing-session'],
    [id, 'behind-seal'],
  ])
  expect([all.status, one.status, unasked.status]).toEqual([1, 1, 2])
  expect(one.stdout + listed.stderr).toMatch(/session is missing.*1 signed session is missing/s)

  expect((await cli('accept', '--all', '--yes')).status).toBe(0)
  const after = await cli('verify', '--all')
  expect([after.status, after.stdout]).toEqual([0, expect.stringMatching(/Accepted by a person.*Loss accepted/s)])
})

test('restore keeps erasures and deletions, and puts what it took on record', async () => {
  const { db, home, id, cli, out, record } = setUp()
  record(run('echo zebra7Qm4Lx9wPt2Kd'), id)
  const [deleted, untouched] = [record([started(), ...run('echo okapi')]), record([started(), ...run()])]
  const backup = join(out, 'old.db')
  await cli('backup', backup)
  await cli('erase', id, '--containing', 'zebra7Qm4Lx9wPt2Kd', '--yes')
  await cli('delete', deleted, '--yes')
  const later = record([started(), ...run()])
  expect((await cli('restore', backup, '--yes')).stderr).toContain('has the database open')
  db.close()

  const [restored] = (await cli('restore', backup, '--yes', '--json')).json
  expect(restored).toMatchObject({ accepted: [id], lost: [later], notAccepted: [] })
  expect(existsSync(restored.previous)).toBe(true)
  expect([...filesHolding(home, 'zebra7Qm4Lx9wPt2Kd'), ...filesHolding(home, 'okapi')]).toEqual([])
  const { status, json } = await cli('verify', '--all', '--json')
  expect([
    status,
    ...json.map(({ sessionId, accepted, erased }) => [sessionId, accepted.length, erased.length]),
  ]).toEqual([0, [untouched, 0, 0], [id, 1, 1]])
})

test('restore refuses what is no backup, and replaces a damaged database', async () => {
  const { db, home, id, cli, out } = setUp()
  const [backup, cut] = [join(out, 'old.db'), join(out, 'cut.db')]
  await cli('backup', backup)
  db.close()
  writeFileSync(cut, readFileSync(backup).subarray(0, 20_000))
  writeFileSync(join(home, 'docket.db'), 'x'.repeat(5000))
  for (const { stderr } of await Promise.all([cut, 'package.json'].map((file) => cli('restore', file, '--yes'))))
    expect(stderr).toContain('is not a whole backup')
  const [{ previous }] = (await cli('restore', backup, '--yes', '--json')).json
  expect(readFileSync(previous, 'utf8')).toBe('x'.repeat(5000))
  expect(inStore((store) => verifyStored(store, id), home)).toMatchObject({ ok: true, accepted: [] })
})

test('restore changes nothing while the key is out of reach', async () => {
  const { db, home, key, cli, out } = setUp()
  await cli('backup', join(out, 'old.db'))
  db.close()
  writeFileSync(join(home, 'signing-key.json'), JSON.stringify({ publicKey: key.publicKey, replaced: [] }))
  const { status, stderr } = await cli('restore', join(out, 'old.db'), '--yes')
  expect([status, stderr, existsSync(join(home, 'backups'))]).toEqual([
    1,
    expect.stringContaining('out of reach'),
    false,
  ])
})

test('version 1 data gets its heads once, and a version 1 database put there later is held to them', () => {
  const version1 = gunzipSync(readFileSync(fixture('v1/docket.db.gz')))
  const { publicKey } = JSON.parse(readFixture('v1/expected.json'))
  const home = scratch({ 'docket.db': version1, 'signing-key.json': JSON.stringify({ publicKey, replaced: [] }) })
  const ids = inStore((db) => db.column<string>('SELECT id FROM sessions ORDER BY key'), home)
  const codes = () => inStore((db) => ids.map((id) => verifyStored(db, id).problem?.code), home)
  expect(codes()).toEqual([undefined, undefined])

  writeFileSync(join(home, 'docket.db'), version1)
  const old = new Connection(home, join(home, 'docket.db'))
  old.run('DELETE FROM events WHERE session = 1 AND (key & 0xffffffff) > 1')
  old.run('DELETE FROM events WHERE session = 2')
  old.close()
  expect(codes()).toEqual(['behind-seal', 'missing-session'])
})

test('a watched import is sealed as it grows, and importing more does not seal a record that was cut', async () => {
  const [log, home] = [join(scratch(), 'events.jsonl'), scratch()]
  const env = { DOCKET_HOME: home }
  writeFileSync(log, LINES.slice(0, 10).join(''))
  const { child, output, finished } = startDocket(['import', log, '--watch', '--json'], { env })
  onTestFinished(() => void child.kill())
  await expect.poll(() => output.stderr, { timeout: 20_000 }).toContain('Watching')
  appendFileSync(log, LINES.slice(10, 20).join(''))
  await expect.poll(() => output.stdout.trim().split('\n').length, { timeout: 20_000 }).toBe(2)
  child.kill('SIGINT')
  const [{ id }] = (await finished).json
  expect(inStore((db) => verifyStored(db, id), home)).toMatchObject({ ok: true, unsealed: 0, sealedLate: [] })

  inStore((db) => rewrite(db, id, upToFirstSeal), home)
  appendFileSync(log, LINES.slice(20).join(''))
  const { status, stderr } = await docket(['import', log], { env })
  expect([status, stderr]).toEqual([1, expect.stringContaining('will not sign it')])
  expect(storedEvents(id, home).filter(({ type }) => type === 'record.sealed')).toHaveLength(1)
})

test('several processes keep the heads of all their sessions', async () => {
  const home = scratch()
  const folders = [1, 2, 3].map((index) =>
    scratch({ 'events.jsonl': LINES.join('').replace(/"sessionId":"./g, `$&${index}`) }),
  )
  await Promise.all(folders.map((folder) => docket(['import', folder], { env: { DOCKET_HOME: home } })))
  inStore((db) => {
    for (const id of db.column<string>('SELECT id FROM sessions')) drop(db, id)
    expect(listMissingSessions(db)).toHaveLength(3)
  }, home)
})

const hasKeyring =
  process.platform === 'linux' &&
  spawnSync('sh', ['-c', 'command -v dbus-run-session && command -v gnome-keyring-daemon']).status === 0

test.runIf(hasKeyring)('with a keychain, putting the whole data folder back is reported too', () => {
  const home = scratch({ 'first.jsonl': LINES.slice(0, 10).join(''), 'rest.jsonl': LINES.slice(10).join('') })
  const script = `
    docket() { "$NODE" "$CLI" "$@"; }
    printf password | gnome-keyring-daemon --unlock --components=secrets >/dev/null
    docket import first.jsonl >&2 && cp -R data older && cat rest.jsonl >> first.jsonl && docket import first.jsonl >&2
    docket verify --all --json
    rm -r data && mv older data && docket verify --all --json
    docket accept --all --yes >&2 && docket verify --all --json`
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    XDG_RUNTIME_DIR: home,
    DOCKET_HOME: join(home, 'data'),
    ELECTRON_RUN_AS_NODE: '1',
    NODE: process.execPath,
    CLI,
  }
  const output = execFileSync('dbus-run-session', ['--', 'sh', '-c', script], { env, cwd: home, stdio: 'pipe' })
  const results = String(output).trim().split('\n')
  expect(results.map((line) => JSON.parse(line).problem?.code)).toEqual([undefined, 'heads-changed', undefined])
  expect(filesHolding(join(home, 'data'), 'PRIVATE KEY')).toEqual([])
})
