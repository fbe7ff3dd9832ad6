import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { chainStart, digestOf, extendChain } from '../../../src/main/chain/chain.ts'
import { exportSession } from '../../../src/main/export/export.ts'
import { verifyFile } from '../../../src/main/chain/verify/file.ts'
import { verifyStored } from '../../../src/main/seals/verify-stored.ts'
import { appendEvents } from '../../../src/main/store/append.ts'
import { appendSeal } from '../../../src/main/store/seals.ts'
import { eventKey, sessionKey } from '../../../src/main/store/keys.ts'
import { newEvent } from '../../../src/shared/events/index.ts'
import { called, ended, installation, newKey, prompt, reply, started } from '../../support/record.ts'

const digestOfRow = ({ salt, body }) => Buffer.from(digestOf(salt.toString('hex'), body), 'hex')

function stored() {
  const docket = installation()
  const { db } = docket
  const id = docket.record([
    started(),
    prompt('one'),
    ...called('bash', { command: 'ls' }, { result: 'listing' }),
    ended(),
    prompt('two'),
    reply('done'),
    ended(),
  ])
  const session = sessionKey(db, id)
  const rows = db.all<any>('SELECT * FROM events ORDER BY key')

  /** Puts these rows in the session's place, as someone with the database in hand could, and verifies. */
  function tampered(changed: any[], { rechain = false, expectations = {} } = {}) {
    db.run('DELETE FROM events')
    let chain = chainStart(id)
    for (const [index, row] of changed.entries()) {
      chain = rechain ? extendChain(chain, (row.digest ?? digestOfRow(row)).toString('hex')) : row.chain.toString('hex')
      db.run(
        'INSERT INTO events VALUES (?, ?, NULL, ?, unhex(?), ?, ?, ?)',
        eventKey(session, index + 1),
        session,
        row.type,
        chain,
        row.salt,
        row.digest,
        row.body,
      )
    }
    if (rechain) db.run("UPDATE summaries SET summary = json_set(summary, '$.events', ?)", BigInt(changed.length))
    return verifyStored(db, id, expectations)
  }
  return { ...docket, id, rows, tampered, receipt: verifyStored(db, id).receipt! }
}

const edit = (row) => ({ ...row, body: row.body.replace('"timestamp":"2', '"timestamp":"1') })

test('an untouched record verifies against this installation’s key', () => {
  const { rows, tampered } = stored()
  expect(tampered(rows)).toMatchObject({ ok: true, events: 11, signerChecked: true, unsealed: 0, source: 'live' })
})

test('a change in the database is caught at every position', () => {
  const { rows, tampered } = stored()
  for (const [index, row] of rows.entries()) {
    expect(tampered(rows.with(index, edit(row))).problem).toMatchObject({ seq: index + 1, code: 'edited' })
    expect(tampered(rows.with(index, { ...row, type: 'engine.event' })).problem?.seq).toBe(index + 1)
    const blanked = { ...row, salt: null, body: null, digest: digestOfRow(row) }
    expect(tampered(rows.with(index, blanked)).problem).toMatchObject({ seq: index + 1, code: 'wrongly-withheld' })
    for (const changed of [
      rows.toSpliced(index, 1),
      rows.toSpliced(index, 0, row),
      rows.slice(0, index),
      [...rows, row],
    ])
      expect(tampered(changed).ok).toBe(false)
    if (index > 0) expect(tampered(rows.toSpliced(index - 1, 2, row, rows[index - 1])).ok).toBe(false)
  }
})

test('with the chain worked out anew, it is caught by the sealed head, and by a receipt', () => {
  const { rows, tampered, receipt } = stored()
  for (const [index, row] of rows.entries()) {
    const changes = [
      rows.with(index, edit(row)),
      rows.toSpliced(index, 1),
      rows.toSpliced(index, 0, rows[1]),
      rows.with(index, rows.at(index - 1)),
    ]
    for (const changed of [...changes, rows.slice(0, index)])
      for (const expectations of [{}, { receipt }])
        expect(tampered(changed, { rechain: true, expectations }).ok).toBe(false)
  }
  const unsealed = rows.filter(({ type }) => type !== 'record.sealed')
  expect(tampered(unsealed, { rechain: true })).toMatchObject({ ok: false, problem: { code: 'behind-seal' } })
})

