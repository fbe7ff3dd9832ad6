import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { deleteSession } from '../../../src/main/erase/removal.ts'
import { recordForEvidence } from '../../../src/main/evidence/record.ts'
import { writeLedgerCsv } from '../../../src/main/export/reports/csv.ts'
import { changeWithholding, readWithholding } from '../../../src/main/export/withheld-list.ts'
import { startOver } from '../../../src/main/import/reread.ts'
import { updateLedger } from '../../../src/main/ledger/update.ts'
import { untracked } from '../../../src/main/platform/progress.ts'
import { PRIVATE_PARTS } from '../../../src/shared/audit/evidence.ts'
import { EXPORT_FORMATS } from '../../../src/shared/audit/record.ts'
import { called, ended, installation, prompt, reply, started } from '../../support/record.ts'

test('what a person withheld is in no file, report, list of calls or evidence', async () => {
  const { db, key, record, exportText } = installation()
  const sessionId = record([
    started(),
    prompt('PRIVATE prompt'),
    ...called('bash', { command: 'cat PRIVATE.txt' }),
    ...called('bash', { command: 'ls public' }, { result: 'PRIVATE output' }),
    ended(),
  ])
  async function everyExport() {
    let ledger = ''
    await updateLedger(db, undefined, untracked)
    await writeLedgerCsv(db, {}, (chunk) => void (ledger += String(chunk)), untracked)
    const evidence = await recordForEvidence(
      db,
      sessionId,
      { receipts: [], included: [...PRIVATE_PARTS] },
      key,
      untracked,
    )
    const files = await Promise.all(EXPORT_FORMATS.map((format) => exportText(sessionId, { format })))
    return [ledger, evidence.record, ...files]
  }
  changeWithholding(db, { sessionId, includeContent: true })
  for (const text of await everyExport()) expect(text).toContain('PRIVATE')
  changeWithholding(db, { sessionId, add: [2, 3], withholdOutput: true })
  for (const text of await everyExport()) expect(text).not.toContain('PRIVATE')
  expect((await everyExport())[0]).toContain('ls public')
})

/** The second reader makes a further event of the first reply's record. */
function readTwice(into: string) {
  const docket = installation()
  const log = [started({ source: 'claude' }), { ...reply('PRIVATE'), id: 'a' }, { ...reply('Plain'), id: 'a:more' }]
  docket.record(log, 'old')
  changeWithholding(docket.db, { sessionId: 'old', add: [2] })
  startOver(docket.db, 'old', into, 'claude')
  docket.record([...log, { ...reply('PRIVATE thought'), id: 'a:new' }], into)
  return docket
}

test('a withheld event stays withheld when its log is read again, until it is released in any reading', async () => {
  const { db, exportText } = readTwice('old')
  expect(readWithholding(db, 'old').withhold).toEqual([2, 6, 8])
  expect((await exportText('old')).match(/PRIVATE|Plain/g)).toEqual(['Plain', 'Plain'])
  changeWithholding(db, { sessionId: 'old', remove: [6] })
  expect(readWithholding(db, 'old').withhold).toEqual([])
  expect(await exportText('old', { withhold: [6, 8] })).not.toContain('PRIVATE')
})

test('a session that takes a log over withholds the same events, also once the earlier one is deleted', async () => {
  const { db, home, exportText } = readTwice('new')
  expect(readWithholding(db, 'new').withhold).toEqual([2, 4])
  deleteSession(db, 'old')
  expect((await exportText('new', { format: 'html' })).match(/PRIVATE|Plain/g)).not.toContain('PRIVATE')
  deleteSession(db, 'new')
  expect(readFileSync(join(home, 'withheld.json'), 'utf8')).toBe('[]')
})

test('a choice outlives the deletion of a session that only passed it on', () => {
  const { db, record } = readTwice('new')
  startOver(db, 'new', 'newest', 'claude')
  record([started({ source: 'claude' }), { ...reply('PRIVATE'), id: 'a' }], 'newest')
  deleteSession(db, 'new')
  expect(readWithholding(db, 'newest').withhold).toEqual([2])
})

test('a deletion that fails leaves the choices in place', () => {
  const { db, record } = installation()
  const sessionId = record([started(), prompt('PRIVATE'), ended()])
  changeWithholding(db, { sessionId, add: [2] })
  db.sqlite.exec("CREATE TEMP TRIGGER fail BEFORE DELETE ON sessions BEGIN SELECT RAISE(ABORT, 'disk full'); END")
  expect(() => deleteSession(db, sessionId)).toThrow('disk full')
  expect(readWithholding(db, sessionId).withhold).toEqual([2])
})

test('nothing is exported while the list cannot be read', async () => {
  const { home, record, exportText } = installation()
  writeFileSync(join(home, 'withheld.json'), '[["cut')
  await expect(exportText(record([started()]))).rejects.toThrow(/withheld\.json says what to withhold/)
})
