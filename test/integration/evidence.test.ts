import { execFileSync, spawnSync } from 'node:child_process'
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { build } from 'vite'
import { beforeAll, expect, test } from 'vitest'
import { blameRange } from '../../src/main/blame/commits.ts'
import { attestationLine } from '../../src/main/chain/evidence/attestation.ts'
import { fingerprintOf, receiptOf } from '../../src/main/chain/signature.ts'
import { storeNotes } from '../../src/main/evidence/notes.ts'
import { prepareEvidence } from '../../src/main/evidence/prepare.ts'
import { importTeam } from '../../src/main/evidence/team.ts'
import { untracked } from '../../src/main/platform/progress.ts'
import { readHead } from '../../src/main/store/log.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { docket } from '../support/cli.ts'
import { forge } from '../support/forge.ts'
import { called, ended, installation, newKey, prompt, reply, started } from '../support/record.ts'
import { commitAll, git } from '../support/repository.ts'
import { scratch } from '../support/scratch.ts'
import { unpackAll } from '../support/tamper.ts'

const NOTES = 'refs/notes/docket'
let verifier: string

beforeAll(async () => {
  const outDir = mkdtempSync(join(tmpdir(), 'docket-verify-'))
  await build({ configFile: 'vite.verifier.config.ts', logLevel: 'silent', build: { outDir } })
  verifier = join(outDir, 'docket-verify.mjs')
  return () => rmSync(outDir, { recursive: true })
})

/** The built file, on the Node that is on PATH, with nothing beside it. */
function verify(cwd: string, ...args: string[]) {
  const { status, stdout, stderr } = spawnSync('node', [verifier, ...args], { cwd, encoding: 'utf8' })
  const lines = args.includes('--json') ? stdout.split('\n').filter(Boolean) : []
  return { status, stdout, stderr, json: lines.map((line) => JSON.parse(line)) }
}

