import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { appendEvents } from '../../src/main/store/append.ts'
import { readEdits } from '../../src/main/store/edits.ts'
import { readCallsOfTools } from '../../src/main/store/lookups.ts'
import { openDatabase } from '../../src/main/store/open.ts'
import { ensureSession, readSession } from '../../src/main/store/sessions.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { scratch } from '../support/scratch.ts'

const PATHS = ['/p/a', '/p/..b', '/p/q/a', '/p/q/c', '/elsewhere']
const sum = (items, field) => items.reduce((total, item) => total + item[field], 0)

const anyEdits = fc.array(fc.tuple(fc.nat(9), fc.nat(99)), { maxLength: 60, size: 'max' }).map((moves) =>
  moves.reduce(
    (events, [move, n]) => {
      const calls = events.filter(({ type }) => type === 'tool.called').length
      const callId = `c${calls - 1 - (n % 3)}`
      const diff = '+new\n'.repeat(n % 4) + '-old\n'.repeat(n % 2)
      const event =
        move < 3
          ? newEvent('tool.called', { callId: `c${calls}`, toolName: 'edit', arguments: { path: PATHS[n % 5] } })
          : move < 8
            ? newEvent('tool.result', { callId, result: '', outcome: move < 7 ? 'succeeded' : 'failed', diff })
            : move < 9
              ? newEvent('changes.measured', { callIds: [callId], count: 0, files: [] })
              : newEvent('session.context_changed', { folder: n % 2 ? '/p' : '/p/q' })
      return [...events, event]
    },
    [newEvent('session.started', { sessionId: 's', source: 'live', folder: '/p' })] as any[],
  ),
)

test('the edited files and their totals are what the calls add up to, however the events were batched', () => {
  const db = openDatabase(scratch())
  onTestFinished(() => db.close())
  db.sqlite.pragma('synchronous = OFF')
  let sessions = 0
  fc.assert(
    fc.property(anyEdits, fc.integer({ min: 1, max: 20 }), (events, batch) => {
      const id = `s${sessions++}`
      ensureSession(db, id)
      for (let at = 0; at < events.length; at += batch) appendEvents(db, id, events.slice(at, at + batch))
      const { folder } = readSession(db, id)
      const calls = readCallsOfTools(db, id, ['edit'], -1).filter(
        (call) => call.outcome === 'succeeded' && !call.changed,
      )
      const files = [...Map.groupBy(calls, ({ paths }) => paths[0].replace(`${folder}/`, ''))]
        .map(([path, own]) => ({
          path,
          firstTool: 'edit',
          linesAdded: sum(own, 'linesAdded'),
          linesRemoved: sum(own, 'linesRemoved'),
          callIds: own.slice(-2).map(({ callId }) => callId),
        }))
        .sort((a, b) => (a.path < b.path ? -1 : 1))
      const others = files.filter(({ path }) => path !== 'a')
      expect(readEdits(db, id, ['a'], { files: 3, calls: 2 })).toEqual({
        files: others.slice(0, 3),
        apart: files.filter(({ path }) => path === 'a'),
        count: others.length,
        linesAdded: sum(others, 'linesAdded'),
        linesRemoved: sum(others, 'linesRemoved'),
      })
    }),
    { numRuns: 60 },
  )
})
