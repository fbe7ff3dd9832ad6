import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { docket } from '../support/cli.ts'
import { environmentFor, expect, test } from '../support/window.ts'

/** A Claude Code log with one prompt, and one reply that runs a command. */
function log(sessionId: string, cwd: string, day: string, model: string, prompt: string) {
  const common = { sessionId, cwd, gitBranch: 'main', version: '2.1.90', timestamp: new Date(`${day}T12:00`) }
  const content = [{ type: 'tool_use', id: 'call', name: 'Bash', input: { command: 'make' } }]
  const usage = { input_tokens: 100_000, output_tokens: 10_000 }
  return [
    { ...common, type: 'user', uuid: `${sessionId}-1`, message: { role: 'user', content: prompt } },
    {
      ...common,
      type: 'assistant',
      uuid: `${sessionId}-2`,
      message: { id: sessionId, role: 'assistant', model, content, usage },
    },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('')
}

test('usage is priced, takes own prices and leads to its sessions, and the ledger to its prompts', async ({
  home,
  open,
  folder,
}) => {
  const { page } = await open()
  await page.getByRole('button', { name: 'Usage', exact: true }).click()
  await expect(page.getByText('No usage yet')).toBeVisible()

  const logs = folder()
  for (const session of [
    ['a', '/home/dev/shop', '2026-05-04', 'claude-sonnet-4-5', 'Fix the fee'],
    ['b', '/home/dev/shop/.claude/worktrees/7', '2026-05-06', 'claude-sonnet-4-5', 'Add a test'],
    ['c', '/home/dev/blog', '2026-05-06', 'local-model', 'Draft a post'],
  ] as const)
    writeFileSync(join(logs, `${session[0]}.jsonl`), log(...session))
  const run = (...args: string[]) => docket(args, { env: environmentFor(home) })
  await run('import', logs)

  const main = page.getByRole('main')
  await expect(main.getByRole('definition').first()).toHaveText('$0.90+')
  await main.getByRole('tab', { name: 'Project' }).click()
  await expect(main.getByRole('row')).toHaveText([/^Project/, /^shop.*\$0\.90$/, /^blog.*price unknown$/])

  await main.getByRole('button', { name: 'Give prices' }).click()
  await main.getByRole('row', { name: 'local-model' }).getByRole('button', { name: 'Price…' }).click()
  await page.getByRole('dialog').getByLabel('Input').fill('1')
  await page.getByRole('dialog').getByLabel('Output').fill('0.5')
  await page.getByRole('button', { name: 'Save' }).click()
  await expect(main.getByRole('row', { name: 'local-model' })).toContainText(/\$0\.1[01]/)
  expect((await run('usage', '--by', 'project', '--since', '2026-05-06', '--json')).json).toMatchObject([
    { key: '/home/dev/shop', tokens: { input: 100_000, cacheRead: 0, cacheWrite: 0, output: 10_000 }, costUsd: 0.45 },
    { key: '/home/dev/blog', costUsd: 0.105 },
  ])

  await main.getByRole('button', { name: 'Tokens', exact: true }).press('Tab')
  await expect(main.getByRole('button', { name: /^May 4, 2026/ })).toBeFocused()
  await page.keyboard.press('ArrowRight')
  await expect(main.getByRole('button', { name: /^May 6, 2026/ })).toBeFocused()
  await expect(main.getByRole('toolbar').locator('[tabindex="0"]')).toHaveCount(1)
  await page.keyboard.press('Enter')
  await expect(main.getByRole('rowheader')).toHaveText(['Add a test', 'Draft a post'])
  await main.getByRole('button', { name: 'Add a test' }).click()
  await expect(page.locator('header').getByText('≈ $0.45')).toBeVisible()

  await page.getByRole('button', { name: 'Activity' }).click()
  await main.getByLabel('Project').selectOption('shop')
  await expect(main.getByText('2 calls in 2 sessions')).toBeVisible()
  await main.getByRole('button', { name: 'Prompt Fix the fee' }).click()
  await expect(page.getByRole('heading', { name: 'Fix the fee' })).toBeVisible()
})
