import {
  appendFileSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { deleteSession } from '../../src/main/erase/removal.ts'
import { eraseContent } from '../../src/main/erase/secret-queries.ts'
import { findHistories } from '../../src/main/import/histories.ts'
import { appendEvents } from '../../src/main/store/append.ts'
import { seqOfEvent } from '../../src/main/store/event-ids.ts'
import { sessionKey } from '../../src/main/store/keys.ts'
import { ensureSession } from '../../src/main/store/sessions.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { writeCorpus } from '../bench/corpus.ts'
import { CLAUDE_FILES, CODEX_FILES } from '../support/agent-logs.ts'
import { copilotLog, importOne, importStore, ran, readFixture, said } from '../support/logs.ts'
import { scratch } from '../support/scratch.ts'

function oneLog(text: string) {
  const folder = scratch({ 'a.jsonl': text })
  return { folder, path: join(folder, 'a.jsonl'), ...importStore() }
}

const THREE = copilotLog([said('One.'), said('Two.'), said('Three.')])

describe('importing again', () => {
  test.each([
    ['Copilot', readFixture('captures/subagents.events.jsonl'), 4001],
    ['Copilot totals', readFixture('logs/tokens-cumulative.jsonl'), 97],
    ['repeated ids', readFixture('logs/duplicate-event-ids.jsonl'), 97],
    ['Claude Code', CLAUDE_FILES['orchard.jsonl'], 97],
    ['Codex', CODEX_FILES['05/04/rollout-parent.jsonl'], 61],
  ])('a watch of a growing log ends where one import does: %s', async (_, text, step) => {
    const [whole, bytes] = [await importOne({ 'a.jsonl': text }), Buffer.from(text)]
    const { folder, path, run, read } = oneLog('')
    for (let offset = 0; offset < bytes.length; offset += step) {
      appendFileSync(path, bytes.subarray(offset, offset + step))
      await run(folder, 'watch')
    }
    expect(read(whole.report.id).events.slice(1)).toEqual(whole.events.slice(1))
    expect((await run(path)).sessions).toMatchObject([
      { added: 0, sourceRecords: whole.report.sourceRecords, damagedLines: [] },
    ])
  })

  test.each([
    ['Copilot totals', readFixture('logs/tokens-cumulative.jsonl')],
    ...['claude', 'codex', 'gemini', 'pi', 'qwen'].map((agent) => [agent, readFixture(`adapters/${agent}/tour.jsonl`)]),
  ])('a log that grows after an erasure ends where one import does: %s', async (_, text) => {
    const [whole, lines] = [await importOne({ 'a.jsonl': text }), text.split(/(?<=\n)/)]
    const prompt = whole.events.find(({ type }) => type === 'user.message_submitted')
    const kept = ({ events }) => events.slice(1).filter(({ id, type }) => id !== prompt.id && type !== 'record.erased')
    for (const share of [0.6, 0.8]) {
      const cut = Math.round(lines.length * share)
      const { db, path, run, read } = oneLog(lines.slice(0, cut).join(''))
      await run(path)
      const seq = seqOfEvent(db, sessionKey(db, whole.report.id), prompt.id)
      eraseContent(db, whole.report.id, { seqs: [seq] }, undefined)
      appendFileSync(path, lines.slice(cut).join(''))
      await run(path)
      expect(kept(read(whole.report.id))).toEqual(kept(whole))
      expect(read(whole.report.id).prompts).toEqual(whole.prompts.slice(1))
    }
  })

  test('what was read before is not read again', async () => {
    const records = [said('a'.repeat(9000)), said('middle'), said('z'.repeat(9000))]
    const { path, run } = oneLog(copilotLog(records))
    await run(path)
    // Only a reader that went back would meet the damage.
    writeFileSync(path, copilotLog([...records, said('New.')]).replace('"middle"', '"middle '))
    expect((await run(path)).sessions).toMatchObject([{ added: 1, sourceRecords: 5, damagedLines: [] }])
  })

  test('a torn last line is reported, and its record still arrives when it is finished', async () => {
    const { path, run, read } = oneLog(THREE.slice(0, -30))
    expect((await run(path)).sessions).toMatchObject([{ sourceRecords: 3, damagedLines: [4] }])
    appendFileSync(path, THREE.slice(-30))
    expect((await run(path)).sessions).toMatchObject([{ sourceRecords: 4, damagedLines: [] }])
    expect(read('garden').prompts).toEqual(['One.', 'Two.', 'Three.'])
  })

  test('a cancelled import is readable, and the next one finishes it', async () => {
    const [folder, { run, read }] = [scratch(), importStore()]
    const { sessions, toolCalls, failures, subagents, prompts } = writeCorpus(folder, { events: 1500 })
    expect((await run(folder, 'named', (stop) => stop())).totals.cancelled).toBe(true)
    expect(read(sessions[0].id).summary.events).toBeLessThan(500)
    expect((await run(folder)).sessions).toMatchObject([{ sourceRecords: 1500 }])
    expect(read(sessions[0].id).summary).toMatchObject({
      toolCalls,
      subagents,
      userPrompts: prompts,
      outcomes: { failed: failures, unknown: 0 },
    })
  })

  test('two imports at once store what one does', async () => {
    const [folder, together, alone] = [scratch(), importStore(), importStore()]
    const [{ id }] = writeCorpus(folder, { events: 1500 }).sessions
    await Promise.all([together.run(folder), together.run(folder), alone.run(folder)])
    expect(together.read(id).events.slice(1)).toEqual(alone.read(id).events.slice(1))
  })

  test('a rewound source keeps what it lost, gains what is new, and is noted', async () => {
    const { path, run, read } = oneLog(THREE)
    await run(path)
    writeFileSync(
      path,
      copilotLog([said('One.'), said('Instead, and at some length.'), said('More.')]).replace(/"e([23])"/g, '"new$1"'),
    )
    expect((await run(path)).sessions).toMatchObject([{ sourceChanged: 'rewound' }])
    expect(read('garden').prompts).toEqual(['One.', 'Two.', 'Three.', 'Instead, and at some length.', 'More.'])
    expect(read('garden').dataOf('import.source_changed')).toEqual([{ file: path, change: 'rewound' }])
  })

  test('a deleted source is noted once, and a moved or touched one never', async () => {
    const { folder, path, run, read } = oneLog(THREE)
    await run(folder)
    utimesSync(path, 1, 1)
    await run(folder)
    const moved = join(folder, 'b.jsonl')
    renameSync(path, moved)
    expect((await run(folder)).totals.added).toBe(0)
    rmSync(moved)
    expect((await run(folder, 'watch')).sessions).toMatchObject([{ sourceChanged: 'deleted' }])
    await run(folder, 'watch')
    expect(read('garden').dataOf('import.source_changed')).toEqual([{ file: moved, change: 'deleted' }])
    expect(read('garden').prompts).toHaveLength(3)
  })

  test('a deleted session comes back only when it is asked for', async () => {
    const { db, folder, path, run } = oneLog(THREE)
    await run(folder)
    deleteSession(db, 'garden')
    appendFileSync(path, '\n')
    for (const mode of ['watch', 'histories'] as const) expect((await run(folder, mode)).sessions).toEqual([])
    expect((await run(path)).sessions).toMatchObject([{ id: 'garden', sourceRecords: 4 }])
  })
})

describe('which session a log goes into', () => {
  test('never a live one with its id', async () => {
    const { db, path, run, read } = oneLog(THREE)
    ensureSession(db, 'garden')
    appendEvents(db, 'garden', [newEvent('session.started', { sessionId: 'garden', source: 'live' })])
    expect((await run(path)).sessions).toMatchObject([{ id: 'copilot-garden' }])
    expect(read('garden').events).toHaveLength(1)
  })

  test('copies share one, and different logs with one id do not', async () => {
    const { run } = importStore()
    const { sessions } = await run(
      scratch({ 'a.jsonl': THREE, 'b.jsonl': THREE, 'c.jsonl': copilotLog([said('Other.')], 'garden', 500) }),
    )
    const idOf = (name: string) => sessions.find(({ path }) => path.endsWith(name))!.id
    expect(idOf('a.jsonl')).toBe(idOf('b.jsonl'))
    expect(idOf('c.jsonl')).not.toBe(idOf('a.jsonl'))
  })

  test('an id that could be a path is replaced', async () => {
    expect((await importOne({ 'a.jsonl': copilotLog([], '../../etc') })).report.id).toMatch(/^[\da-f]{32}$/)
  })
})

test('bad files are named with their cause, stop nothing, and no source is changed', async () => {
  const accented = copilotLog([said('Café')])
  const folder = scratch({
    'good/events.jsonl': THREE,
    'rows.jsonl': '{"type":"row","data":{}}\n',
    'noise.jsonl': Buffer.from([0, 159, 146, 150, 10, 255]),
    'wide.jsonl': Buffer.from(`\ufeff${accented}`, 'utf16le'),
    'wide-big.jsonl': Buffer.from(accented, 'utf16le').swap16(),
    'latin.jsonl': Buffer.from(accented, 'latin1'),
    'broken.jsonl.zst': 'not compressed',
    'blank.jsonl': '',
    'notes.txt': 'Not looked at.',
  })
  symlinkSync(folder, join(folder, 'good/loop'), 'junction')
  mkdirSync(join(folder, 'bare'))
  const before = statSync(join(folder, 'good/events.jsonl')).mtimeMs
  const { sessions, problems } = await importStore().run(
    ['', 'blank.jsonl', 'bare', 'gone'].map((name) => join(folder, name)),
  )
  expect(sessions).toMatchObject([{ id: 'garden' }])
  expect(Object.fromEntries(problems.map(({ path, message }) => [path.slice(folder.length + 1), message]))).toEqual({
    'rows.jsonl': expect.stringContaining('is not an agent log'),
    'noise.jsonl': expect.stringContaining('is not an agent log'),
    'wide.jsonl': expect.stringContaining('is not UTF-8'),
    'wide-big.jsonl': expect.stringContaining('is not UTF-8'),
    'latin.jsonl': expect.stringContaining('is not UTF-8'),
    'broken.jsonl.zst': expect.stringContaining('could not be read'),
    'blank.jsonl': expect.stringContaining('holds no conversation'),
    bare: expect.stringContaining('holds no logs'),
    gone: expect.stringContaining('does not exist'),
  })
  expect([statSync(sessions[0].path).mtimeMs, readFileSync(sessions[0].path, 'utf8')]).toEqual([before, THREE])
})

test('secrets reach neither the events nor what is kept for going on', async () => {
  const token = `ghp_${'aB3xK9mQ7z'.repeat(4).slice(0, 36)}`
  const { db, path, run } = oneLog(
    `${copilotLog([said(token), ...ran('a', 'env', token), ran('b', `login ${token}`)[0]])}{"torn":"${token}`,
  )
  expect((await run(path)).sessions).toMatchObject([{ sourceRecords: 5 }])
  expect(db.sqlite.serialize().includes(token)).toBe(false)
})

test('only logs with something to import count as waiting', async () => {
  const home = scratch({ 'session-state/a/events.jsonl': THREE })
  for (const name of ['COPILOT_HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME']) vi.stubEnv(name, home)
  onTestFinished(() => void vi.unstubAllEnvs())
  const { db, run } = importStore()
  const counts = async () => (await findHistories(db)).map(({ files, waiting }) => [files, waiting])[0]
  expect(await counts()).toEqual([1, 1])
  await run(home)
  writeFileSync(join(home, 'session-state/empty.jsonl'), '')
  writeFileSync(join(home, 'session-state/new.jsonl'), copilotLog([], 'other'))
  expect(await counts()).toEqual([3, 1])
})
