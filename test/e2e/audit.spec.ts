import { execFileSync } from 'node:child_process'
import { generateKeyPairSync } from 'node:crypto'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import axe from 'axe-core'
import { findElectron } from '../../bin/electron.js'
import { encodePublicKey } from '../../src/main/chain/signature.ts'
import { verifyFile } from '../../src/main/chain/verify/file.ts'
import { newEvent } from '../../src/shared/events/index.ts'
import { forge } from '../support/forge.ts'
import { listed } from '../support/navigation.ts'
import { bash, call, steps } from '../support/script.ts'
import {
  allowOnce,
  confirm,
  deny,
  expect,
  nativeDialog,
  pressButton,
  saveAs,
  seed,
  startTask,
  test,
} from '../support/window.ts'

const SAMPLE = resolve('test/fixtures/audit/sample.docket.jsonl')

async function choose(page, item: string) {
  await page.getByRole('button', { name: 'Reports and record' }).click()
  await page.getByRole('menuitem', { name: item }).click()
}

async function saveTo(path: string) {
  await saveAs('^Export', path)
  await expect.poll(() => existsSync(path)).toBe(true)
}

async function drop(page, path: string) {
  const devtools = await page.context().newCDPSession(page)
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 500,
      y: 200,
      data: { items: [], files: [path], dragOperationsMask: 1 },
    })
}

test('review a real run, export it with an event withheld, erase a secret, and delete it', async ({
  open,
  model,
  folder,
}) => {
  const [project, out] = [folder(), folder()]
  writeFileSync(join(project, '.env'), 'A=1\n')
  const window = await open()
  const { app, page } = window
  const script = steps([
    { calls: [call('view', { path: join(project, '.env') })] },
    { calls: [call('create', { path: join(project, 'notes.txt'), file_text: 'one\ntwo\n' })] },
    { calls: [bash('echo zebraword')] },
  ])
  await startTask(window, await model(script), project, 'Write the notes')
  await page.getByRole('tab', { name: 'Audit' }).click()
  await deny()
  await allowOnce()
  const tab = page.getByRole('tabpanel')
  await expect(tab).toContainText(/Record intact.*every call has a decision.*Signed/)
  await expect(tab.getByRole('region', { name: 'Files changed' })).toContainText(/notes\.txt.*\+2.*Allowed by you/)

  await page.getByRole('button', { name: 'Copy receipt' }).click()
  await expect(page.getByText('Receipt copied')).toBeVisible()
  const receipt = await app.evaluate(({ clipboard }) => clipboard.readText())

  await tab.getByRole('button', { name: /Secret file.*\.env.*Denied by you/ }).click()
  await expect(page.locator('[aria-current=true][data-seq]')).toContainText('.env')

  await choose(page, 'Withhold…')
  await page.getByRole('dialog').getByLabel('Events').fill('2')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(page.getByRole('button', { name: 'Withholding' })).toBeVisible()
  // Version 0.1.0 kept such choices in the page's storage. It may also hold those and drafts of deleted sessions.
  await page.getByRole('main').getByRole('textbox').fill('Unsent')
  const storedKeys = () => page.evaluate(() => Object.keys(localStorage).sort())
  const [draftKey] = await storedKeys()
  await page.evaluate((id) => {
    const choice = { withhold: [3], withholdOutput: false, includeContent: false }
    localStorage.setItem('withheld', JSON.stringify({ state: { 'session:gone': choice, [`session:${id}`]: choice } }))
    for (const name of ['gone', 'review:gone', 'continue-gone', 'new-task']) localStorage.setItem(`draft:${name}`, 'x')
  }, draftKey.slice('draft:'.length))
  await page.reload()
  await expect.poll(storedKeys).toEqual([draftKey, 'draft:new-task'])
  await page.getByRole('button', { name: 'Export' }).click()
  const file = join(out, 'run.docket.jsonl')
  await saveTo(file)
  expect(verifyFile(file, { receipt })).toMatchObject({ ok: true, withheld: [2, 3] })

  const forTeam = folder()
  await app.evaluate(({ dialog }, chosen) => {
    dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] })
  }, forTeam)
  await page.getByRole('button', { name: 'Team', exact: true }).click()
  await page.getByRole('button', { name: 'Export 1 session…' }).click()
  await expect(page.getByText('Wrote 1 session')).toBeVisible()
  expect(verifyFile(join(forTeam, readdirSync(forTeam)[0]), {})).toMatchObject({ ok: true, withheld: [2, 3] })
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /Write the notes/ })
    .click()

  await choose(page, 'Erase a secret…')
  await page.getByLabel('The text to erase').fill('zebraword')
  await expect(page.getByText(/Found in \d events/)).toBeVisible()
  await page.getByRole('dialog').getByRole('button', { name: 'Erase…' }).click()
  await confirm()
  await expect(page.getByText(/^Erased the secret from \d events/)).toBeVisible()
  await page.getByRole('tab', { name: 'Audit' }).click()
  await expect(tab).toContainText(/Record intact.*Erased, with a note on record/)
  await expect(tab.getByRole('region', { name: 'Files changed' })).toBeVisible()
  await expect(page.getByText('zebraword')).toHaveCount(0)

  await choose(page, 'Delete session…')
  await pressButton('^Confirm', 0)
  await expect(tab).toContainText('Record intact')
  await choose(page, 'Delete session…')
  await confirm()
  await expect(page.getByRole('button', { name: /Write the notes/ })).toHaveCount(0)
  await expect.poll(storedKeys).toEqual(['draft:new-task'])
  await page.getByRole('button', { name: 'Settings' }).click()
  await expect(page.getByText(/^Deleted .* by /)).toBeVisible()
  await expect(page.getByText(verifyFile(file).fingerprint!)).toBeVisible()
})

