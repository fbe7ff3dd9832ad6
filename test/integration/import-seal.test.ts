import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { docket } from '../support/cli.ts'
import { scratch } from '../support/scratch.ts'
import { storedEvents } from '../support/stored.ts'

test('an import ends with a seal, and so does what a later one adds', async () => {
  const [log, env] = [join(scratch(), 'events.jsonl'), { DOCKET_HOME: scratch() }]
  const lines = readFileSync('test/fixtures/captures/files.events.jsonl', 'utf8').split(/(?<=\n)/)
  const seals = []
  for (const length of [10, 10, lines.length]) {
    writeFileSync(log, lines.slice(0, length).join(''))
    const [{ id }] = (await docket(['import', log, '--json'], { env })).json
    const types = storedEvents(id, env.DOCKET_HOME).map(({ type }) => type)
    seals.push([types.filter((type) => type === 'record.sealed').length, types.at(-1)])
    expect((await docket(['verify', id], { env })).status).toBe(0)
  }
  expect(seals).toEqual([1, 1, 2].map((count) => [count, 'record.sealed']))
})
