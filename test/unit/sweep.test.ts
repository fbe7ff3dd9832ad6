// Removing from a large store holds the write lock only briefly, and still leaves no trace in the file.
import { execFileSync } from 'node:child_process'
import { statSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { checkSession } from '../../src/main/audit/check.ts'
import { deleteWithNote, deletionNoteFor, scrub } from '../../src/main/erase/queries.ts'
import { deleteSession, eraseEvents } from '../../src/main/erase/removal.ts'
import { findEventsContaining } from '../../src/main/erase/secret-queries.ts'
import { updateLedger } from '../../src/main/ledger/update.ts'
import { untracked } from '../../src/main/platform/progress.ts'
import { openDatabase } from '../../src/main/store/open.ts'
import { Store } from '../../src/main/store/store.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { called, ended, installation, prompt, started } from '../support/record.ts'

/** Counted by another process, since closing the file here would drop the open connections' locks. */
const traces = (home: string, text: string) =>
  Number(
    execFileSync(process.execPath, [
      '--print',
      "String(['', '-wal'].map((end) => fs.readFileSync(process.argv[1] + end, 'latin1')).join().split(process.argv[2]).length - 1)",
      join(home, 'docket.db'),
      text,
    ]),
  )

test('the copies that rebalancing leaves in pages go, while another connection writes, and no other row changes', async () => {
  const { db } = installation()
  db.sqlite.exec('CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT); CREATE INDEX notes_by_text ON notes (text)')
  const rows = fc.sample(fc.noBias(fc.tuple(fc.nat(3000), fc.nat(999), fc.nat(60))), { seed: 1, numRuns: 9000 })
  db.write(() => {
    for (const [id, order, length] of rows) {
      const text = (id % 9 === 0 ? 'quince ' : 'damson ').repeat(length % 7 === 0 ? 10 * length : length)
      db.run('REPLACE INTO notes VALUES (?, ?)', id, `${order} ${text}`)
    }
    db.run('DELETE FROM notes WHERE id % 9 = 0')
  })
  db.sqlite.pragma('wal_checkpoint(TRUNCATE)')
  expect(traces(db.home, 'quince')).toBeGreaterThan(0)
  const kept = db.all('SELECT * FROM notes')

  const store = new Store(db.home)
  onTestFinished(() => store.close())
  await store.write.ensureSession('live')
  await store.write.appendEvents('live', [started()])
  // These queue on the writer's thread, which works through them while this one waits for the sweep.
  const appends = Array.from({ length: 500 }, () => store.write.appendEvents('live', called('bash', { command: 'ls' })))
  scrub(db)
  const seqs = (await Promise.all(appends)).flat()
  expect(traces(db.home, 'quince')).toBe(0)
  expect([db.column('PRAGMA integrity_check'), db.all('SELECT * FROM notes')]).toEqual([['ok'], kept])
  expect(await checkSession(db, 'live')).toMatchObject({ ok: true, events: seqs.length + 1 })
})

function longSessions() {
  const { db, record, key } = installation()
  for (const id of ['quince', 'damson']) {
    const calls = Array.from({ length: 700 }, (_, n) =>
      called('bash', { command: `rm -r ${id}-${n}-${'x'.repeat(300)}` }),
    )
    record([started(), prompt('Clear up'), ...calls.flat(), ended()], id)
  }
  return { db, key }
}

test('a long session loses an event, and then goes whole, and the file shrinks', async () => {
  const { db, key } = longSessions()
  await updateLedger(db, undefined, untracked)
  eraseEvents(db, 'quince', findEventsContaining(db, 'quince', 'quince-350-'), undefined, key)
  expect([traces(db.home, 'quince-350-'), traces(db.home, 'quince-351-') > 0]).toEqual([0, true])
  const { ok, viewsRebuilt } = await checkSession(db, 'quince')
  expect([ok, viewsRebuilt]).toEqual([true, undefined])

  const size = () => statSync(join(db.home, 'docket.db')).size
  const before = size()
  deleteSession(db, 'quince')
  expect([traces(db.home, 'quince-'), size() < 0.8 * before]).toEqual([0, true])
  expect((await checkSession(db, 'damson')).ok).toBe(true)
})

test('a deletion that was cut off is finished when the store is next opened', () => {
  const { db, record } = installation()
  record([started(), prompt('Clear up'), newEvent('engine.event', { type: 'note', data: 'x'.repeat(5000) })], 's')
  deleteWithNote(db, deletionNoteFor(db, 's', 'someone'))
  const left = () => db.column('SELECT count(*) FROM events UNION ALL SELECT count(*) FROM packs')
  expect(left()).toEqual([2, 1])
  openDatabase(db.home).close()
  expect(left()).toEqual([0, 0])
})
