import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Page } from '@playwright/test'
import { writeCorpus } from '../bench/corpus.ts'
import { expectAccessible } from '../support/navigation.ts'
import { expect, nativeDialog, nativeWindows, test, xdotool } from '../support/window.ts'

const TORN = fileURLToPath(new URL('../fixtures/logs/torn-then-glued.jsonl', import.meta.url))

const agentHomes = (root: string) => ({
  COPILOT_HOME: root,
  CLAUDE_CONFIG_DIR: join(root, 'claude'),
  CODEX_HOME: join(root, 'codex'),
})

async function choose(title: string, path: string) {
  await nativeDialog(title)
  await xdotool('key', 'ctrl+l')
  await xdotool('type', '--delay', '20', path)
  // The dialog ignores its button until it has looked the path up.
  await expect.poll(() => xdotool('key', 'alt+o').then(() => nativeWindows(title))).toEqual([])
}

async function drop(page: Page, path: string) {
  const devtools = await page.context().newCDPSession(page)
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await devtools.send('Input.dispatchDragEvent', {
      type,
      x: 500,
      y: 300,
      data: { items: [], files: [path], dragOperationsMask: 1 },
    })
}

test('a history is offered, imported and searched, and a hit leads to its event', async ({ folder, open }) => {
  const root = folder()
  const { rareWord } = writeCorpus(root, { sessions: 3, events: 1500 }).sessions[1]
  const { page } = await open([], agentHomes(root))
  await expect(page.getByText('3 logs to import')).toBeVisible()
  await page.getByRole('button', { name: 'Import my history' }).click()
  await expect(page.getByRole('heading', { name: 'Import finished' })).toBeVisible()
  await expect(page.getByText(/new events in 3 sessions/)).toBeVisible()
  await expectAccessible(page)
  await page.getByRole('navigation').getByRole('button', { name: 'Import history' }).click()
  await expect(page.getByText('Up to date')).toBeVisible()
  await expectAccessible(page)

  await page.getByRole('button', { name: 'Search them' }).click()
  const [box, results] = [page.getByRole('main').getByRole('searchbox'), page.getByRole('list', { name: 'Results' })]
  await box.fill('死锁')
  await expect(results.locator('mark').first()).toHaveText('死锁')
  await box.fill('the')
  await page.getByLabel('Part of the record').selectOption('=output')
  await expect(page.getByText('Latest 50 results', { exact: true })).toBeVisible()
  await page.getByRole('button', { name: 'Show more' }).click()
  await expect(results.getByRole('button', { name: /^Output/ })).toHaveCount(100)
  await expectAccessible(page)

  await box.fill(rareWord)
  await page.getByRole('button', { name: 'Clear filters' }).click()
  await expect(results.getByRole('button')).toHaveCount(1)
  await box.press('ArrowDown')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('tabpanel').locator('[aria-current]')).toContainText(rareWord)
  await expect(page.getByRole('tabpanel').getByText(rareWord)).toBeInViewport()
})

test('a chosen log opens at once, its damage is reported, and so is a dropped file that is no log', async ({
  folder,
  open,
}) => {
  const root = folder()
  const { page } = await open([], agentHomes(root))
  const openImport = () => page.getByRole('navigation').getByRole('button', { name: 'Import history' }).click()
  await openImport()
  await page.getByRole('button', { name: 'Choose files…' }).click()
  await choose('Import log files', TORN)
  await expect(page.getByText('There are three.')).toBeVisible()
  await expect(page.getByRole('main').locator('header').first()).toContainText(/Imported.*Copilot CLI/)
  await expect(page.getByText('1 damaged line kept.')).toBeVisible()
  await openImport()
  await expect(page.getByText('Damaged line in torn-then-glued.jsonl: 4')).toBeVisible()
  // Only a file's own name marks it as an audit file.
  const rows = join(root, 'my.docket', 'rows.jsonl')
  mkdirSync(join(rows, '..'))
  writeFileSync(rows, '{"row":1}\n')
  await drop(page, rows)
  await expect(page.getByText(/rows\.jsonl is not an agent log/)).toBeVisible()
})

test('the watch follows a running session, and is still on after a restart', async ({ folder, open }) => {
  const root = folder()
  const [log, lines] = [join(root, 'session-state/a/events.jsonl'), readFileSync(TORN, 'utf8').split(/(?<=\n)/)]
  mkdirSync(join(log, '..'), { recursive: true })
  writeFileSync(log, lines.slice(0, 2).join(''))
  const first = await open([], agentHomes(root))
  await first.page.getByRole('navigation').getByRole('button', { name: 'Import history' }).click()
  await first.page.getByLabel('Keep importing from these folders').click()
  await expect(first.page.getByRole('heading', { name: 'Import finished' })).toBeVisible()
  await first.app.close()

  const { page } = await open([], agentHomes(root))
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /Count the trays/ })
    .click()
  appendFileSync(log, lines.slice(2).join(''))
  await expect(page.getByText('There are three.')).toBeVisible()
})
