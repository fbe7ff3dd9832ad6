import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { describeCall } from '../../src/main/agents/registry.ts'
import { readLedgerBatch } from '../../src/main/ledger/due.ts'
import { updateLedger } from '../../src/main/ledger/update.ts'
import { appendEvents } from '../../src/main/store/append.ts'
import { readCall } from '../../src/main/store/derived.ts'
import { sessionKey } from '../../src/main/store/keys.ts'
import { openDatabase } from '../../src/main/store/open.ts'
import { ensureSession } from '../../src/main/store/sessions.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { MemoryProjection } from '../../src/shared/projection/memory.ts'
import { project } from '../../src/shared/projection/project.ts'
import { scratch } from '../support/scratch.ts'

test('a call with any text and figures reads back as it was projected, and the ledger sees it as unchanged', async () => {
  const db = openDatabase(scratch())
  onTestFinished(() => db.close())
  ensureSession(db, 's')
  const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('}', '"', '\0\u001f', '[1]', '12', 'null'))
  const figure = fc.oneof(fc.nat(), fc.double({ min: 0, noNaN: true, noDefaultInfinity: true }))
  const samples = fc.sample(fc.tuple(fc.constantFrom('bash', 'view', 'other'), text, text, figure), 200)
  const events = [
    newEvent('session.started', { sessionId: 's', source: 'live' }),
    ...samples.flatMap(([toolName, target, rule, waitedMs], index) => [
      newEvent('tool.called', { callId: `c${index}`, toolName, arguments: { command: target, path: target } }),
      newEvent('permission.granted', { callId: `c${index}`, by: 'rule', rule, mode: rule, scope: 'once', waitedMs }),
    ]),
  ]
  for (let start = 0; start < events.length; start += 7) appendEvents(db, 's', events.slice(start, start + 7))

  const memory = new MemoryProjection('s', describeCall)
  for (const [index, event] of events.entries()) project(memory, index + 1, event)
  for (const index of samples.keys())
    expect(readCall(db, sessionKey(db, 's'), `c${index}`)).toEqual(memory.calls.get(`c${index}`))

  await updateLedger(db, 's', () => undefined)
  appendEvents(db, 's', [newEvent('session.renamed', { title: 'Another' })])
  expect(readLedgerBatch(db, 's').calls).toEqual([])
})
