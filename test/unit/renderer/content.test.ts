import { createTwoFilesPatch } from 'diff'
import fc from 'fast-check'
import { afterEach, expect, test } from 'vitest'
import { ansiSpans } from '../../../src/renderer/components/content/ansi.ts'
import { readDiff, shownLines } from '../../../src/renderer/components/content/diff.ts'
import { listRows } from '../../../src/renderer/data/session-groups.ts'
import { formatBytes, formatDuration } from '../../../src/renderer/ui/format.ts'
import { setLanguage } from '../../../src/shared/i18n.ts'

afterEach(() => setLanguage('en'))

test('every line of a diff has the number that it has in its file', () => {
  const file = fc.array(fc.constantFrom('a', 'b', 'c', '', '-- x', '++ y', '@@ -1 +1 @@'), {
    maxLength: 40,
    size: 'max',
  })
  const text = (lines) => lines.map((line) => `${line}\n`).join('')
  fc.assert(
    fc.property(file, file, (before, after) => {
      const lines = readDiff(createTwoFilesPatch('f', 'f', text(before), text(after)))
      const count = (kind) => lines.filter((line) => line.kind === kind).length
      expect(count('added') - count('removed')).toBe(after.length - before.length)
      for (const line of lines.filter(({ kind }) => kind !== 'header' && kind !== 'hunk'))
        expect(line.text).toBe((line.kind === 'removed' ? before : after)[line.number - 1])
    }),
    { seed: 3 },
  )
})

test('terminal output keeps its colours and the last drawing of a progress bar', () => {
  expect(ansiSpans('10%\r100%\r\n\x1b[1;32m<ok>\x1b[0m')).toEqual([
    { text: '100%\n', className: '' },
    { text: '<ok>', className: 'text-good font-bold' },
  ])
})

test('a diff spells out what could disguise a line, but not its line endings', () => {
  const lines = shownLines('--- a/f\n+++ b/f\n@@ -1 +1 @@\n-old\r\n+if (admin\u202e) {\r\n')
  expect(lines.map(({ text }) => text)).toEqual(['old', 'if (admin⟨U+202E⟩) {'])
})

test('a size takes the unit that keeps it short', () => {
  expect([999, 1500, 999_960, 2_500_000_000].map(formatBytes)).toEqual(['999 B', '1.5 kB', '1.0 MB', '2.5 GB'])
})

test('durations read naturally in both languages', () => {
  const all = () => [null, 8, 999.6, 6240, 59_700, 3_725_000].map(formatDuration)
  expect(all()).toEqual(['–', '8 ms', '1 s', '6.2 s', '1 min 0 s', '1 h 2 min'])
  setLanguage('zh')
  expect(all()).toEqual(['–', '8 毫秒', '1 秒', '6.2 秒', '1 分 0 秒', '1 小时 2 分'])
})

test('a session is listed once, under the most pressing group', () => {
  const at = (day, hour) => new Date(2026, 2, day, hour).getTime()
  const session = (id, status, updatedAt) => ({ id, status, updatedAt, startedAt: updatedAt })
  const active = [session('asks', 'waiting', at(1, 9)), session('works', 'running', at(10, 8))]
  const recent = [
    active[1],
    session('a', 'completed', at(10, 0)),
    session('b', 'failed', at(9, 0)),
    session('c', 'imported', at(8, 23)),
  ]
  expect(
    listRows({ busy: active, recent, projects: [] }, at(10, 9))
      .map((row) => row.group ?? row.session.id)
      .join(' '),
  ).toBe('waiting asks running works today a yesterday b earlier c')
})
