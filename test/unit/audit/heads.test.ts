import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import Sqlite from 'better-sqlite3'
import { describe, expect, onTestFinished, test } from 'vitest'
import { acceptSessions, listAcceptable } from '../../../src/main/audit/accept.ts'
import { deleteSession } from '../../../src/main/erase/removal.ts'
import { verifyFile } from '../../../src/main/chain/verify/file.ts'
import { verifyStored } from '../../../src/main/seals/verify-stored.ts'
import { appendEvents } from '../../../src/main/store/append.ts'
import { headsPath, readHeadsFile, signedGeneration } from '../../../src/main/store/heads-file.ts'
import { expectMark, listMissingSessions } from '../../../src/main/store/heads.ts'
import { appendSeal } from '../../../src/main/store/seals.ts'
import { openDatabase } from '../../../src/main/store/open.ts'
import { describeRecord, verdictOf } from '../../../src/shared/audit/words.ts'
import { called, ended, installation, newKey, prompt, reply, started } from '../../support/record.ts'
import { drop, rewrite, unsealedWith, upToFirstSeal } from '../../support/tamper.ts'
import { AGENT_NAMES } from '../../../src/main/agents/registry.ts'

const twoRuns = () => [
  started(),
  prompt('one'),
  ended(),
  prompt('two'),
  ...called('bash', { command: 'rm -rf junk' }),
  ended(),
]

function stored() {
  const docket = installation()
  const id = docket.record(twoRuns())
  /** As another process. */
  function connect() {
    const db = openDatabase(docket.home)
    onTestFinished(() => db.close())
    return db
  }
  const copy = join(docket.out, 'heads')
  return {
    ...docket,
    id,
    connect,
    code: (of = id) => verifyStored(docket.db, of).problem?.code,
    saveHeads: () => copyFileSync(headsPath(docket.home), copy),
    putHeadsBack: () => copyFileSync(copy, headsPath(docket.home)),
  }
}

const CHANGES = {
  'a rewrite with no seals': unsealedWith('rm -rf', 'ls -la'),
  'a cut at a seal': upToFirstSeal,
  'a cut of the last seal alone': (rows) => rows.slice(0, -1),
}

test.each(Object.keys(CHANGES))(
  '%s gets no signature, however the session goes on, until it is accepted',
  async (name) => {
    const { db, key, id, code, connect, exportFile } = stored()
    const { receipt } = verifyStored(db, id)
    rewrite(db, id, CHANGES[name])
    expect(code()).toBe('behind-seal')
    await expect(exportFile(id)).rejects.toThrow(/ends before its last signature/)
    const resumed = connect()
    appendEvents(resumed, id, [...Array.from({ length: 10 }, () => prompt('more')), ended()])
    expect(() => appendSeal(resumed, id, key, {})).toThrow(/will not sign it/)
    expect(code()).toBe('rewritten')
    await expect(exportFile(id, { format: 'html' })).rejects.toThrow(/does not verify/)

    acceptSessions(db, [id], 'It was me', key)
    const { ok, events, accepted, sealedLate } = verifyStored(db, id)
    expect([ok, accepted, sealedLate.at(-1)?.[1]]).toEqual([true, [events - 1], events - 2])
    const file = await exportFile(id, { withhold: [events - 1, events] })
    expect(verifyFile(file)).toMatchObject({ ok: true, accepted, sealedLate, withheld: [] })
    expect(readFileSync(file, 'utf8')).toContain(`"replaces":"${receipt}"`)
    expect(describeRecord(verifyFile(file), AGENT_NAMES).join()).not.toContain('as it ran')
  },
)

test('a record whose own hashes fail cannot be accepted', () => {
  const { db, key, id } = stored()
  rewrite(db, id, upToFirstSeal)
  db.run("UPDATE events SET body = replace(body, 'one', 'two')")
  expect(listAcceptable(db)).toEqual([])
  expect(() => acceptSessions(db, [id], undefined, key)).toThrow(/cannot be accepted/)
})

test('a dropped session is missing, with or without a forged note, and a deleted one is not', () => {
  const { db, key, id, code, record } = stored()
  const deleted = record(twoRuns())
  const note = deleteSession(db, deleted)
  drop(db, id)
  db.run('INSERT INTO deletions (note) VALUES (?)', JSON.stringify({ ...note, sessionId: id }))
  expect(listMissingSessions(db)).toMatchObject([{ sessionId: id, events: 10, accepted: undefined }])
  expect(code()).toBe('missing-session')
  acceptSessions(db, [id], undefined, key)
  expect(listMissingSessions(db)).toMatchObject([{ sessionId: id, accepted: { at: expect.any(String) } }])

  record([started(), ended()], deleted)
  expect(code(deleted)).toBeUndefined()
  drop(db, deleted)
  expect(() => record([started(), ended()], deleted)).toThrow(/will not sign it/)
})

