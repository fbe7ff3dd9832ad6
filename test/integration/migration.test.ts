// Version 1 data is brought up to date in the background, in steps that a kill may cut off anywhere.
import { spawnSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import Sqlite from 'better-sqlite3'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { checkSession } from '../../src/main/audit/check.ts'
import { Core } from '../../src/main/recorder/core.ts'
import { Connection } from '../../src/main/store/connection.ts'
import { EVENT_IDS } from '../../src/main/store/event-ids.ts'
import { chainAt, scanLog } from '../../src/main/store/log.ts'
import { openDatabase } from '../../src/main/store/open.ts'
import { isUpkeepDue } from '../../src/main/store/upkeep.ts'
import type * as views from '../../src/main/views/queries.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { fixture, readFixture } from '../support/logs.ts'
import { scratch } from '../support/scratch.ts'
import { seedSessions } from '../support/seed.ts'
import { inStore } from '../support/stored.ts'
import { unpackAll } from '../support/tamper.ts'

const RECORD = `SELECT key, type, lower(hex(chain)) AS chain, nullif(lower(hex(salt)), '') AS salt, body, id
  FROM events ORDER BY key`

/** What that query would give, wherever the events are by now. */
function recordOf(db: Connection) {
  if (db.pragma('user_version') === 1) return db.all(RECORD)
  const ids = new Map(db.statement<[number, string]>(`SELECT key, id FROM ${EVENT_IDS}`).raw().all())
  return db.column<number>('SELECT key FROM sessions ORDER BY key').flatMap((session) =>
    [...scanLog(db, session, { withEmpty: true })].map(({ key, type, salt, body }) => {
      const chain = chainAt(db, session, key % 2 ** 32)
      return { key, type, chain, salt, body: body?.toString() ?? null, id: ids.get(key) }
    }),
  )
}

/** The database that version 1 wrote, with short and long sessions added in its form. */
function version1() {
  const { publicKey } = JSON.parse(readFixture('v1/expected.json'))
  const home = scratch({
    'docket.db': gunzipSync(readFileSync(fixture('v1/docket.db.gz'))),
    'signing-key.json': JSON.stringify({ publicKey, replaced: [] }),
  })
  const [file, seeded] = [join(home, 'docket.db'), scratch()]
  const added = [...seedSessions(seeded, 100, 6), ...seedSessions(seeded, 1500)]
  inStore(unpackAll, seeded)
  const old = new Sqlite(file)
  old.prepare('ATTACH ? AS seeded').run(join(seeded, 'docket.db'))
  old.exec(`
    INSERT INTO sessions (key, id) SELECT key + 10, id FROM seeded.sessions;
    INSERT INTO events SELECT key + (10 << 32), session + 10, id, type, chain, salt, digest, body FROM seeded.events;
    INSERT INTO summaries SELECT session + 10, id, revision, updated_at, status, folder,
      json_remove(summary, '$.agent', '$.origin', '$.promptSeq', '$.undoable') FROM seeded.summaries`)
  const record = old.prepare(RECORD).all()
  const ids = old.prepare<[], string>('SELECT id FROM sessions ORDER BY key').pluck().all()
  old.close()
  return { home, file, record, ids, longId: added.at(-1)! }
}

const source = (name: string) => JSON.stringify(new URL(`../../src/main/store/${name}.ts`, import.meta.url).href)

/** Upgrades in a process that is killed right after its nth statement with this text. */
const upgradeUntil = (home: string, text: string, nth: number) =>
  spawnSync(process.execPath, [
    '--input-type=module',
    '--eval',
    `import { Connection } from ${source('connection')}
     import { openDatabase } from ${source('open')}
     import { doSomeUpkeep } from ${source('upkeep')}
     const { run } = Connection.prototype
     let left = ${nth}
     Connection.prototype.run = function (...given) {
       const result = run.apply(this, given)
       if (given[0].includes(${JSON.stringify(text)}) && --left === 0) process.kill(process.pid, 'SIGKILL')
       return result
     }
     const db = openDatabase(${JSON.stringify(home)})
     while (doSomeUpkeep(db) === 'more');`,
  ])

async function expectIntact(db, ids: string[]) {
  for (const id of ids) {
    const { problem, viewsRebuilt } = await checkSession(db, id)
    expect([problem, viewsRebuilt], id).toEqual([undefined, undefined])
  }
}

test('killed again and again, the upgrade loses and changes no event, and ends with a smaller file', async () => {
  const { home, file, record, ids } = version1()
  const within = (text: string, max: number): [string, number] => [text, fc.sample(fc.integer({ min: 1, max }), 1)[0]]
  // One kill in each stage: the backup, the schema, a long session, short ones, packing twice, and the new file.
  const lives = [
    within('VACUUM INTO', 1),
    within('usage_progress', 9),
    within('FROM new_', 15),
    within('DELETE FROM outdated_sessions', 8),
    within('DELETE FROM events', 900),
    within('INTO packs', 5),
    within('DELETE FROM meta', 1),
    within('no statement', 1),
  ]
  const ends = lives.map(([text, nth]) => {
    const { status, stderr } = upgradeUntil(home, text, nth)
    expect(String(stderr)).not.toContain('Error')
    const db = new Connection(home, file)
    try {
      expect(recordOf(db)).toEqual(record)
    } finally {
      db.close()
    }
    return status === 0
  })
  expect(ends).toEqual([...Array(lives.length - 1).fill(false), true])

  const db = openDatabase(home)
  onTestFinished(() => db.close())
  expect([isUpkeepDue(db), db.column('PRAGMA integrity_check')]).toEqual([false, ['ok']])
  expect(db.column("SELECT count(*) FROM events WHERE type = 'tool.result'")[0]).toBeLessThan(10)
  const backups = readdirSync(join(home, 'backups'))
  expect(backups.filter((name) => !name.endsWith('.db'))).toEqual([])
  expect(db.column('PRAGMA freelist_count')).toEqual([0])
  const eventBytes = (from) =>
    from.prepare("SELECT sum(pgsize) FROM dbstat WHERE name IN ('events', 'packs')").pluck().get()
  const backup = new Sqlite(join(home, 'backups', backups[0]))
  onTestFinished(() => void backup.close())
  expect(eventBytes(db.sqlite)).toBeLessThan(0.7 * eventBytes(backup))
  expect(statSync(file).size).toBe(db.column<number>('PRAGMA page_count')[0] * 4096)
  await expectIntact(db, ids)
})

test('sessions are listed, opened and recorded before the upgrade is through, and it finishes by itself', async () => {
  const { home, file, ids, longId } = version1()
  const core = new Core(home)
  onTestFinished(() => core.store.close())
  const { read, write } = core.store.with<typeof views>()
  const listed = await read.listSessions({ limit: 99 })
  expect(listed.map(({ id }) => id).sort()).toEqual(ids.toSorted())
  const calls = await read.readCalls({ sessionId: longId, before: 1e6, after: 0 })
  expect(calls.items).toHaveLength(listed.find(({ id }) => id === longId)!.toolCalls)
  const sessionId = ids.at(-2)!
  await write.appendEvents(sessionId, [newEvent('session.renamed', { title: 'Renamed meanwhile' })])
  const plain = new Sqlite(file)
  onTestFinished(() => void plain.close())
  expect(plain.prepare('SELECT count(*) FROM outdated_sessions').pluck().get()).toBe(ids.length - 2)

  await core.store.keepUp()
  const db = openDatabase(home)
  onTestFinished(() => db.close())
  expect(isUpkeepDue(db)).toBe(false)
  await expectIntact(db, ids)
  const described = (entries) => entries.map(({ id, agent, origin }) => [id, agent, origin])
  expect(described(listed)).toEqual(described(await read.listSessions({ limit: 99 })))
  expect((await read.readSession(sessionId)).title).toBe('Renamed meanwhile')
})
