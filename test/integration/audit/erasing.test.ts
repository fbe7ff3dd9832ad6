import { randomUUID } from 'node:crypto'
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { eraseSecret } from '../../../src/main/erase/erase-secret.ts'
import { untracked } from '../../../src/main/platform/progress.ts'
import { receiveFile } from '../../../src/main/audit/received/receive.ts'
import { applyRemovals, deleteSession, eraseEvents } from '../../../src/main/erase/removal.ts'
import { verifyStored } from '../../../src/main/seals/verify-stored.ts'
import { keepContent } from '../../../src/main/changes/files.ts'
import { Core } from '../../../src/main/recorder/core.ts'
import { openSession } from '../../../src/main/session/open.ts'
import { listDeletions } from '../../../src/main/erase/queries.ts'
import { backUp, newBackupFile } from '../../../src/main/store/backup.ts'
import { Connection } from '../../../src/main/store/connection.ts'
import { readEvents } from '../../../src/main/store/log.ts'
import { fork } from '../../../src/main/session/history.ts'
import { Snapshots } from '../../../src/main/git/snapshots.ts'
import { docket } from '../../support/cli.ts'
import { fixture } from '../../support/logs.ts'
import { model } from '../../support/model.ts'
import { called, ended, filesHolding, installation, prompt, started } from '../../support/record.ts'
import { scratch } from '../../support/scratch.ts'
import { bash, say } from '../../support/script.ts'

const SECRET = 'zebra7Qm4Lx9wPt2Kd'
const COMMAND = `legacy-cli --pin ${SECRET} && rm -rf /srv/data && git push --force`
const KEPT = COMMAND.replace(SECRET, '[masked:erased:18]')

const leak = () => [
  started({ title: `About ${SECRET}` }),
  prompt(`Log in with ${SECRET} and otherword`),
  ...called('bash', { command: COMMAND }, { result: `printed ${SECRET}` }),
  ended(),
]

test('a secret leaves every session and backup, while its call stays in the ledger, the reports and the file', async () => {
  const { db, home, env, record, exportFile, exportText } = installation()
  const [one, other] = [record(leak()), record(leak())]
  const { receipt } = verifyStored(db, one)
  await docket(['search', 'otherword'], { env })
  await docket(['backup'], { env })
  mkdirSync(join(home, 'hooks'))
  for (const log of ['errors.log', 'window.log', 'hooks/host.log'])
    writeFileSync(join(home, log), `Failed: ${SECRET}\n`)

  expect(await docket(['erase', '--containing', SECRET, '--reason', `of ${SECRET}`, '--yes'], { env })).toMatchObject({
    stdout: 'Erased the secret from 8 events in 2 sessions.\n',
    status: 0,
  })
  expect(filesHolding(home, SECRET)).toEqual([])
  expect((await docket(['verify', one, '--receipt', receipt!, '--json'], { env })).json).toMatchObject([
    { ok: true, source: 'live', erased: [1, 2, 3, 5] },
  ])
  const row = { target: KEPT, findings: expect.arrayContaining(['credential', 'destructive', 'push']) }
  expect((await docket(['ledger', '--json'], { env })).json).toMatchObject([row, row])
  expect((await docket(['search', 'otherword', '--json'], { env })).json).toHaveLength(2)
  for (const format of ['audit', 'html', 'md', 'csv'] as const)
    expect(await exportText(other, { format })).toContain('git push --force')
  expect(await exportText(other, { withholdOutput: true })).not.toContain('printed')
  expect(await exportText(other, { withhold: [3] })).not.toContain('git push')

  const elsewhere = installation()
  const { sessionId } = receiveFile(elsewhere.db, await exportFile(other), {}, untracked)
  expect(await elsewhere.exportText(sessionId!, { format: 'csv' })).toContain('git push --force')
})

test('a received session that holds the secret is deleted, from backups too, and is not taken in again', async () => {
  const [sender, { db, home, env, key }] = [installation(), installation()]
  const receive = async (id: string) => receiveFile(db, await sender.exportFile(id), {}, untracked).sessionId
  const leaked = sender.record(leak())
  const [gone, kept] = [await receive(leaked), await receive(sender.record([started(), prompt('Clean'), ended()]))]
  await docket(['search', 'otherword'], { env })
  backUp(db, newBackupFile(home))

  expect(eraseSecret(db, SECRET, undefined, key).received).toEqual([gone])
  expect(filesHolding(home, SECRET)).toEqual([])
  expect([db.column('SELECT id FROM sessions'), listDeletions(db)]).toMatchObject([[kept], [{ sessionId: gone }]])
  await expect(receive(leaked)).rejects.toThrow(/erased here/)
  eraseSecret(sender.db, SECRET, undefined, sender.key)
  expect(await receive(leaked)).toBeDefined()
})

