import { zstdDecompressSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { chainStart, digestOf, extendChain } from '../../src/main/chain/chain.ts'
import { eraseContent, findEventsContaining } from '../../src/main/erase/secret-queries.ts'
import { LONG_SESSION, readAhead } from '../../src/main/seals/read-ahead.ts'
import { verifyStored } from '../../src/main/seals/verify-stored.ts'
import { appendEvents } from '../../src/main/store/append.ts'
import { eventWithId } from '../../src/main/store/event-ids.ts'
import { eventKey, seqOf, sessionKey } from '../../src/main/store/keys.ts'
import { chainAt, readEvents, readHead, scanLog } from '../../src/main/store/log.ts'
import { openDatabase } from '../../src/main/store/open.ts'
import { rebuildDerivedTables } from '../../src/main/store/rebuild.ts'
import { appendSeal } from '../../src/main/store/seals.ts'
import { ensureSession } from '../../src/main/store/sessions.ts'
import { doSomeUpkeep } from '../../src/main/store/upkeep.ts'
import { readEventLines } from '../../src/main/views/calls.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { ended, installation, prompt, started } from '../support/record.ts'
import { scratch } from '../support/scratch.ts'
import { drop, unpackAll } from '../support/tamper.ts'

function open(home = scratch()) {
  const db = openDatabase(home)
  onTestFinished(() => db.close())
  ensureSession(db, 's')
  return db
}

const note = (data: string) => newEvent('engine.event', { type: 'note', data })
const stored = (db, id = 's') => readEvents(db, id, 0, 1e6).map(({ event }) => event)
const inPacks = (db) => Buffer.concat(db.column('SELECT bytes FROM packs').map((bytes) => zstdDecompressSync(bytes)))

test('events of any text and size, in any batches and with repeats, read back whole and are packed once', () => {
  const home = scratch()
  const [db, reader] = [open(home), open(home)]
  const text = fc
    .tuple(fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('汉', '\ud800', '\0', '@')), fc.nat(16))
    .map(([part, power]) => part.repeat(2 ** power).slice(0, 70_000))
  const batches = fc.sample(fc.array(text, { maxLength: 8 }), 25).map((texts) => texts.map(note))
  for (const [index, batch] of batches.entries())
    appendEvents(db, 's', [...batch.flatMap((event) => [event, event]), ...(batches[index - 1] ?? [])])

  const events = batches.flat()
  expect(stored(reader)).toEqual(events)
  expect(verifyStored(reader, 's')).toMatchObject({ ok: true, events: events.length })
  const sizes = events.map((event) => Buffer.byteLength(JSON.stringify(event)))
  const lines = readEventLines(reader, { sessionId: 's', before: 1e6, after: 0 }).items
  expect(lines.map(({ bytes }) => bytes)).toEqual(sizes)
  const [plain] = db.column<number>('SELECT total(octet_length(body)) FROM events')
  expect(inPacks(db).length + plain).toBe(sizes.reduce((sum, size) => sum + size))
  expect(plain).toBeLessThan(inPacks(db).length / 10)
})

test('an id is known again, in a row or a pack, by a hash of it or, as in version 1, by the id itself', () => {
  const db = open()
  const id = crypto.randomUUID()
  const ids = [id, `${id}:usage`, 'a\ud800', `${crypto.randomUUID()}:usage`, crypto.randomUUID(), crypto.randomUUID()]
  const events = ids.map((each) => ({ ...note(''), id: each }))
  expect([events.slice(0, 4), events.slice(4)].flatMap((batch) => appendEvents(db, 's', batch))).toEqual([
    1, 2, 3, 4, 5, 6,
  ])
  expect(db.run('UPDATE packed_ids SET id = ? WHERE seq = 4', ids[3]).changes).toBe(1)
  expect(db.run('UPDATE events SET id = ? WHERE key & 0xff = 6', ids[5]).changes).toBe(1)
  expect(appendEvents(db, 's', events)).toEqual(ids.map(() => null))
  expect(events.map((event) => eventWithId(db, sessionKey(db, 's'), event.id)?.event)).toEqual(events)
})

test('a pack that was rolled back is not read in place of the one that follows it', () => {
  const home = scratch()
  const [db, other] = [open(home), open(home)]
  const failing = () => {
    appendEvents(db, 's', [note('a'.repeat(5000))])
    throw new Error('undone')
  }
  expect(() => db.write(failing)).toThrow('undone')
  const event = note('b'.repeat(5000))
  appendEvents(other, 's', [event])
  expect(stored(db)).toEqual([event])
})

test('erasing takes an event out of its pack and leaves the others, and deleting takes the packs', () => {
  const db = open()
  const events = ['first', 'hunter2-secret', 'last'].map((word) => note(`${word} ${'filler '.repeat(300)}`))
  appendEvents(db, 's', events)
  expect(inPacks(db).includes('hunter2-secret')).toBe(true)
  expect(findEventsContaining(db, 's', 'hunter2-secret')).toEqual([2])

  eraseContent(db, 's', { seqs: [2] }, undefined)
  appendEvents(db, 's', [...events, note('new')])
  expect(inPacks(db).includes('hunter2')).toBe(false)
  expect(stored(db).slice(0, 2)).toEqual([events[0], events[2]])
  drop(db, 's')
  expect(db.column('SELECT count(*) FROM packs')).toEqual([0])
})

