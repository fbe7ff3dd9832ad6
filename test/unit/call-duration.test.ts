import { expect, test } from 'vitest'
import { durationOf } from '../../src/shared/projection/calls.ts'

const call = { outcome: 'succeeded', calledAt: 1000, requestedAt: null, decidedAt: null, endedAt: 26_000 }

test.each([
  ['with no decision', {}, 25_000],
  ['after a wait for a person', { by: 'user', requestedAt: 1000, decidedAt: 21_000 }, 5000],
  ['allowed by the agent, as its result shows', { by: 'agent', decidedAt: 26_000 }, 25_000],
  ['allowed by a person, as its result shows', { by: 'user', requestedAt: 1000, decidedAt: 26_000 }, null],
  ['allowed by a person, as its last hook shows', { by: 'user', decidedAt: 25_990, seenAtEnd: true }, null],
  ['that a rule allowed and that ended at once', { by: 'rule', decidedAt: 26_000 }, 0],
  ['from a log without times', { endedAt: 1000 }, null],
  ['denied', { by: 'user', decidedAt: 2000, outcome: 'denied' }, null],
])('the duration of a call %s', (_, facts, duration) => {
  expect(durationOf({ ...call, ...facts })).toBe(duration)
})
