import { execFileSync } from 'node:child_process'
import { basename, join } from 'node:path'
import { eventsOf, listed, sidebar, titleOf, usePalette } from '../support/navigation.ts'
import { bash, steps } from '../support/script.ts'
import { allowOnce, confirm, expect, seed, startTask, test } from '../support/window.ts'

async function typeName(page, name) {
  await expect(page.getByRole('textbox', { name: 'Name' })).toBeFocused()
  await page.keyboard.type(name)
  await page.keyboard.press('Enter')
  await expect(page.getByRole('dialog')).toHaveCount(0)
}

async function expectSealedRename(page, sessionId) {
  const types = async () => (await eventsOf(page, sessionId)).map(({ type }) => type)
  await expect.poll(async () => (await types()).at(-1)).toBe('record.sealed')
  expect(await types()).toContain('session.renamed')
  const check = await page.evaluate((id) => window.docket.invoke('record.compare', { sessionId: id }), sessionId)
  expect(check.ok).toBe(true)
}

test('idle, imported and running sessions are renamed on record', async ({ home, open, model, folder }) => {
  const [oldest] = seed(home, 10, 60)
  const opened = await open([`--session=${oldest}`])
  const { page } = opened
  await page.getByRole('button', { name: 'Session actions' }).click()
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await typeName(page, '修复 <b>login</b>')
  await expect(titleOf(page)).toHaveText('修复 <b>login</b>')
  await expect(page.getByRole('button', { name: 'Session actions' })).toBeFocused()
  await expectSealedRename(page, oldest)

  const log = join(import.meta.dirname, '../fixtures/logs/tokens-per-run.jsonl')
  await page.evaluate((path) => window.docket.invoke('import.paths', { paths: [path] }), log)
  const all = () => page.evaluate(() => window.docket.invoke('sessions.shelf', { archived: false, limit: 100 }))
  await expect.poll(async () => (await all()).length).toBe(61)
  const imported = (await all()).find(({ status }) => status === 'imported')
  await page.evaluate((id) => (location.hash = `session=${id}`), imported.id)
  await expect(page.getByRole('main').locator('header').first()).toContainText(/Imported.*Copilot CLI/)
  await usePalette(page, 'rename')
  await typeName(page, 'From the terminal')
  await expect(titleOf(page)).toHaveText('From the terminal')
  await expectSealedRename(page, imported.id)

  const running = await startTask(opened, await model(steps([{ calls: [bash('touch made; sleep 600')] }])), folder())
  await allowOnce()
  await listed(page, /Running bash/).click({ button: 'right' })
  await page.getByRole('menuitem', { name: 'Rename' }).click()
  await typeName(page, 'Long job')
  await expect(listed(page, /Long job .*Running bash/)).toBeVisible()
  await page.getByRole('button', { name: 'Stop', exact: true }).click()
  await expect(listed(page, /Long job .*Stopped/)).toBeVisible()
  await expectSealedRename(page, running)
})

test('sessions are archived, brought back and deleted', async ({ home, open, model, folder }) => {
  seed(home, 10, 3)
  const opened = await open()
  const { page } = opened
  const choose = async (title, item) => {
    await listed(page, title).click({ button: 'right' })
    await page.getByRole('menuitem', { name: item }).click()
  }
  await choose('Seeded session 1', 'Archive')
  await expect(listed(page, /Seeded/)).toHaveCount(2)
  await page.getByRole('button', { name: 'Undo' }).click()
  await expect(listed(page, /Seeded/)).toHaveCount(3)

  await listed(page, 'Seeded session 3').focus()
  await page.keyboard.press('ArrowDown')
  await page.keyboard.press('ControlOrMeta+Shift+A')
  await expect(listed(page, /Seeded/)).toHaveText([/session 3/, /session 1/])
  await usePalette(page, 'archived')
  await expect(listed(page, /Seeded/)).toHaveText([/session 2/])
  await choose('Seeded session 2', 'Unarchive')
  await expect(page.getByText('Nothing is archived.')).toBeVisible()
  await listed(page, 'Back to all sessions').click()

  await listed(page, 'Seeded session 2').click()
  await choose('Seeded session 2', 'Delete')
  await confirm()
  await expect(listed(page, /Seeded/)).toHaveText([/session 3/, /session 1/])
  await expect(page.getByRole('button', { name: 'Try the demo' })).toBeVisible()

  await startTask(opened, await model(() => ({ text: 'Done' })), folder(), 'Taken up again')
  await expect(listed(page, /Taken up again .*Completed/)).toBeVisible()
  await expect(titleOf(page)).toHaveText('Taken up again')
  await usePalette(page, 'archive')
  await expect(listed(page, 'Taken up again')).toHaveCount(0)
  await page.getByRole('textbox').fill('More')
  await page.keyboard.press('Enter')
  await expect(listed(page, /Taken up again .*Completed/)).toBeVisible()
})

test('sessions group by project, with a worktree under the folder it came from', async ({
  home,
  open,
  model,
  folder,
}) => {
  seed(home, 10, 120)
  const project = folder()
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=t', '-c', 'user.email=t@example.com', ...args], { cwd: project })
  git('init', '-q')
  git('commit', '-q', '--allow-empty', '-m', 'Start')
  const opened = await open()
  const { page } = opened
  await startTask(opened, await model(() => ({ text: 'Done' })), project, 'In a worktree', { worktree: true })
  await listed(page, 'List options').click()
  await page.getByRole('menuitemradio', { name: 'Group sessions by date' }).click()
  await expect(sidebar(page).getByRole('heading').first()).toHaveText(/Running|Today|Yesterday/)
  await listed(page, 'List options').click()
  await page.getByRole('menuitemradio', { name: 'Group sessions by project' }).click()
  await expect(sidebar(page).getByRole('heading').first()).toHaveText(basename(project))
  await expect(sidebar(page).getByRole('heading').nth(1)).toHaveText('app-11')

  await listed(page, 'Show all · app-11').click()
  await expect(listed(page, /Seeded/)).toHaveCount(10)
  await listed(page, 'Back to all sessions').click()
  await listed(page, 'In a worktree').hover()
  await expect(async () => {
    await page.mouse.wheel(0, 2000)
    await expect(listed(page, 'Show all · app-0')).toBeInViewport({ timeout: 500 })
  }).toPass()
})
