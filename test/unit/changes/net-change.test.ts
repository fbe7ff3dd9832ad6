import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { netChange } from '../../../src/main/changes/net-change.ts'
import { Snapshots } from '../../../src/main/git/snapshots.ts'
import { scratch } from '../../support/scratch.ts'

test('a history is compared once, and again when it grows or its copies have gone', () => {
  const snapshots = new Snapshots(scratch(), '/shop')
  const version = (text: string) => ({ mode: 0o100644, id: snapshots.keep(Buffer.from(text)) })
  const step = (seq: number, before: string, after: string) => ({
    kind: 'step',
    seq,
    path: 'list',
    certain: true,
    callIds: [],
    linesAdded: 1,
    linesRemoved: 0,
    folders: {},
    before: version(before),
    after: version(after),
  })
  // A person added the pears in between.
  const history = [step(1, 'figs\n', 'figs\nplums\n'), step(2, 'pears\nfigs\nplums\n', 'pears\nfigs\nplums\nlimes\n')]
  const first = netChange(history, snapshots)
  expect(first).toMatchObject({ linesAdded: 2, linesRemoved: 0 })
  const read = vi.spyOn(snapshots, 'read')
  expect(netChange(history, snapshots)).toEqual(first)
  expect(read).not.toHaveBeenCalled()

  const [made] = first.version.split(':')
  rmSync(join(snapshots.path, 'objects', made.slice(0, 2), made.slice(2)))
  expect(netChange(history, snapshots)).toEqual(first)
  expect(snapshots.read(made).toString()).toBe('pears\nfigs\n')

  history.push(step(3, 'pears\nfigs\nplums\nlimes\n', 'pears\nplums\nlimes\n'))
  expect(netChange(history, snapshots)).toMatchObject({ linesAdded: 2, linesRemoved: 1 })
})