test('a dropped audit file opens read-only, and an edited one is refused with its line', async ({ open, folder }) => {
  const { page } = await open()
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeVisible()
  const edited = join(folder(), 'edited.docket.jsonl')
  writeFileSync(edited, readFileSync(SAMPLE, 'utf8').replace('npm test', 'npm tent'))
  await drop(page, edited)
  await expect(page.getByRole('dialog')).toContainText('Line 4 Event 3 does not match its hash')
  await page.keyboard.press('Escape')

  await drop(page, SAMPLE)
  // The sample has no seal before its last line, so nothing vouched for its events until the export.
  await expect(page.getByRole('tabpanel')).toContainText(/partly late.*Withheld: 1 event \(6\).*Signer not checked/)
  await expect(page.getByText('Audit file · read-only')).toBeVisible()
  await page.getByRole('button', { name: 'Check against…' }).click()
  for (const [key, result] of [
    ['0'.repeat(64), 'another key'],
    [verifyFile(SAMPLE).fingerprint!, 'Signer checked'],
  ]) {
    await page.getByLabel('Key fingerprint').fill(key)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('dialog')).toContainText(result)
  }
  await page.keyboard.press('Escape')
  await page.getByRole('tab', { name: 'Transcript' }).click()
  await expect(page.getByText('All 9 tests pass.')).toBeVisible()
  await expect(page.getByRole('main').getByRole('textbox')).toHaveCount(0)

  const committed = newEvent('changes.committed', { commit: 'a'.repeat(40), paths: ['a.txt'], receipt: '' })
  const lines = [
    newEvent('session.started', { sessionId: 'theirs', source: 'live' }),
    newEvent('user.message_submitted', { content: 'Theirs' }),
    committed,
  ].map((event) => JSON.stringify(event))
  const { publicKey, privateKey } = generateKeyPairSync('ed25519')
  writeFileSync(edited, forge('theirs', lines, { publicKey: encodePublicKey(publicKey), privateKey }))
  await drop(page, edited)
  await expect(page.getByRole('heading', { name: 'Theirs' })).toBeVisible()
  await page.getByRole('tab', { name: 'Transcript' }).click()
  await expect(page.getByText('A person committed 1 file')).toBeVisible()
})

test('the ledger filters across sessions, exports, and leads to the call', async ({ home, open, folder }) => {
  seed(home, 60, 3)
  const { page } = await open()
  await page.getByRole('button', { name: 'Activity' }).click()
  await expect(page.getByText(/^54 calls in 3 sessions$/)).toBeVisible()
  await page.getByLabel('File', { exact: true }).fill('src/module-2')
  await page.getByLabel('Only changes').check()
  await page.getByLabel('Project').selectOption({ label: 'app-1' })
  await expect(page.getByText('2 calls in 1 session')).toBeVisible()

  await page.evaluate(axe.source)
  const { violations } = await page.evaluate(() => globalThis.axe.run('main'))
  expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([])

  await page.getByRole('button', { name: 'Export CSV' }).click()
  const file = join(folder(), 'ledger.csv')
  await saveTo(file)
  expect(readFileSync(file, 'utf8').match(/src\/[^,]*,allowed,user/g)).toHaveLength(2)

  await page.getByRole('button', { name: /module-2\/file-2\.ts.*Allowed by you/ }).click()
  await expect(page.locator('[aria-current=true][data-seq]')).toContainText('module-2/file-2.ts')
})

test('a record that was edited in the database says so, and leads to the event', async ({ home, open }) => {
  seed(home, 60)
  const edit = `new (require('better-sqlite3'))(process.argv[1]).exec("UPDATE events SET body = replace(body, 'Prompt 2', 'Prompt 9')")`
  execFileSync(findElectron(), ['-e', edit, join(home, 'docket.db')], {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
  })
  const { page } = await open()
  await listed(page, /Seeded session/).click()
  await page.getByRole('tab', { name: 'Audit' }).click()
  await expect(page.getByRole('alert')).toContainText('The record does not verify Event 29 does not match its hash')
  await page.getByRole('button', { name: 'Show where' }).click()
  await expect(page.locator('[aria-current=true][data-seq]')).toContainText('Prompt 9')
})

test('the page alone cannot turn tracing on', async ({ open }) => {
  const { page } = await open()
  await page.getByRole('button', { name: 'Settings' }).click()
  await page.getByLabel('OTLP/HTTP address').fill('https://traces.invalid')
  await page.getByRole('button', { name: 'Turn on' }).click()
  await nativeDialog('^Confirm')
  expect(await page.evaluate(() => window.docket.invoke('tracing.status', {}))).toMatchObject({ endpoint: null })
  await confirm()
  await expect(page.getByText('On. Nothing is waiting.')).toBeVisible()
  await page.getByRole('button', { name: 'Turn off' }).click()
  await expect(page.getByText('Off. Nothing is sent.')).toBeVisible()
})
