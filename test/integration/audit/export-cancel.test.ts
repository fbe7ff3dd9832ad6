import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { withProgress } from '../../../src/main/cli/running.ts'
import { exportSession } from '../../../src/main/export/export.ts'
import { ticker } from '../../../src/main/platform/progress.ts'
import { startDocket } from '../../support/cli.ts'
import { ended, installation, reply, started } from '../../support/record.ts'
import { scratch } from '../../support/scratch.ts'

function longSession() {
  const made = installation()
  const replies = Array.from({ length: 1500 }, () => reply('Some words. '.repeat(200)))
  return { ...made, id: made.record([started(), ...replies, ended()]) }
}

test('Ctrl+C cancels an audit file that the command’s own thread writes, and leaves no draft', async () => {
  const { db, id, key, out } = longSession()
  const exported = withProgress('Exporting', (...watch) => {
    const interrupt = process.listeners('SIGINT').at(-1)!
    setImmediate(() => interrupt('SIGINT'))
    return exportSession(db, id, { format: 'audit' }, join(out, 'file'), key, ticker(...watch))
  })
  await expect(exported).rejects.toMatchObject({ code: 'cancelled', message: 'Cancelled.' })
  expect(readdirSync(out)).toEqual([])
})

test.skipIf(process.platform === 'win32')('Ctrl+C leaves no draft while a slow reader takes the export', async () => {
  const [{ id, env }, temporary] = [longSession(), scratch()]
  const { child, finished } = startDocket(['export', id], { env: { ...env, TMPDIR: temporary } })
  onTestFinished(() => void child.kill())
  await once(child.stdout, 'data')
  child.kill('SIGINT')
  await finished
  expect(readdirSync(temporary).filter((name) => name.startsWith('docket-'))).toEqual([])
})
