import { zstdDecompressSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { eraseContent, findEventsContaining } from '../../src/main/erase/secret-queries.ts'
import { verifyStored } from '../../src/main/seals/verify-stored.ts'
import { appendEvents } from '../../src/main/store/append.ts'
import { eventWithId } from '../../src/main/store/event-ids.ts'
import { sessionKey } from '../../src/main/store/keys.ts'
import { readEvents } from '../../src/main/store/log.ts'
import { openDatabase } from '../../src/main/store/open.ts'
import { ensureSession } from '../../src/main/store/sessions.ts'
import { readEventLines } from '../../src/main/views/calls.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { scratch } from '../support/scratch.ts'
import { drop } from '../support/tamper.ts'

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
  const [plain] = db.column<number>("SELECT total(octet_length(body)) FROM events WHERE body NOT GLOB '@*'")
  expect(inPacks(db).length + plain).toBe(sizes.reduce((sum, size) => sum + size))
  expect(plain).toBeLessThan(inPacks(db).length / 10)
})

test('an id is known again, whether its row has a hash of it or, as in version 1, the id itself', () => {
  const db = open()
  const id = crypto.randomUUID()
  const events = [id, `${id}:usage`, 'short', `${crypto.randomUUID()}:usage`].map((each) => ({ ...note(''), id: each }))
  expect(appendEvents(db, 's', events)).toEqual([1, 2, 3, 4])
  db.run('UPDATE events SET id = ? WHERE key & 0xff = 4', events[3].id)
  expect(appendEvents(db, 's', events)).toEqual([null, null, null, null])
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

test.each([
  'DELETE FROM packs',
  'UPDATE packs SET bytes = substr(bytes, 1, 30)',
  "UPDATE packs SET bytes = x'00010203'",
  "UPDATE events SET body = '@1,0,9'",
  "UPDATE events SET body = '@'",
])('the check names the event after: %s', (damage) => {
  const db = open()
  appendEvents(db, 's', [note('a'.repeat(5000))])
  db.run(damage)
  expect(verifyStored(db, 's').problem).toMatchObject({ code: 'edited', seq: 1 })
})
