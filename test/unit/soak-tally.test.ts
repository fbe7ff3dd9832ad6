import { expect, test } from 'vitest'
import { Tally } from '../soak/tally.ts'
import { called, installation, prompt, started } from '../support/record.ts'
import { scratch } from '../support/scratch.ts'

test('the soak notices a lost record, and a file that no allowed call made', () => {
  const { db, record } = installation()
  const events = [
    started(),
    ...called('bash', { command: 'touch allowed' }),
    ...called('bash', { command: 'touch denied' }, { denied: true }),
  ]
  record(events, 's')
  const tally = new Tally()
  tally.checkShown(db, 's', [...events, prompt('Never stored')])
  tally.checkEffects(db, 's', scratch({ allowed: '', denied: '', unasked: '' }))
  expect(tally).toMatchObject({ recordsShown: 8, recordsLost: 1, effects: 3, effectsWithoutDecision: 2, passed: false })
})