test('the kept copy of an event cannot be changed or dropped, and can be erased again', () => {
  const { db, key, home, record } = installation()
  const id = record(leak())
  eraseSecret(db, SECRET, undefined, key)
  for (const edit of ["replace(body, 'rm -rf', 'ls -la')", 'NULL']) {
    db.sqlite.exec(`BEGIN; UPDATE events SET body = ${edit} WHERE type = 'tool.called'`)
    expect(verifyStored(db, id).problem).toMatchObject({ code: 'edited', seq: 3 })
    db.sqlite.exec('ROLLBACK')
  }
  eraseSecret(db, 'otherword', undefined, key)
  eraseEvents(db, id, [3], undefined, key)
  expect(verifyStored(db, id).ok).toBe(true)
  expect(['otherword', 'legacy-cli'].flatMap((text) => filesHolding(home, text))).toEqual([])
  expect(() => eraseSecret(db, 'succeeded', undefined, key)).toThrow(/words that the record/)
})

test('a secret leaves a session that was edited, which still does not verify', () => {
  const { db, key, home, record } = installation()
  const id = record(leak())
  db.run("UPDATE events SET body = replace(body, 'rm -rf', 'ls -la') WHERE type = 'tool.called'")
  eraseSecret(db, SECRET, undefined, key)
  expect(filesHolding(home, SECRET)).toEqual([])
  expect(verifyStored(db, id).problem).toMatchObject({ code: 'edited', seq: 3 })
})

