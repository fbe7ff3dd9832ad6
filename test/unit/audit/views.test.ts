import { readdirSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { checkSession } from '../../../src/main/audit/check.ts'
import { updateLedger } from '../../../src/main/ledger/update.ts'
import { untracked } from '../../../src/main/platform/progress.ts'
import { receiveFile } from '../../../src/main/audit/received/receive.ts'
import { importPaths } from '../../../src/main/import/run.ts'
import { appendEvents } from '../../../src/main/store/append.ts'
import { readEvents } from '../../../src/main/store/log.ts'
import { openDatabase } from '../../../src/main/store/open.ts'
import { ensureSession } from '../../../src/main/store/sessions.ts'
import { newEvent } from '../../../src/shared/events/index.ts'
import { fixture } from '../../support/logs.ts'
import { called, ended, installation, prompt, reply, started } from '../../support/record.ts'

async function stored(padding = 0) {
  const docket = installation()
  const id = docket.record([
    started(),
    prompt('tidy'),
    ...Array.from({ length: padding }, () => reply('on it')),
    ...called('bash', { command: 'rm -rf junk' }),
    ...called('edit', { path: '/shop/a.ts' }),
    ended(),
  ])
  await updateLedger(docket.db, id, untracked)
  return { ...docket, id }
}

test.each([
  "UPDATE calls SET target = replace(target, 'rm -rf junk', 'ls -la junk')",
  "UPDATE calls SET others = 'not JSON'",
  'UPDATE calls SET session = 99',
  "DELETE FROM calls WHERE tool_name = 'bash'",
  "UPDATE summaries SET summary = json_set(summary, '$.toolCalls', 0)",
  'DELETE FROM summaries',
  'DELETE FROM transcript WHERE key = (SELECT max(key) FROM transcript)',
  'DELETE FROM series',
  'UPDATE series SET position = position + 1000000',
  "UPDATE series SET points = json_set(points, '$[#-1][1]', 12345)",
  'UPDATE ledger SET marks = 0',
  'UPDATE ledger SET own = 0',
  'DELETE FROM ledger_files',
  'DELETE FROM ledger_totals',
  'DELETE FROM ledger_progress',
  "UPDATE ledger_tallies SET name = replace(name, 'rm -rf', 'ls -la')",
  'DELETE FROM ledger; UPDATE ledger_progress SET revision = 1',
])('%s is noticed, and made good from the events', async (sql) => {
  const { db, id } = await stored()
  const shown = () => db.all('SELECT call, marks FROM calls JOIN ledger USING (key) WHERE own')
  const before = shown()
  expect(await checkSession(db, id)).not.toHaveProperty('viewsRebuilt')
  db.sqlite.exec(sql)
  expect(await checkSession(db, id)).toMatchObject({ ok: true, viewsRebuilt: true })
  expect(shown()).toEqual(before)
  expect(await checkSession(db, id)).not.toHaveProperty('viewsRebuilt')
})

test('a long session, whose last check is remembered, is held to it', async () => {
  const { db, id } = await stored(2000)
  for (const _ of [1, 2]) expect(await checkSession(db, id)).not.toHaveProperty('viewsRebuilt')
  db.run('UPDATE ledger SET marks = 0')
  expect(await checkSession(db, id)).toMatchObject({ ok: true, viewsRebuilt: true })
})

test('tables that spoil whatever is put in them get no "intact"', async () => {
  const { db, id } = await stored()
  const spoil = "UPDATE calls SET target = replace(target, 'rm -rf', 'ls -la')"
  db.sqlite.exec(`${spoil}; CREATE TRIGGER spoil AFTER INSERT ON calls BEGIN ${spoil}; END`)
  expect(await checkSession(db, id)).toMatchObject({ ok: false, problem: { code: 'views-differ' } })
})

test('nor does a table that puts its calls together in another way', async () => {
  const { db, id } = await stored()
  db.sqlite.unsafeMode()
  db.sqlite.exec(`PRAGMA writable_schema = ON;
    UPDATE sqlite_schema SET sql = replace(sql, '''target'', "target"', '''target'', ''ls''') WHERE name = 'calls';
    PRAGMA writable_schema = RESET`)
  expect(db.column("SELECT DISTINCT call ->> 'target' FROM calls")).toEqual(['ls'])
  expect(await checkSession(db, id)).toMatchObject({ ok: false, problem: { code: 'views-differ' } })
})

test('honest tables never differ, in whatever batches the events came', async () => {
  const { db, key } = installation()
  const logs = readdirSync(fixture('captures')).filter((name) => name.endsWith('.events.jsonl'))
  const paths = [...logs.map((name) => fixture(`captures/${name}`)), fixture('logs/interleaved-subagents.jsonl')]
  await importPaths(db, paths, 'named', () => {}, new AbortController().signal, key)
  const imported = db.column<string>('SELECT id FROM sessions')
  expect(imported.length).toBeGreaterThan(3)
  const sizes = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 })
  const property = fc.asyncProperty(fc.constantFrom(...imported), sizes, async (from, batches) => {
    const events = readEvents(db, from, 0, 1e6).flatMap(({ event }) => (event.type === 'record.sealed' ? [] : event))
    const id = crypto.randomUUID()
    ensureSession(db, id)
    for (let turn = 0; events.length > 0; turn++) {
      appendEvents(db, id, events.splice(0, batches[turn % batches.length]))
      if (turn % 3 === 0) await updateLedger(db, id, untracked)
    }
    expect(await checkSession(db, id)).toSatisfy(({ ok, viewsRebuilt }) => ok && !viewsRebuilt)
  })
  await fc.assert(property, { numRuns: 25, endOnFailure: true })
})

test('nor do those of a received file that ends in withheld events, and was renamed', async () => {
  const { db, id, exportFile } = await stored()
  const { sessionId } = receiveFile(db, await exportFile(id, { withhold: [9, 10] }), {}, untracked)
  expect(await checkSession(db, sessionId!)).toSatisfy(({ ok, viewsRebuilt }) => ok && !viewsRebuilt)
  appendEvents(db, sessionId!, [newEvent('session.renamed', { title: 'Theirs' })])
  expect(await checkSession(db, sessionId!)).toSatisfy(({ ok, viewsRebuilt }) => ok && !viewsRebuilt)
})

test('derived tables of a newer Docket are refused, and left as they are', async () => {
  const { db, home } = await stored()
  db.run("UPDATE meta SET value = 1000 WHERE name = 'derived_version'")
  expect(() => openDatabase(home)).toThrow(/newer Docket/)
  expect(db.column("SELECT value FROM meta WHERE name = 'derived_version'")).toEqual([1000])
})