test('a seal by another key, or an unsigned note of erasure, vouches for nothing', () => {
  const { db, id, key, rows, tampered } = stored()
  tampered(rows.with(1, { ...rows[1], salt: null, body: null, digest: digestOfRow(rows[1]) }))
  appendEvents(db, id, [newEvent('record.erased', { seqs: [2] })])
  appendSeal(db, id, key, {})
  expect(verifyStored(db, id).problem?.code).toBe('wrongly-withheld')
  appendEvents(db, id, [prompt('more')])
  appendSeal(db, id, newKey(), { erased: [2] })
  expect(verifyStored(db, id).problem?.code).toBe('foreign-seal')
})

test.each(['audit', 'html', 'md', 'csv', 'otlp'] as const)('an edited record is not exported as %s', async (format) => {
  const { id, rows, tampered, exportFile, out } = stored()
  tampered(rows.with(1, edit(rows[1])), { rechain: true })
  await expect(exportFile(id, { format })).rejects.toThrow(/does not verify/)
  expect(readdirSync(out)).toEqual([])
})

test('a cancelled export leaves the earlier file as it was', async () => {
  const { db, key, out, record } = installation()
  const id = record([started(), ...Array.from({ length: 600 }, () => reply('x'.repeat(5000)))])
  const path = join(out, 'report')
  writeFileSync(path, 'earlier')
  const cancelLate = (fraction: number) => expect(fraction, 'cancelled').toBeLessThan(0.8)
  for (const format of ['audit', 'html'] as const)
    await expect(exportSession(db, id, { format }, path, key, cancelLate)).rejects.toThrow(/cancelled/)
  expect([readdirSync(out), readFileSync(path, 'utf8')]).toEqual([['report'], 'earlier'])
})

test('withheld content is in no format, and the file still verifies against the same receipt', async () => {
  const { id, exportFile, exportText, receipt } = stored()
  const options = { withhold: [9], withholdOutput: true, includeContent: true }
  expect(verifyFile(await exportFile(id, options), { receipt })).toMatchObject({ ok: true, withheld: [5, 9] })
  expect(await exportText(id, { format: 'html' })).toMatch(/listing.*>done</s)
  for (const format of ['audit', 'html', 'md', 'csv', 'otlp'] as const)
    expect(await exportText(id, { format, ...options })).not.toMatch(/listing|done/)
  expect(await exportText(id, { format: 'md', ...options })).toMatch(/Withheld: 2 events \(5, 9\).*Succeeded/s)
  await expect(exportFile(id, { withhold: [12] })).rejects.toThrow(/no event 12/)
})

test('a file and a report say that it was the demo, and sealed after a crash', async () => {
  const { db, key, record, exportFile, exportText } = installation()
  const id = record([started({ source: 'demo' }), prompt('one')])
  appendSeal(db, id, key, { afterCrash: true })
  expect(appendSeal(db, id, key, {})).toBeUndefined()
  expect(verifyFile(await exportFile(id))).toMatchObject({ ok: true, source: 'demo', sealedAfterCrash: [3] })
  expect(await exportText(id, { format: 'html' })).toMatch(/Demo session.*Signed after a crash/)
  expect(verifyFile(await exportFile(id, { withhold: [1] })).source).toBeNull()
})

test('bytes moved between a salt and its event do not verify, though the hash is the same', () => {
  const { rows, tampered } = stored()
  const salt = Buffer.concat([rows[1].salt, Buffer.from(rows[1].body[0])])
  expect(tampered(rows.with(1, { ...rows[1], salt, body: rows[1].body.slice(1) })).problem).toMatchObject({
    line: 3,
    code: 'malformed',
  })
})
