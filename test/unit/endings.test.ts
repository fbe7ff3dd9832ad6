import { expect, test } from 'vitest'
import { Endings } from '../../src/main/agents/copilot/endings.ts'
import { LateAnswers } from '../../src/main/agents/copilot/late-answers.ts'
import { newEvent } from '../../src/shared/events/index.ts'

const usage = [{ type: 'assistant.usage', data: { finishReason: 'stop' } }, [newEvent('usage.recorded', {})]]
const answer = (refusal?: string) => [{ type: 'model.message', data: { message: { role: 'assistant', refusal } } }, []]

test.each([
  ['after its usage', [usage, answer('No.')], 'refused'],
  ['before its usage', [answer('No.'), usage], 'refused'],
  ['before a later answer', [usage, answer('No.'), usage, answer()], undefined],
])('a refusal that is told %s', (_, heard, kind) => {
  const endings = new Endings()
  for (const [raw, events] of heard) endings.judge(raw, events)
  const [first] = endings.judge({ type: 'session.idle', data: {} }, [newEvent('session.idle', {})])
  expect(first.data.error?.kind).toBe(kind)
})

function passedOf(types: string) {
  const passed = []
  const late = new LateAnswers(({ type }) => passed.push(type))
  for (const type of types.split(' ')) late.take({ type, data: {} })
  return () => passed.join(' ')
}

test('an agent’s end waits for the word on its last answer, but not after a stop and not for ever', async () => {
  expect(passedOf('model.call_start session.idle hook.start model.message model.turn_ended')()).toBe(
    'model.call_start model.message session.idle hook.start model.turn_ended',
  )
  expect(passedOf('model.call_start abort session.idle')()).toMatch(/session.idle$/)
  const passed = passedOf('model.call_start session.idle')
  expect(passed()).toBe('model.call_start')
  await expect.poll(passed).toBe('model.call_start session.idle')
})
