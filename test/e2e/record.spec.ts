import { execFileSync } from 'node:child_process'
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { findElectron } from '../../bin/electron.js'
import { docket } from '../support/cli.ts'
import { confirm, environmentFor, expect, pressButton, test } from '../support/window.ts'

const capture = (name: string) => readFileSync(`test/fixtures/captures/${name}.events.jsonl`, 'utf8')

async function importText(home: string, path: string, text: string) {
  writeFileSync(path, text)
  return (await docket(['import', path, '--json'], { env: environmentFor(home) })).json[0].id
}

test('an older copy of the database is reported, can be read, and is accepted on the record', async ({
  home,
  open,
  folder,
}) => {
  const [log, copy] = [join(folder(), 'events.jsonl'), join(folder(), 'copy.db')]
  const lines = capture('files').split(/(?<=\n)/)
  const id = await importText(home, log, lines.slice(0, -5).join(''))
  await docket(['backup', copy], { env: environmentFor(home) })
  await importText(home, log, lines.join(''))
  const later = await importText(home, join(folder(), 'events.jsonl'), capture('abort'))
  copyFileSync(copy, join(home, 'docket.db'))

  const { page } = await open([`--session=${id}`])
  await page.getByRole('tab', { name: 'Audit' }).click()
  const tab = page.getByRole('tabpanel')
  await expect(tab.getByRole('alert')).toContainText('The record ends before its last signature')
  await expect(tab.getByRole('region', { name: 'Files changed' })).toBeVisible()
  await page.getByRole('button', { name: 'Details', exact: true }).click()
  await expect(page.getByText(later)).toBeVisible()

  await tab.getByRole('button', { name: 'Accept…' }).click()
  await pressButton('^Confirm', 0)
  await tab.getByRole('button', { name: 'Accept…' }).click()
  await confirm()
  await expect(tab).toContainText(/Record intact.*Accepted by a person/)
  await page.getByRole('button', { name: 'Accept the loss…' }).click()
  await confirm()
  await expect(page.getByText('1 signed session is missing')).toHaveCount(0)
  await page.getByRole('button', { name: 'Settings' }).click()
  await expect(page.getByText(/Loss accepted .* by /)).toBeVisible()
})

test('views that were changed in the database are rebuilt from the events', async ({ home, open, folder }) => {
  const call = { toolCallId: 'junk', toolName: 'bash', arguments: { command: 'rm -rf junk' } }
  const line = JSON.stringify({ type: 'tool.execution_start', id: 'junk', timestamp: new Date(), data: call })
  const id = await importText(home, join(folder(), 'events.jsonl'), `${capture('files')}${line}\n`)
  await docket(['ledger'], { env: environmentFor(home) })
  const sql = `UPDATE calls SET target = replace(target, 'rm -rf', 'ls -la'); UPDATE ledger SET marks = 0; DELETE FROM ledger_totals;
    UPDATE ledger_tallies SET name = replace(name, 'rm -rf', 'ls -la')`
  const edit = "new (require('better-sqlite3'))(process.argv[1]).exec(process.argv[2])"
  execFileSync(findElectron(), ['-e', edit, join(home, 'docket.db'), sql], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  })
  const { page } = await open([`--session=${id}`])
  await page.getByRole('tab', { name: 'Audit' }).click()
  const tab = page.getByRole('tabpanel')
  await expect(tab).toContainText(/Record intact.*rebuilt from them/)
  await expect(tab.getByRole('button', { name: /Destructive.*rm -rf junk/ })).toBeVisible()
  await expect(page.getByText('ls -la junk')).toHaveCount(0)
  await page.getByRole('tab', { name: 'Transcript' }).click()
  await expect(page.getByText('rm -rf junk').first()).toBeVisible()
})