test('a secret in a damaged pack is reported, in the store, a backup and a restore, and goes with its session', async () => {
  const { db, home, env, record } = installation()
  const id = record([started(), ...called('bash', { command: 'env' }, { result: `${SECRET} ${'x'.repeat(5000)}` })])
  db.run('UPDATE packs SET span = span + 1')
  db.close()
  const elsewhere = join(scratch(), 'old.db')
  for (const place of [[], [elsewhere]]) await docket(['backup', ...place], { env })
  const erasing = await docket(['erase', '--containing', SECRET, '--yes'], { env })
  expect(erasing).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Session ${id} holds it in a damaged part`),
  })
  expect(erasing.stderr).toMatch(/The backup .*backups.* holds it in a damaged part/)
  const restoring = await docket(['restore', elsewhere, '--yes'], { env })
  expect(restoring.stderr).toContain(`Session ${id} holds an erased secret in a damaged part`)
  await docket(['delete', id, '--yes'], { env })
  expect(filesHolding(home, SECRET)).toEqual([])
})

test('a secret leaves a backup of version 1, whose sessions still verify', () => {
  const { db, key, home, record } = installation()
  const { publicKey, sessions } = JSON.parse(readFileSync(fixture('v1/expected.json'), 'utf8'))
  const keyFile = join(home, 'signing-key.json')
  writeFileSync(keyFile, JSON.stringify({ ...JSON.parse(readFileSync(keyFile, 'utf8')), replaced: [publicKey] }))
  const file = newBackupFile(home, 'version-1')
  writeFileSync(file, gunzipSync(readFileSync(fixture('v1/docket.db.gz'))))
  expect(filesHolding(home, 'tiny-parse')).toHaveLength(1)
  record([started(), prompt('tiny-parse'), ended()])
  eraseSecret(db, 'tiny-parse', undefined, key)
  expect(filesHolding(home, 'tiny-parse')).toEqual([])
  const backup = new Connection(home, file)
  expect(sessions.map(({ id }) => verifyStored(backup, id).problem)).toEqual([undefined, undefined])
  backup.close()
})

test('an erased secret is never stored again, from a log that grows or by a later session', async () => {
  const { home, env, record } = installation()
  const sessionId = randomUUID()
  const line = (content: string) =>
    `${JSON.stringify({ type: 'user', sessionId, uuid: randomUUID(), timestamp: new Date().toISOString(), cwd: '/shop', message: { role: 'user', content } })}\n`
  const log = join(scratch(), 'log.jsonl')
  writeFileSync(log, line(`Log in with ${SECRET}`))
  await docket(['import', log], { env })
  expect((await docket(['erase', sessionId, '--containing', SECRET, '--yes'], { env })).status).toBe(0)
  const last = JSON.stringify({ type: 'last-prompt', lastPrompt: `Log in with ${SECRET}`, sessionId })
  writeFileSync(log, `${line(`Again: x${SECRET}x`)}${last}\n`, { flag: 'a' })
  await docket(['import', log], { env })
  record(leak())
  expect((await docket(['export', sessionId], { env })).stdout).toContain('Again: x[masked:erased:18]x')
  expect(filesHolding(home, SECRET)).toEqual([])
})

test('erasures and deletions are made again in a backup that was kept elsewhere', () => {
  const { db, key, home, record } = installation()
  const [kept, deleted] = [record(leak()), record([started(), prompt('aardvark'), ended()])]
  const file = join(scratch(), 'old.db')
  backUp(db, file)
  copyFileSync(file, newBackupFile(home, 'docket'))
  eraseSecret(db, SECRET, undefined, key)
  eraseEvents(db, kept, [2], undefined, key)
  const note = deleteSession(db, deleted)
  const gone = [SECRET, 'otherword', 'aardvark']
  expect(gone.flatMap((text) => filesHolding(home, text))).toEqual([])

  const backup = new Connection(home, file)
  applyRemovals(backup, key)
  expect([verifyStored(backup, kept).ok, listDeletions(backup)]).toEqual([true, [note]])
  expect(JSON.stringify(readEvents(backup, kept, 2, 1))).toContain(KEPT)
  backup.close()
  expect(gone.filter((text) => readFileSync(file).includes(text))).toEqual([])
})

test.each([
  ['erasing', (id: string) => ['erase', id, '--containing', SECRET, '--yes']],
  ['deleting', (id: string) => ['delete', id, '--yes']],
])('%s reaches the runtime log of a fork', async (how, command) => {
  const { db, home, env } = installation()
  const baseUrl = await model([{ calls: [bash('cat notes.txt')] }])
  const cwd = scratch({ 'notes.txt': how === 'erasing' ? SECRET : 'nothing' })
  const core = new Core(home)
  const session = await openSession(core, { cwd, baseUrl, model: 'scripted' })
  await session.sendPrompt(say(how === 'erasing' ? 'Read it' : `Use ${SECRET}`.padStart(600, 'Read it. ')))
  await session.sendPrompt(say('Once more'))
  const second = readEvents(db, session.id, 0, 1000).findLast(({ event }) => event.type === 'user.message_submitted')!
  const forkId = await fork(session, second.seq)
  await session.close()
  expect(filesHolding(home, SECRET).join()).toContain(forkId)

  expect(await docket(command(session.id), { env })).toMatchObject({ status: 0, stderr: '' })
  expect(filesHolding(home, SECRET)).toEqual([])
})

test('handlers get no secret in deltas, and no value from the project’s secret files in any event', async () => {
  const { home } = installation()
  const [token, value] = [`ghp_${'aB3d'.repeat(9)}`, 'k8Vw2mQz7Lp4Rt9x']
  const cwd = scratch({ '.env': `NODE_ENV=production\nLEGACY=${value}\n`, 'notes.txt': `production uses ${value}\n` })
  const content = `Use ${token} and ${value} with DB_PASSWORD='correct horse&staple9'`
  const baseUrl = await model([{ calls: [bash('cat notes.txt')] }, { text: content }])
  const session = await openSession(new Core(home), { cwd, baseUrl, model: 'scripted' })
  const events: any[] = []
  session.on('*', (event) => events.push(event))
  await session.sendPrompt(say('Go'))
  await session.close()
  const of = (type: string) => events.filter((event) => event.type === type).map(({ data }) => data)
  const masked = "Use [masked:github-token:40] and [masked:secret:16] with DB_PASSWORD='[masked:password:21]'"
  expect(
    of('assistant.message_delta')
      .map(({ delta }) => delta)
      .join(''),
  ).toBe(masked)
  expect(of('tool.result')[0].result).toContain('production uses [masked:secret:16]')
  expect(JSON.stringify(events)).not.toContain(value)
})

test('restoring a backup brings back neither an erased secret nor a deleted session', async () => {
  const { db, home, env, record } = installation()
  const [kept, deleted] = [record(leak()), record([started(), prompt('aardvark'), ended()])]
  db.close()
  const file = join(scratch(), 'old.db')
  await docket(['backup', file], { env })
  await docket(['erase', '--containing', SECRET, '--yes'], { env })
  await docket(['delete', deleted, '--yes'], { env })

  expect(await docket(['restore', file, '--yes'], { env })).toMatchObject({ status: 0, stderr: '' })
  expect([SECRET, 'aardvark'].flatMap((text) => filesHolding(home, text))).toEqual([])
  expect((await docket(['verify', '--all'], { env })).status).toBe(0)
  expect((await docket(['ledger', '--json'], { env })).json).toMatchObject([{ sessionId: kept, target: KEPT }])
})

test('a snapshot that holds an erased secret goes, and none is taken again', () => {
  const { db, key, home } = installation()
  const snapshots = new Snapshots(home, '/shop')
  const bytes = Buffer.from(`pin(${SECRET})\n`)
  const ids = [bytes, Buffer.from('other\n')].map((each) => snapshots.keep(each))
  eraseSecret(db, SECRET, undefined, key)
  expect(ids.map((id) => snapshots.has(id))).toEqual([false, true])
  expect(keepContent(snapshots, 'a.js', 0o644, bytes)).toEqual({ mode: 0o644, omitted: 'secret' })
})