function clone(remote: string, ...options: string[]) {
  const cwd = scratch()
  git(cwd, 'clone', '-q', '-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...options, remote, '.')
  return cwd
}

function bareRemote() {
  const remote = scratch()
  git(remote, 'clone', '-q', '--bare', commitAll(scratch({ 'README.md': 'Shop\n' })), '.')
  return remote
}

/** A data folder and a clone. `work` records a session that writes a file, and commits it with its receipt. */
function developer(remote: string) {
  const [own, cwd] = [installation(), clone(remote)]
  function work(name: string, command = 'npm test') {
    const id = own.record([
      started({ folder: cwd, title: 'PRIVATE title' }),
      prompt('PRIVATE prompt'),
      ...called('create', { path: join(cwd, name), file_text: 'PRIVATE text' }, { diff: '+PRIVATE diff' }),
      ...called('bash', { command, description: 'PRIVATE purpose' }, { result: 'PRIVATE output' }),
      newEvent('usage.recorded', { model: 'gpt-5', inputTokens: 1000, outputTokens: 10 }),
      newEvent('engine.event', { type: 'raw', data: 'PRIVATE raw' }),
      reply('PRIVATE reply'),
      ended(),
    ])
    writeFileSync(join(cwd, name), `${name}\n`)
    git(cwd, 'add', '.')
    git(
      cwd,
      'commit',
      '-qm',
      `Add ${name}\n\nDocket-Session: ${id}\nDocket-Receipt: ${receiptOf(readHead(own.db, id))}`,
    )
    return { id, commit: git(cwd, 'rev-parse', 'HEAD') }
  }
  const prepare = (range: string, included = []) =>
    prepareEvidence(own.db, { folder: cwd, range, included }, own.key, untracked)
  const fingerprint = fingerprintOf(own.key.publicKey)
  const attest = async (range: string) => storeNotes(cwd, (await prepare(range)).notes, fingerprint)
  const run = (...args: string[]) => docket(args, { cwd, env: own.env })
  return { ...own, cwd, fingerprint, work, prepare, attest, run }
}

const noteOf = (cwd: string, commit: string) => git(cwd, 'notes', '--ref=docket', 'show', commit)
const setNote = (cwd: string, commit: string, input: string) =>
  execFileSync('git', ['notes', '--ref=docket', 'add', '-f', '-F-', commit], { cwd, input, stdio: 'pipe' })

test('a third clone with only docket-verify accepts two people’s commits, and rejects each kind of tampering', async () => {
  const remote = bareRemote()
  const [first, second] = [developer(remote), developer(remote)]
  const one = first.work('one.txt')
  const unasked = await first.run('attest', 'origin/trunk..')
  expect(unasked).toMatchObject({ status: 2, stderr: expect.stringContaining('Withheld: prompts, replies, file') })
  expect(git(first.cwd, 'for-each-ref', 'refs/notes')).toBe('')
  const { json } = await first.run('attest', 'origin/trunk..', '--yes', '--json')
  expect(json).toMatchObject([{ commit: one.commit, sessions: [one.id], stored: true }])
  expect(git(remote, 'for-each-ref', 'refs/notes')).toBe('')
  git(first.cwd, 'push', '-q', 'origin', 'trunk', NOTES)

  git(second.cwd, 'pull', '-q')
  const two = second.work('two.txt', 'rm -rf build')
  await second.attest('HEAD')
  git(second.cwd, 'fetch', '-q', 'origin', NOTES)
  git(second.cwd, 'notes', '--ref=docket', 'merge', '-q', '-s', 'cat_sort_uniq', 'FETCH_HEAD')
  git(second.cwd, 'push', '-q', 'origin', 'trunk', NOTES)

  const ci = clone(remote)
  const keys = join(
    scratch({ keys: `\ufeff# Team\r\n${first.fingerprint} Laptop\r\n\r\n${second.fingerprint}\r\n` }),
    'keys',
  )
  const check = (...more: string[]) => verify(ci, 'check', 'HEAD', '--keys', keys, ...more)
  expect(check()).toMatchObject({ status: 1, stdout: expect.stringContaining(`git fetch origin ${NOTES}`) })
  git(ci, 'fetch', '-q', 'origin', `${NOTES}:${NOTES}`)
  expect(check()).toMatchObject({ status: 0, stdout: expect.stringMatching(/3 commits passed[^]*`Laptop`/) })
  expect(check('--json').json).toMatchObject([
    { ok: true, sessions: [], problem: null },
    { commit: one.commit, ok: true, sessions: [one.id], findings: [] },
    { commit: two.commit, ok: true, sessions: [two.id], findings: ['destructive'] },
  ])
  const [note, notesTip] = [noteOf(ci, two.commit), git(ci, 'rev-parse', NOTES)]
  expect(note + noteOf(ci, one.commit)).not.toContain('PRIVATE')
  expect(note).toMatch(/two\.txt.*rm -rf build/)

  const claim = JSON.parse(note)
  const resigned = (change: object, key = second.key) =>
    setNote(ci, 'HEAD', attestationLine({ ...claim, ...change }, key))
  const amend = (...args: string[]) => {
    git(ci, 'commit', '-qa', '--amend', ...args)
    setNote(ci, 'HEAD', note)
  }
  const rewritten = installation()
  const otherRecord = rewritten.record([started(), prompt('Another story'), ended()], two.id)
  const rewrittenText = await rewritten.exportText(otherRecord)
  const tamperings: [string, () => unknown, ...string[]][] = [
    ['missing', () => git(ci, 'notes', '--ref=docket', 'remove', 'HEAD')],
    ['missing', () => resigned({ sessions: [two.id, 'dropped-from-the-note'] })],
    ['altered', () => setNote(ci, 'HEAD', note.replace('rm -rf', 'ls -la'))],
    ['altered', () => setNote(ci, 'HEAD', note.replace('{"destructive":1}', '{}'))],
    ['altered', () => setNote(ci, 'HEAD', note.slice(0, -200))],
    ['altered', () => setNote(ci, 'HEAD', `${note}\nLooks good`)],
    ['altered', () => resigned({ record: claim.record.replace('rm -rf', 'ls -la') })],
    ['moved', () => setNote(ci, 'HEAD', noteOf(ci, one.commit))],
    ['moved', () => (writeFileSync(join(ci, 'two.txt'), 'other code\n'), amend('--no-edit'))],
    ['unlisted-key', () => resigned({ findings: {} }, newKey())],
    [
      'wrong-receipt',
      () => resigned({ record: rewrittenText }, rewritten.key),
      '--key',
      fingerprintOf(rewritten.key.publicKey),
    ],
    ['finding', () => undefined, '--fail-on', 'not-gated', '--fail-on', 'destructive'],
  ]
  for (const [code, tamper, ...more] of tamperings) {
    tamper()
    const { status, json: results } = check('--json', ...more)
    expect([status, ...results.map(({ problem }) => problem?.code)], String(tamper)).toEqual([
      1,
      undefined,
      undefined,
      code,
    ])
    git(ci, 'reset', '-q', '--hard', two.commit)
    git(ci, 'update-ref', NOTES, notesTip)
  }

  // The same change under another id is the same code.
  amend('-m', `Reworded @everyone | <img>\n\nDocket-Session: ${two.id}`)
  expect(check()).toMatchObject({ status: 0, stdout: expect.stringContaining('`Reworded @everyone ¦ <img>`') })
  expect(verify(ci, 'check', 'HEAD').stdout).toContain('signers were not checked')
  expect(check('--fail-on', 'destructiv').status).toBe(2)
  expect(verify(ci, '--key', first.fingerprint, 'check', 'HEAD').status).toBe(2)
  expect(verify(clone(`file://${remote}`, '--depth=1'), 'check', 'HEAD').stderr).toContain('--unshallow')
}, 90_000)

test('attesting again replaces the note, includes only what is asked for, and refuses an edited record', async () => {
  const me = developer(bareRemote())
  const { id, commit } = me.work('one.txt')
  await me.attest('HEAD')
  await me.attest('HEAD')
  expect(noteOf(me.cwd, commit).split('\n')).toHaveLength(1)
  const shown = async (...parts) =>
    (await me.prepare('HEAD', parts)).records
      .get(id)
      .match(/(?<=PRIVATE )\w+/g)
      .sort()
  expect(await shown('prompts')).toEqual(['prompt', 'title'])
  expect(await shown('replies', 'output')).toEqual(['output', 'reply'])
  expect(await shown('contents')).toEqual(['diff', 'purpose', 'text'])

  git(
    me.cwd,
    'commit',
    '-q',
    '--allow-empty',
    '-m',
    `More\n\nDocket-Session: ${id}\nDocket-Receipt: 3:${'0'.repeat(64)}`,
  )
  await expect(me.prepare('HEAD')).rejects.toMatchObject({ code: 'wrong-receipt' })
  for (const name of me.db.column<string>(
    "SELECT name FROM sqlite_master WHERE type = 'trigger' AND tbl_name = 'events'",
  ))
    me.db.run(`DROP TRIGGER ${name}`)
  unpackAll(me.db)
  me.db.run("UPDATE events SET body = replace(body, 'npm test', 'npm help')")
  await expect(me.prepare('HEAD~')).rejects.toMatchObject({ code: 'record-edited' })
})

test('a commit that names no session gets the evidence of the one that wrote its lines', async () => {
  const me = developer(bareRemote())
  const code = 'export const rate = 0.21\nexport const taxOf = (price) => price * rate\n'
  const id = me.record([
    started({ folder: me.cwd }),
    ...called('create', { path: join(me.cwd, 'tax.ts'), file_text: code }),
    ended(),
  ])
  writeFileSync(join(me.cwd, 'tax.ts'), code)
  git(me.cwd, 'add', '.')
  git(me.cwd, 'commit', '-qm', 'Add the tax')
  await me.attest('HEAD~..')
  expect(verify(me.cwd, 'check', 'HEAD^!', '--json').json).toMatchObject([{ ok: true, sessions: [id] }])
})

test('a colleague’s measured lines are blamed from evidence that withholds their text', async () => {
  const remote = bareRemote()
  const [me, other] = [developer(remote), developer(remote)]
  const code = 'export const rate = 0.21\nexport const taxOf = (price) => price * rate\n'
  writeFileSync(join(other.cwd, 'tax.ts'), code)
  const after = { mode: 0o100644, id: git(other.cwd, 'hash-object', 'tax.ts') }
  const files = [{ path: 'tax.ts', change: 'added' as const, linesAdded: 2, linesRemoved: 0, before: null, after }]
  const id = other.record([
    started({ folder: other.cwd }),
    ...called('create', { path: join(other.cwd, 'tax.ts'), file_text: code }, { callId: 'c' }),
    newEvent('changes.measured', { callIds: ['c'], certain: true, count: 1, files }),
    ended(),
  ])
  git(other.cwd, 'add', '.')
  git(other.cwd, 'commit', '-qm', `Add the tax\n\nDocket-Session: ${id}`)
  await other.attest('HEAD')
  expect(noteOf(other.cwd, 'HEAD')).not.toContain('taxOf')
  git(me.cwd, 'pull', '-q', other.cwd, 'trunk')
  git(me.cwd, 'fetch', '-q', other.cwd, `${NOTES}:${NOTES}`)
  await me.run('team', 'import', '--notes')
  const { json } = await me.run('blame', 'tax.ts', '--json')
  expect(json).toMatchObject(Array(2).fill({ callId: 'c', signer: other.fingerprint }))
})

test('docket-verify checks every file, also after one that fails', async () => {
  const [me, folder] = [installation(), scratch()]
  const good = await me.exportFile(me.record([started(), prompt('Hello'), ended()]))
  writeFileSync(join(folder, 'a.docket.jsonl'), readFileSync(good, 'utf8').replace('Hello', 'Jello'))
  copyFileSync(good, join(folder, 'b.docket.jsonl'))
  const { status, json } = verify(folder, 'absent', '.', '--json', '--key', fingerprintOf(me.key.publicKey))
  expect([status, ...json.map(({ problem }) => problem?.code)]).toEqual([1, 'unreadable', 'edited', undefined])
  expect(verify(folder, good)).toMatchObject({ status: 0, stdout: expect.stringContaining('Record intact') })
  expect(verify(folder, good, '--key', '0'.repeat(64)).status).toBe(1)
})

test('colleagues’ files and notes reach the ledger, usage and blame by signer, once each and apart from one’s own', async () => {
  const remote = bareRemote()
  const [me, laptop, desktop] = [developer(remote), developer(remote), developer(remote)]
  const mine = me.work('mine.txt')
  await me.attest('HEAD')
  const theirs = laptop.work('one.txt', 'rm -rf build')
  await laptop.attest('HEAD')
  git(me.cwd, 'fetch', '-q', laptop.cwd, NOTES)
  git(me.cwd, 'notes', '--ref=docket', 'merge', '-q', 'FETCH_HEAD')

  const code = 'export const rate = 0.21\nexport const taxOf = (price) => price * rate\n'
  const usage = newEvent('usage.recorded', { model: 'gpt-5', inputTokens: 50, outputTokens: 5 })
  desktop.record([
    started({ folder: desktop.cwd }),
    ...called('create', { path: join(desktop.cwd, 'tax.ts'), file_text: code }),
    usage,
    ended(),
  ])
  desktop.record([started({ folder: '/elsewhere' }), ended()])
  const folder = scratch()
  expect((await desktop.run('export', '--project', '.', '--out', folder, '--json')).json).toHaveLength(1)
  expect((await desktop.run('export', '--until', '2020-01-01', '--out', folder)).stderr).toContain('No session')
  const file = await laptop.exportText(theirs.id)
  writeFileSync(join(folder, 'again.docket.jsonl'), file)
  writeFileSync(join(folder, 'edited.docket.jsonl'), file.replace('rm -rf', 'ls -la'))
  const stranger = installation()
  copyFileSync(await stranger.exportFile(stranger.record([started(), ended()])), join(folder, 'stranger.docket.jsonl'))
  const keys = join(scratch({ keys: `${laptop.fingerprint} Laptop\n${desktop.fingerprint}\n` }), 'keys')
  const statuses = async (...args: string[]) =>
    (await me.run('team', 'import', ...args, '--keys', keys, '--json')).json.map(({ status }) => String(status)).sort()

  expect(await statuses('--notes')).toEqual(['added', 'own'])
  expect((await me.run('ledger', '--signer', 'Laptop', '--finding', 'destructive', '--json')).json).toMatchObject([
    { target: 'rm -rf build', decision: { by: 'user' }, signer: { fingerprint: laptop.fingerprint, label: 'Laptop' } },
  ])
  expect(await statuses(folder, '--notes')).toEqual(['added', 'failed', 'failed', 'known', 'own', 'updated'])
  await me.run('team', 'name', desktop.fingerprint.slice(0, 8), 'Desktop')
  writeFileSync(join(me.cwd, 'tax.ts'), code)
  git(me.cwd, 'add', '.')
  git(me.cwd, 'commit', '-qm', 'Add the tax')
  const [team, teamCalls, ownCalls, teamUsage, ownUsage, blame] = await Promise.all(
    [['team'], ['ledger', '--team'], ['ledger'], ['usage', '--team'], ['usage'], ['blame', 'tax.ts']].map(
      async (args) => (await me.run(...args, '--json')).json,
    ),
  )
  expect(team).toMatchObject([
    { label: 'Desktop', sessions: 1, tokens: { input: 50 } },
    { label: 'Laptop', sessions: 1, tokens: { input: 1000 } },
  ])
  expect(teamCalls.map(({ signer }) => String(signer.label)).sort()).toEqual(['Desktop', 'Laptop', 'Laptop'])
  expect(ownCalls.map(({ sessionId }) => sessionId)).toEqual([mine.id, mine.id])
  expect([teamUsage, ownUsage]).toMatchObject([[{ tokens: { input: 1050 } }], [{ tokens: { input: 1000 } }]])
  expect(blame).toMatchObject([{ signer: desktop.fingerprint }, { signer: desktop.fingerprint }])
}, 90_000)

test('a colleague’s session that has grown takes the place of its earlier copy, and a rewritten one does not', async () => {
  const [me, them] = [installation(), developer(bareRemote())]
  const take = async (request: object) =>
    (await importTeam(me.db, { paths: [], ...request }, untracked)).map(({ status }) => status)
  const copies = () => me.db.column('SELECT count(*) FROM sessions')[0]
  const { id } = them.work('a.txt')
  const short = await them.exportFile(id)
  await them.attest('HEAD^!')
  expect(await take({ repository: them.cwd })).toEqual(['added'])
  const behind = async () => (await blameRange(me.db, them.cwd, 'HEAD')).commits[0].sessions
  expect(await behind()).toMatchObject([{ signer: them.fingerprint, lines: 0 }])
  them.record([prompt('More'), ended()], id)
  await them.attest('HEAD^!')
  expect([await take({ repository: them.cwd }), copies()]).toEqual([['updated'], 1])
  // The shorter file shows what the evidence withholds, so both stay until one has it all.
  expect([await take({ paths: [short] }), copies()]).toEqual([['added'], 2])
  expect([await take({ paths: [await them.exportFile(id)] }), copies()]).toEqual([['updated'], 1])
  expect([await take({ paths: [short], repository: them.cwd }), copies()]).toEqual([['known', 'known'], 1])

  const lines = [started(), prompt('Another story'), ended()].map((event) => JSON.stringify(event))
  const rewritten = join(scratch({ file: forge(id, lines, them.key) }), 'file')
  expect([await take({ paths: [rewritten] }), copies()]).toEqual([['added'], 2])

  git(them.cwd, 'notes', '--ref=docket', 'copy', 'HEAD~', them.work('b.txt').commit)
  expect(await behind()).toEqual([])
})

test('notes give both an earlier record that shows more and a later one that has more calls', async () => {
  const [me, them] = [installation(), developer(bareRemote())]
  const attest = async (included: any[]) => {
    const made = await prepareEvidence(them.db, { folder: them.cwd, range: 'HEAD^!', included }, them.key, untracked)
    await storeNotes(them.cwd, made.notes, made.fingerprint)
  }
  const { id } = them.work('a.txt')
  them.record([prompt('Long. '.repeat(5000)), ended()], id)
  await attest(['prompts'])
  them.record([...called('bash', { command: 'ls' }), ended()], id)
  git(them.cwd, 'commit', '--allow-empty', '-qm', `More\n\nDocket-Session: ${id}`)
  await attest([])
  await importTeam(me.db, { paths: [], repository: them.cwd }, untracked)
  expect(me.db.column("SELECT summary ->> 'toolCalls' FROM summaries ORDER BY 1")).toEqual([2, 3])
})