const usage = () => newEvent('usage.recorded', { model: 'm', inputTokens: 1, outputTokens: 1 })
const MAKERS = [() => note('a'), () => note('b'.repeat(50_000)), () => prompt('c'), usage]

test('rows and packs read as one log, in any stretch and direction, also after erasures and packing again', () => {
  const db = open()
  const batches = fc.sample(fc.array(fc.constantFrom(...MAKERS), { maxLength: 12 }), 40)
  const events = batches.flatMap((makers) => {
    const batch = makers.map((make) => make())
    appendEvents(db, 's', batch)
    return batch
  })
  let chain = chainStart('s')
  const chains = Array.from(scanLog(db, 1), ({ salt, body }) => (chain = extendChain(chain, digestOf(salt, body))))
  const seq = fc.integer({ min: 1, max: events.length })
  const type = fc.constantFrom(undefined, 'engine.event', 'usage.recorded', 'user.message_submitted', 'tool.called')
  const stretches = fc.record({ after: seq.map((each) => each - 1), upTo: seq, type, newestFirst: fc.boolean() })
  const erased = new Set<number>()
  function expectWhole() {
    expect(chains.map((_, index) => chainAt(db, 1, index + 1))).toEqual(chains)
    for (const stretch of fc.sample(stretches, 40)) {
      const wanted = events.flatMap(({ id, type: its }, index) => {
        const isInside = index >= stretch.after && index < stretch.upTo && its === (stretch.type ?? its)
        return isInside && !erased.has(index + 1) ? [[index + 1, id]] : []
      })
      const found = Array.from(scanLog(db, 1, stretch), ({ key, body }) => [seqOf(key), JSON.parse(String(body)).id])
      expect(found).toEqual(stretch.newestFirst ? wanted.reverse() : wanted)
    }
  }
  expect(readHead(db, 's')).toEqual({ count: events.length, chain })
  expectWhole()

  for (const each of fc.sample(seq, 15)) erased.add(each)
  eraseContent(db, 's', { seqs: [...erased] }, undefined)
  expectWhole()

  // The rows of the short batches are packed too, between the packs that are there.
  const rows = () => db.column<number>('SELECT count(*) FROM events')[0]
  for (const isUnpacked of [false, true]) {
    if (isUnpacked) unpackAll(db)
    const before = rows()
    db.run("REPLACE INTO meta VALUES ('packed_up_to', 0)")
    while (doSomeUpkeep(db) === 'more');
    expect(rows()).toBeLessThanOrEqual(isUnpacked ? before / 2 : before)
    expectWhole()
  }
})

const paragraphs = (name: string) =>
  Array.from(
    { length: 300 },
    (_, index) => `${name} ${index} ${'word '.repeat(10 + (index % 7))}${'x'.repeat(index % 13)}`,
  )

test('instructions that come back with small changes are stored once, and go with their last event', () => {
  const db = open()
  const ids = ['a', 'b', 'c', 'd', 'e']
  const events = ids.map((id) => note(paragraphs('rule').with(150, `The folder is ${id}.`).join('\n\n')))
  for (const [index, id] of ids.entries()) {
    ensureSession(db, id)
    appendEvents(db, id, [events[index]])
  }
  expect(ids.flatMap((id) => stored(open(db.home), id))).toEqual(events)
  const shared = () => Buffer.concat(db.column('SELECT bytes FROM passages')).toString()
  expect(shared().match(/rule (20|280) /g)).toEqual(['rule 20 ', 'rule 280 '])
  expect(
    inPacks(db)
      .toString()
      .match(/rule 20 /g),
  ).toHaveLength(2)

  drop(db, 'c')
  eraseContent(db, 'd', { seqs: [1] }, undefined)
  expect(verifyStored(db, 'e').ok).toBe(true)
  db.run('UPDATE passages SET bytes = zeroblob(length(bytes))')
  expect(verifyStored(db, 'e').problem).toMatchObject({ code: 'edited', seq: 1 })
  // A passage that is damaged is never given to a new event.
  appendEvents(db, 's', [events[0]])
  expect(stored(open(db.home))).toEqual([events[0]])
  drop(db, 'e')
  drop(db, 's')
  expect(shared()).toBe('')
})

const spliced = (column: string, at: number, hex: string) =>
  `UPDATE packs SET ${column} = unhex(substr(hex(${column}), 1, ${2 * at}) || '${hex}' || substr(hex(${column}), ${2 * at + hex.length + 1}))`

/** The second of the pack's entries starts here. */
const ENTRY = 27

