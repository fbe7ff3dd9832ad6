import { expect, onTestFinished, test, vi } from 'vitest'
import { digestOf } from '../../../src/main/chain/chain.ts'
import { LONG_SESSION, readRecords } from '../../../src/main/seals/read-ahead.ts'
import { verifyStored } from '../../../src/main/seals/verify-stored.ts'
import { eventKey } from '../../../src/main/store/keys.ts'
import { openDatabase } from '../../../src/main/store/open.ts'
import { blockFor } from '../../../src/main/store/short-writes.ts'
import { scratch } from '../../support/scratch.ts'
import { seedSessions } from '../../support/seed.ts'

test('a long session reads the same through the second thread, and an edit in it is found', () => {
  const home = scratch()
  const [id] = seedSessions(home, LONG_SESSION)
  const db = openDatabase(home)
  onTestFinished(() => db.close())
  const alone = Array.from(readRecords(db, 1, 0), String)

  // Each batch that this thread has to read for itself gives the other more time to start.
  const statement = db.statement.bind(db)
  const slowed = vi.spyOn(db, 'statement').mockImplementation((sql) => {
    if (sql.includes('@after')) blockFor(1000)
    return statement(sql)
  })
  let [isShared, isHashed] = [false, false]
  const together = Array.from(readRecords(db, 1, LONG_SESSION), (record) => {
    isShared ||= Buffer.isBuffer(record[5]) && record[5].buffer instanceof SharedArrayBuffer
    if (record[8]) expect(record[8]).toBe(digestOf(record[4], record[5]))
    // This lets the other thread get ahead.
    if (isShared && !isHashed) blockFor(1)
    isHashed ||= record[8] !== undefined
    return String(record.slice(0, 8))
  })
  expect([isShared, isHashed, together]).toEqual([true, true, alone])
  slowed.mockRestore()

  expect(verifyStored(db, id)).toMatchObject({ ok: true, events: alone.length })
  db.run('UPDATE events SET salt = zeroblob(16) WHERE key = ?', eventKey(1, 9000))
  expect(verifyStored(db, id).problem).toMatchObject({ code: 'edited', seq: 9000 })
})
