import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { writeWhole } from '../../src/main/export/output.ts'
import { scratch } from '../support/scratch.ts'

test.each([true, false])('a long file has its chunks in order, with turns of the event loop: %s', async (hasTurns) => {
  const sizes = fc.sample(fc.constantFrom(0, 7, 100_000, 340_000, 1_200_000), 100)
  const chunks = sizes.map((size, index) => (index % 3 ? Buffer.alloc(size, index) : `${index}汉`.repeat(size / 3)))
  const file = join(scratch(), 'out')
  await writeWhole(file, async (write) => {
    for (const chunk of chunks) {
      write(chunk)
      if (hasTurns) await nextTurn()
    }
  })
  expect(readFileSync(file).equals(Buffer.concat(chunks.map((chunk) => Buffer.from(chunk))))).toBe(true)
})