test.each([
  ['DELETE FROM packs', 'missing', 2],
  ['UPDATE packs SET bytes = substr(bytes, 1, 30)', 'edited', 2],
  ["UPDATE packs SET bytes = x'00010203'", 'edited', 2],
  ['UPDATE packs SET types = 1', 'missing', 2],
  ['UPDATE packs SET span = span - 1', 'missing', 2],
  ['UPDATE packs SET span = span + 1', 'missing', 2],
  ["UPDATE packs SET entries = x''", 'missing', 2],
  ['UPDATE packs SET chains = substr(chains, 1, 36)', 'missing', 2],
  ["INSERT INTO packs SELECT key + 50, 0, 0, 0, chains, x'', x'' FROM packs", 'edited', 52],
  ['INSERT INTO packs SELECT key + 50, -60, types, size, chains, entries, bytes FROM packs', 'edited', 52],
  [spliced('chains', 60, '00000000'), 'edited', 6],
  [spliced('entries', ENTRY, '0000'), 'missing', 2],
  [spliced('entries', ENTRY + 2, '07'), 'edited', 3],
  [spliced('entries', ENTRY + 7, '00000000'), 'edited', 3],
  [spliced('entries', ENTRY + 23, '00000000'), 'edited', 3],
  ['INSERT INTO packs SELECT key + 1, span, types, size, chains, entries, bytes FROM packs', 'missing', 2],
  [
    'INSERT INTO events SELECT key + 1, session, NULL, type, chain, salt, digest, body FROM events LIMIT 1',
    'edited',
    2,
  ],
  ['UPDATE events SET chain = substr(chain, 1, 4)', 'edited', 1],
])('the check names the event after: %s', (damage, code, seq) => {
  const db = open()
  appendEvents(db, 's', [prompt('first'), note('a'), note('b'), prompt('between'), usage(), note('c'), prompt('last')])
  expect(verifyStored(db, 's').ok).toBe(true)
  db.run(damage)
  expect(verifyStored(db, 's').problem).toMatchObject({ code, seq })
})

test.each([
  "INSERT INTO packs VALUES (@key, 0, 0, 0, unhex(@chain || @chain), unhex('0000ff' || hex(zeroblob(24))), x'')",
  'INSERT INTO events (key, session, chain) VALUES (@key, 1, unhex(@chain))',
])('a record that was cut back does not pass for whole after: %s', (forgery) => {
  const { db, key, record } = installation()
  const id = record([started(), prompt('first'), ended()])
  const kept = readHead(db, id).count
  appendEvents(db, id, [prompt('second')])
  appendSeal(db, id, key, {})
  const { count, chain } = readHead(db, id)
  db.run('DELETE FROM events WHERE key > ?', eventKey(1, kept))
  rebuildDerivedTables(db)
  db.sqlite.unsafeMode().exec(`PRAGMA writable_schema = ON;
    UPDATE sqlite_schema SET sql = replace(sql, 'type    TEXT NOT NULL', 'type TEXT') WHERE name = 'events';
    PRAGMA writable_schema = RESET`)
  db.run(forgery, { key: eventKey(1, count), chain })
  expect(verifyStored(db, id)).toMatchObject({ ok: false, events: kept })
})

test('an edit in a pack still shows once another of its events is erased', () => {
  const db = open()
  appendEvents(db, 's', ['a', 'b', 'c', 'd', 'e', 'f'].map(note))
  db.run(spliced('entries', ENTRY + 7, '00000000'))
  eraseContent(open(db.home), 's', { seqs: [4] }, undefined)
  expect(verifyStored(db, 's').problem).toMatchObject({ code: 'edited', seq: 2 })
})

test('a long session reads the same through the second thread, and an edit in it is found', async () => {
  const db = open()
  appendEvents(
    db,
    's',
    Array.from({ length: LONG_SESSION }, (_, index) => note(`${index} `.repeat(50))),
  )
  const packs = db.all<{ key: number; size: number }>('SELECT key, size FROM packs ORDER BY key')
  const ahead = readAhead(db, 1)
  onTestFinished(() => ahead.stop())
  // The checker takes nothing meanwhile, so the thread gets far enough ahead to hash.
  await vi.waitUntil(() => ahead.bytesAhead() > 2 ** 20, 20_000)
  const [sent, alone] = [ahead.readPack, undefined].map((readPack) => [...scanLog(db, 1, { readPack })])
  expect(sent.map(({ body }) => String(body))).toEqual(alone.map(({ body }) => String(body)))
  const hashed = sent.filter(({ hashedAs }: any) => hashedAs)
  expect(hashed.length).toBeGreaterThan(0)
  expect(hashed.map(({ hashedAs }: any) => hashedAs)).toEqual(hashed.map(({ salt, body }) => digestOf(salt, body)))

  expect(verifyStored(db, 's')).toMatchObject({ ok: true, events: LONG_SESSION })
  const { key } = packs.at(-1)
  db.run(`${spliced('entries', ENTRY + 7, '00000000')} WHERE key = ?`, key)
  expect(verifyStored(db, 's').problem).toMatchObject({ code: 'edited', seq: seqOf(key) + 1 })
})