test('events that another process left unsigned are named by the seal that covers them, and by an export', async () => {
  const { db, key, id, connect, exportFile } = stored()
  expect(verifyFile(await exportFile(id)).sealedLate).toEqual([])
  appendEvents(connect(), id, called('bash', { command: 'planted' }))
  expect(verdictOf(verifyStored(db, id))).toBe('Intact up to its last signature')
  const file = verifyFile(await exportFile(id, { withholdOutput: true }))
  expect([verdictOf(file), file.sealedLate]).toEqual(['Signed, but partly late', [[11, 13]]])

  appendEvents(db, id, [prompt('mine')])
  appendEvents(connect(), id, [reply('planted')])
  appendEvents(db, id, [ended()])
  appendSeal(db, id, key, {})
  for (const record of [verifyStored(db, id), verifyFile(await exportFile(id))])
    expect(describeRecord(record, AGENT_NAMES)).toEqual([
      'Live session',
      'Signed late, after lying unsigned: 4 events (11–13, 15)',
    ])
})

test('a rewrite in the middle of a run is never sealed, by that process or a later one', () => {
  const { db, key, id, code, connect } = stored()
  appendEvents(db, id, [prompt('three'), reply('the truth')])
  rewrite(connect(), id, (rows) => rows.map((row) => ({ ...row, body: row.body.replace('the truth', 'a lie') })))
  appendEvents(db, id, [ended()])
  for (const sealer of [db, connect()]) expect(() => appendSeal(sealer, id, key, {})).toThrow(/will not sign it/)
  expect(code()).toBe('rewritten')
})

test('a write that is rolled back leaves no head and no doubt', () => {
  const { db, key, id, record } = stored()
  const failing = () =>
    db.write(() => {
      record([prompt('lost'), ended()], id)
      throw new Error('The disk is full')
    })
  expect(failing).toThrow(/full/)
  appendEvents(db, id, [prompt('kept')])
  appendSeal(db, id, key, {})
  expect(verifyStored(db, id)).toMatchObject({ ok: true, events: 12, sealedLate: [] })
})

test('a crash between a seal and its head is no fault, and the head catches up', () => {
  const { db, key, id, code, record, connect, saveHeads, putHeadsBack } = stored()
  saveHeads()
  record([prompt('three'), ended()], id)
  putHeadsBack()
  expect(code()).toBeUndefined()
  expect(appendSeal(connect(), id, key, { afterCrash: true })).toBeUndefined()
  rewrite(db, id, (rows) => rows.slice(0, 10))
  expect(code()).toBe('behind-seal')
})

test('an own session cannot hide behind the tables of received files', () => {
  const { db, code } = stored()
  db.run("INSERT INTO unreadable_events SELECT key, body FROM events WHERE type = 'tool.called'")
  db.run("UPDATE events SET body = replace(body, 'rm -rf', 'ls -la')")
  expect(code()).toBe('edited')
})

test('with a damaged file of heads, sessions open, and a check names the file', () => {
  const { home, code, connect } = stored()
  writeFileSync(headsPath(home), 'x'.repeat(5000))
  expect(connect().column('SELECT count(*) FROM summaries')).toEqual([1])
  expect(code).toThrow(/sealed-heads\.db is damaged/)
})

describe('with the latest change marked in a keychain', () => {
  const inHeads = (home: string, sql: string) => new Sqlite(headsPath(home)).exec(sql).close()
  test.each(['put back', 'removed', 'edited', 'emptied'])('heads that were %s vouch for nothing', (how) => {
    const { db, home, key, id, code, record, connect, saveHeads, putHeadsBack } = stored()
    saveHeads()
    record([prompt('three'), ended()], id)
    const generation = readHeadsFile(home, (file) => signedGeneration(file, key.publicKey))
    expectMark(db, Object.assign(key, { mark: { publicKey: key.publicKey, generation } }).mark)
    expect(code()).toBeUndefined()

    rewrite(db, id, (rows) => rows.slice(0, 10))
    const [chain] = db.column<string>('SELECT lower(hex(chain)) FROM events ORDER BY key DESC')
    if (how === 'put back') putHeadsBack()
    if (how === 'removed') rmSync(headsPath(home))
    if (how === 'edited') inHeads(home, `UPDATE heads SET count = 10, chain = '${chain}'`)
    if (how === 'emptied') inHeads(home, 'DELETE FROM heads; DELETE FROM buckets')
    connect()
    expect(code()).toBe('heads-changed')
    // New work is still sealed, and signing the file for that does not clear the doubt.
    const next = record(twoRuns())
    expect([code(next), code()]).toEqual([undefined, 'heads-changed'])
    acceptSessions(db, [id], undefined, key)
    expect(code()).toBeUndefined()
  })

  test('a key that was slipped into the list of earlier ones seals nothing new', () => {
    const { db, home, key, id, code, connect, saveHeads, putHeadsBack } = stored()
    const [other, file] = [newKey(), join(home, 'signing-key.json')]
    writeFileSync(file, JSON.stringify({ publicKey: key.publicKey, replaced: [other.publicKey] }))
    saveHeads()
    const intruder = connect()
    appendEvents(intruder, id, [reply('planted')])
    appendSeal(intruder, id, other, {})
    putHeadsBack()
    expectMark(db, { publicKey: key.publicKey, generation: 1 })
    expect(code()).toBe('foreign-seal')
  })
})

test.each([
  ['with a byte order mark', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['without one', (text) => Buffer.from(text, 'utf16le')],
  ['big-endian', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('an audit file in UTF-16, %s, is refused by the name of its encoding', async (_, encode) => {
  const { id, exportFile } = stored()
  const file = await exportFile(id)
  writeFileSync(file, encode(readFileSync(file, 'utf8')))
  expect(verifyFile(file).problem).toMatchObject({ line: 1, reason: expect.stringContaining('UTF-16') })
})
