import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { createSession } from '../../src/main/index.ts'
import { Store } from '../../src/main/store/store.ts'
import { diffOf, listChanges } from '../../src/main/changes/change-list.ts'
import { commitChanges, dropWorktree } from '../../src/main/session/commit.ts'
import { revertFiles, undoRevert } from '../../src/main/session/revert.ts'
import { fork, previewRewind, rewind } from '../../src/main/session/history.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { isRewound } from '../../src/shared/projection/summary.ts'
import { docket, startDocket } from '../support/cli.ts'
import { copilotLog } from '../support/logs.ts'
import { model, scriptedSession } from '../support/model.ts'
import { commitAll, git } from '../support/repository.ts'
import { scratch } from '../support/scratch.ts'
import { bash, call, say } from '../support/script.ts'
import { inStore, storedCalls, storedEvents, storedSession } from '../support/stored.ts'
import { dataFolder } from '../../src/main/platform/paths.ts'
import { snapshotFolder } from '../../src/main/git/snapshots.ts'

const allow = () => ({ allow: true })
const only = (...certain: string[]) => ({ certain, uncertain: [] })
const revertFile = (session, path: string) => revertFiles(session, { certain: [], uncertain: [path] })

/** Runs the last line of each prompt as a command, then says which prompts it remembers. */
function obey({ prompt, results, body }) {
  if (results.length === 0) return { calls: [bash(prompt.trim().split('\n').at(-1))] }
  const prompts = body.messages.filter(({ role, content }) => role === 'user' && content.includes('# p'))
  return { text: prompts.map(({ content }) => /# (p\d)/.exec(content)[1]).join(' ') || 'Done.' }
}

async function working(files: Record<string, string>, options = {}) {
  const opened = await scriptedSession(obey, { files, onPermissionRequest: allow, ...options })
  const { session, cwd } = opened
  const list = () => listChanges(session.state.core.store, session.id, 100)
  return {
    ...opened,
    list,
    changed: async () => (await list()).files.map(({ change, path }) => `${change} ${path}`),
    read: (name: string) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : null),
    promptSeqs: () =>
      storedEvents(session.id).flatMap(({ type }, index) => (type === 'user.message_submitted' ? index + 1 : [])),
  }
}

test('changes include what a script did, leave out what a person did between runs, and name their calls', async () => {
  const script =
    'echo made > "新 file*"; rm gone; echo x > ignored; mkdir -p node_modules; touch node_modules/x; echo y >> nested/inner'
  const { session, run, cwd, list, changed, of } = await working({
    'do.sh': script,
    kept: 'one\n',
    gone: 'bye\n',
    mine: '',
    '.gitignore': 'ignored\n',
    'nested/inner': 'x\n',
  })
  commitAll(join(cwd, 'nested'))
  await run('sh do.sh')
  writeFileSync(join(cwd, 'mine'), 'by hand')
  await run('echo two >> kept')
  expect(await changed()).toEqual(['deleted gone', 'modified kept', 'modified nested/inner', 'added 新 file*'])
  const kept = (await list()).files[1]
  expect(kept).toMatchObject({ linesAdded: 1, linesRemoved: 0 })
  expect(await session.state.core.store.read.readCallsById(session.id, kept.callIds)).toMatchObject([
    { target: 'echo two >> kept', by: 'user' },
  ])
  const diffs = await Promise.all(
    (await list()).files.map(({ version }) => diffOf(session.state.core.store, session.id, version)),
  )
  expect(diffs).toEqual([
    '@@ -1 +0,0 @@\n-bye\n',
    '@@ -1 +1,2 @@\n one\n+two\n',
    '@@ -1 +1,2 @@\n x\n+y\n',
    '@@ -0,0 +1 @@\n+made\n',
  ])
  expect(of('changes.measured').map(({ data }) => [data.count, data.certain])).toEqual([
    [3, false],
    [1, true],
  ])
})

test('an ignored file that the edit tool wrote is measured too', async () => {
  const { session, run } = await scriptedSession(
    [{ calls: [call('create', { path: 'local.txt', file_text: 'a\nb\n' })] }],
    { files: { '.gitignore': 'local.txt' }, onPermissionRequest: allow },
  )
  await run()
  expect((await listChanges(session.state.core.store, session.id, 100)).files).toMatchObject([
    { path: 'local.txt', change: 'added', linesAdded: 2, recordedOnly: false, certain: true },
  ])
})

test('a list made from recorded edits has them all, however many', async () => {
  const edits = 1001
  const records = Array.from({ length: edits }, (_, n) => [
    ['tool.execution_start', { toolCallId: `c${n}`, toolName: 'create', arguments: { path: `f${n}`, file_text: 'a' } }],
    ['tool.execution_complete', { toolCallId: `c${n}`, success: true, result: { content: '' } }],
  ]).flat()
  const home = scratch()
  await docket(['import', scratch({ 'events.jsonl': copilotLog(records) })], { env: { DOCKET_HOME: home } })
  const sessionId = inStore((db) => db.get('SELECT id FROM sessions').id, home)
  const store = new Store(home)
  onTestFinished(() => store.close())
  const { files, ...totals } = await listChanges(store, sessionId, 2)
  expect(totals).toMatchObject({ count: edits, measured: false })
  expect(files).toMatchObject(['f0', 'f1'].map((path) => ({ path, change: 'added', recordedOnly: true })))
  expect((await listChanges(store, sessionId, edits)).files).toHaveLength(edits)
})

test('reverting brings back the very bytes, mode and link, and leaves the list', async () => {
  const bytes = Buffer.from('a\r\n\0\xff\r\n', 'latin1')
  const { session, run, cwd, changed, read, of } = await working({
    'dir/tool': bytes,
    '.gitattributes': '* text eol=lf',
  })
  chmodSync(join(cwd, 'dir/tool'), 0o755)
  symlinkSync('dir/tool', join(cwd, 'link'))
  await run('rm -r dir link; echo new > link; mv .gitattributes fresh')
  for (const path of ['dir/tool', 'link', 'fresh', '.gitattributes']) await revertFile(session, path)
  expect([
    readFileSync(join(cwd, 'dir/tool')),
    statSync(join(cwd, 'dir/tool')).mode & 0o100,
    readlinkSync(join(cwd, 'link')),
    read('fresh'),
  ]).toEqual([bytes, 0o100, 'dir/tool', null])
  expect([await changed(), of('changes.reverted').length, storedEvents(session.id).at(-1).type]).toEqual([
    [],
    4,
    'record.sealed',
  ])
  await expect(revertFile(session, '../outside')).rejects.toThrow(/None of/)
})

test('reverting never loses what a person wrote, or a file that only stopped being ignored', async () => {
  const { session, run, cwd, read } = await working({
    a: 'one\n',
    '.gitignore': 'precious\nb\n',
    precious: 'keep me',
    c: 'c',
  })
  await run('echo two > a; echo c > .gitignore; rm c')
  writeFileSync(join(cwd, 'a'), 'by hand')
  writeFileSync(join(cwd, 'c'), 'by hand, and ignored')
  for (const path of ['a', 'precious', 'c']) await expect(revertFile(session, path)).rejects.toThrow(/stays|None of/)
  expect(['a', 'precious', 'c'].map(read)).toEqual(['by hand', 'keep me', 'by hand, and ignored'])
})

test('the sidebar, the list and the ledger agree, calls know their prompt, and a revert can be undone', async () => {
  const { session, run, list, read, cwd, promptSeqs } = await working({ a: '1\n2\n' })
  const lines = async () =>
    [storedSession(session.id), await list()].map((each) => [each.linesAdded, each.linesRemoved].join())
  await run('sed -i s/1/one/ a')
  await run('sed -i s/one/uno/ a')
  expect(await lines()).toEqual(['1,1', '1,1'])
  expect(storedCalls(session.id)).toMatchObject(
    promptSeqs().map((promptSeq) => ({ promptSeq, changed: 'certain', linesAdded: 1 })),
  )
  const inLedger = (await docket(['ledger', '--file', 'a', '--project', cwd, '--json'])).json
  expect(inLedger.map(({ callId }) => callId).toReversed()).toEqual((await list()).files[0].callIds)

  await revertFiles(session, only('a'))
  expect([read('a'), await lines()]).toEqual(['1\n2\n', ['0,0', '0,0']])
  writeFileSync(join(cwd, 'a'), '1\n2\nmine\n')
  const [seq] = storedSession(session.id).undoable
  await undoRevert(session, seq)
  expect([read('a'), await lines()]).toEqual(['uno\n2\nmine\n', ['1,1', '1,1']])
  await expect(undoRevert(session, seq)).rejects.toThrow(/no file changes/)
  await revertFiles(session, only('a'))
  expect(read('a')).toBe('1\n2\nmine\n')
})

test("what a person writes while deciding on one call of a reply is not another call's doing", async () => {
  const cwd = scratch({ a: '1\n2\n' })
  const calls = [call('edit', { path: 'a', old_str: '1', new_str: 'one' }), bash('node -v -p 1')]
  async function onPermissionRequest() {
    await expect.poll(() => of('permission.granted').length).toBe(1)
    writeFileSync(join(cwd, 'a'), '1\n2\nmine\n')
    return { allow: true }
  }
  const { session, run, of } = await scriptedSession([{ calls }], { cwd, mode: 'allow-edits', onPermissionRequest })
  await run()
  await revertFiles(session, only('a'))
  expect(readFileSync(join(cwd, 'a'), 'utf8')).toBe('1\n2\nmine\n')
})

test('docket changes lists who changed what, and docket rewind puts back what is certain and undoes that', async () => {
  const { session, run, read } = await working({ a: '1\n', 'go.sh': 'echo x > made' })
  await run('echo 2 >> a')
  await run('echo 3 >> a; sh go.sh')
  await session.close()
  const [first, second] = storedCalls(session.id).map(({ callId }) => callId)
  expect((await docket(['changes', session.id.slice(0, 8), '--json'])).json).toMatchObject([
    { path: 'a', certain: true, callIds: [first, second] },
    { path: 'made', certain: false, callIds: [second] },
  ])
  const rewound = async (...args) => [(await docket(['rewind', session.id, ...args])).status, read('a'), read('made')]
  for (const wrong of [
    ['--to', '2'],
    ['--to', '3', '--yes'],
  ])
    expect(await rewound(...wrong)).toEqual([2, '1\n2\n3\n', 'x\n'])
  expect(await rewound('--to', '2', '--yes')).toEqual([0, '1\n2\n', 'x\n'])
  expect(await rewound('--undo')).toEqual([0, '1\n2\n3\n', 'x\n'])
  expect(await rewound('--undo')).toEqual([1, '1\n2\n3\n', 'x\n'])
  expect(await rewound('--to', '2', '--uncertain', '--yes')).toEqual([0, '1\n2\n', null])
})

test('a session from version 0.1.0 shows its changes, with its snapshots or without', async () => {
  const { session, run, cwd, list, read } = await working({ a: 'one\n' })
  await run('ls')
  const { store } = session.state.core
  const snapshots = snapshotFolder(dataFolder(), cwd)
  git(cwd, 'init', '-q', '--bare', snapshots)
  const inSnapshots = (...args) => git(cwd, `--git-dir=${snapshots}`, '--work-tree=.', ...args)
  const take = () => (inSnapshots('add', '.'), inSnapshots('write-tree'))
  const before = take()
  writeFileSync(join(cwd, 'a'), 'two\n')
  const files = [{ path: 'a', change: 'modified' as const, linesAdded: 1, linesRemoved: 1 }]
  await store.write.appendEvents(session.id, [newEvent('changes.measured', { before, after: take(), count: 1, files })])
  const [file] = (await list()).files
  expect([file, await diffOf(store, session.id, file.version)]).toMatchObject([
    { ...files[0], certain: false },
    '@@ -1 +1 @@\n-one\n+two\n',
  ])
  renameSync(snapshots, `${snapshots}-away`)
  expect((await list()).files).toMatchObject([{ ...files[0], omitted: 'no-copy' }])
  renameSync(`${snapshots}-away`, snapshots)
  await revertFile(session, 'a')
  expect(read('a')).toBe('one\n')
})

test('a commit holds the chosen files alone, with a receipt that verifies', async () => {
  const root = commitAll(scratch({ 'app/a': 'one\n', 'app/gone': '', 'app/left': '', staged: '' }))
  const { session, run } = await working({}, { cwd: join(root, 'app') })
  writeFileSync(join(root, 'staged'), 'mine')
  git(root, 'add', 'staged')
  await run('echo two >> a; rm gone; echo x > "*"; echo x > left')
  await commitChanges(session, '--amend the thing', ['a', 'gone', '*'])
  expect(git(root, 'show', '--name-status', '--format=%s').split(/\n+/)).toEqual([
    '--amend the thing',
    'A\tapp/*',
    'M\tapp/a',
    'D\tapp/gone',
  ])
  expect(git(root, 'status', '--porcelain')).toBe('M app/left\nM  staged')
  const receipt = git(root, 'log', '-1', '--format=%(trailers:key=Docket-Receipt,valueonly)')
  expect((await docket(['verify', session.id, '--receipt', receipt, '--json'])).json).toMatchObject([{ ok: true }])
})

test('rewinding takes back files and conversation, and the record only grows', async () => {
  const { session, run, cwd, read, promptSeqs, changed } = await working({})
  await run('echo 1 > a # p1')
  await run('echo 2 >> a; echo b > b; echo c > c # p2')
  await run('echo 3 >> a # p3')
  writeFileSync(join(cwd, 'c'), 'by hand')
  const [first, second] = promptSeqs()
  expect(await previewRewind(session, second)).toMatchObject({
    prompt: expect.stringContaining('p2'),
    prompts: 2,
    files: [
      { path: 'a', linesAdded: 2, stays: undefined },
      { path: 'b', stays: undefined },
      { path: 'c', stays: 'changed-since' },
    ],
  })

  const before = storedEvents(session.id)
  await rewind(session, second, only('a', 'b', 'c'))
  expect([['a', 'b', 'c'].map(read), await changed()]).toEqual([
    ['1\n', null, 'by hand'],
    ['added a', 'added c'],
  ])
  expect((await run('echo 4 >> a # p4')).reply).toBe('p1 p4')
  expect(storedEvents(session.id).slice(0, before.length)).toEqual(before)
  expect(promptSeqs().map((seq) => isRewound(storedSession(session.id), seq))).toEqual([false, true, true, false])

  await rewind(session, first, only())
  expect([read('a'), (await run('true # p5')).reply]).toEqual(['1\n4\n', 'p5'])
})

test('a fork remembers what came before its prompt, keeps the rules, and leaves the original alone', async () => {
  const { session, run, promptSeqs } = await working({}, { deny: ['shell(mkdir *)'] })
  await run('true # p1')
  await run('true # p2')
  for (const [index, remembered] of ['p3', 'p1 p3'].entries()) {
    const forked = await createSession({ resume: await fork(session, promptSeqs()[index]), onPermissionRequest: allow })
    expect(storedSession(forked.id)).toMatchObject({ status: 'completed', toolCalls: 0 })
    expect((await forked.sendPrompt(say('mkdir x # p3'))).reply).toBe(remembered)
    await forked.close()
    expect(storedSession(forked.id).decisions.denied).toBe(1)
  }
  expect((await run('true # p4')).reply).toBe('p1 p2 p4')
})

test('ten sessions work at once, each in a worktree and branch of its own', async () => {
  const cwd = commitAll(scratch({ shared: 'start\n' }))
  const arrived = Promise.withResolvers()
  let waiting = 0
  const baseUrl = await model(async (turn) => {
    if (++waiting === 10) arrived.resolve()
    await arrived.promise
    return obey(turn)
  })
  const sessions = await Promise.all(
    Array.from({ length: 10 }, () =>
      createSession({ cwd, baseUrl, model: 'scripted', worktree: true, mode: 'allow-edits' }),
    ),
  )
  onTestFinished(() => Promise.all(sessions.map((session) => session.close())))
  await Promise.all(sessions.map((session, index) => session.sendPrompt(say(`echo ${index} >> shared`))))
  const summaries = sessions.map(({ id }) => storedSession(id))
  expect(summaries.map(({ folder }) => readFileSync(join(folder, 'shared'), 'utf8'))).toEqual(
    sessions.map((_, index) => `start\n${index}\n`),
  )
  expect([new Set(summaries.map(({ branch }) => branch)).size, git(cwd, 'status', '--porcelain')]).toEqual([10, ''])
})

test('removing a worktree asks before it loses anything, keeps the branch, and a resume brings it back', async () => {
  const cwd = commitAll(scratch({ '.gitignore': 'local' }))
  const { session, run } = await working({}, { cwd, worktree: true })
  await run('echo a > a; echo b > b; echo c > local')
  const { folder } = session.state.launch
  await commitChanges(session, 'Add a', ['a'])
  const refuse = vi.fn(() => Promise.reject(new Error('no')))
  await expect(dropWorktree(session, refuse)).rejects.toThrow('no')
  expect([refuse.mock.calls, existsSync(join(folder, 'b'))]).toEqual([[[['b', 'local']]], true])
  await dropWorktree(session, async () => undefined)
  expect(existsSync(folder)).toBe(false)
  await run('true')
  expect(readdirSync(folder)).toEqual(['.git', '.gitignore', 'a'])
  await dropWorktree(session, refuse)
  expect([refuse.mock.calls.length, existsSync(folder)]).toEqual([1, false])
})

test('docket run --worktree works apart, and says so where there is no repository', async () => {
  const cwd = commitAll(scratch({ a: '' }))
  const args = [
    'run',
    'echo x > made',
    '--worktree',
    '--mode',
    'allow-edits',
    '--base-url',
    await model(obey),
    '--cwd',
    cwd,
  ]
  const [, path] = /The work is in (.*), on the branch docket\//.exec((await docket(args)).stderr)
  expect([existsSync(join(path, 'made')), existsSync(join(cwd, 'made'))]).toEqual([true, false])
  rmSync(join(cwd, '.git'), { recursive: true })
  expect(await docket(args)).toMatchObject({ status: 1, stderr: expect.stringContaining('needs a git repository') })
})

test("a project's snapshots go with its last session", async () => {
  const first = await working({ a: '' })
  const second = await working({}, { cwd: first.cwd })
  const kept = []
  for (const { run, session } of [first, second]) await run('echo x >> a').then(() => session.close())
  for (const { session } of [first, second]) {
    expect((await docket(['delete', session.id, '--yes'])).status).toBe(0)
    kept.push(existsSync(snapshotFolder(dataFolder(), first.cwd)))
  }
  expect(kept).toEqual([true, false])
})

test('after a crash, what a person wrote since is never reverted', async () => {
  const cwd = scratch({ theirs: 'one\n' })
  const baseUrl = await model(({ results }) =>
    results.length ? new Promise(() => undefined) : { calls: [bash('echo x > made; echo two >> theirs')] },
  )
  const { child, output, finished } = startDocket([
    'run',
    'Go',
    '--json',
    '--mode',
    'allow-edits',
    '--base-url',
    baseUrl,
    '--cwd',
    cwd,
  ])
  await expect.poll(() => output.stdout).toContain('"tool.result"')
  child.kill('SIGKILL')
  await finished
  for (const name of ['theirs', 'mine']) writeFileSync(join(cwd, name), 'by hand')
  const session = await createSession({ resume: JSON.parse(output.stdout.split('\n')[0]).data.sessionId })
  for (const name of ['theirs', 'mine']) await expect(revertFile(session, name)).rejects.toThrow(/stays|None of/)
  await revertFile(session, 'made')
  expect(readdirSync(cwd)).toEqual(['mine', 'theirs'])
})

test('what a command had changed when Docket was killed is listed as uncertain, under the seal', async () => {
  const cwd = scratch({ a: 'one\n' })
  const baseUrl = await model([{ calls: [bash('echo two >> a; tail -f /dev/null')] }])
  const flags = ['--json', '--mode', 'allow-edits', '--allow', 'shell(tail -f /dev/null)', '--base-url', baseUrl]
  const { child, output, finished } = startDocket(['run', 'Go', ...flags, '--cwd', cwd])
  await expect.poll(() => readFileSync(join(cwd, 'a'), 'utf8')).toBe('one\ntwo\n')
  child.kill('SIGKILL')
  await finished
  const { sessionId } = JSON.parse(output.stdout.split('\n')[0]).data
  expect((await docket(['changes', sessionId, '--json'])).json).toMatchObject([{ path: 'a', certain: false }])
  expect((await docket(['verify', sessionId, '--json'])).json).toMatchObject([{ ok: true, unsealed: 0 }])
})

test('a worktree is not removed from under a fork', async () => {
  const { session, run, promptSeqs } = await working({}, { cwd: commitAll(scratch({ a: '' })), worktree: true })
  await run('true')
  const forked = await createSession({ resume: await fork(session, promptSeqs()[0]), keepWarmMs: 60_000 })
  onTestFinished(() => forked.close())
  await forked.sendPrompt(say('ls'))
  await expect(dropWorktree(session, async () => undefined)).rejects.toThrow(/A fork of this session/)
})
