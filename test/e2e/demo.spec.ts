import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { allowOnce, deny, environmentFor, expect, saveAs, test } from '../support/window.ts'

test('the demo runs, asks, replays after a restart, resumes and exports', async ({ open, home, folder }) => {
  const first = await open()
  await first.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1360, 880))
  await first.page.evaluate(() => {
    window.heard = { all: [], calls: [] }
    window.docket.on('*', (event) => window.heard.all.push(event.type))
    window.docket.on('tool.called', (event, sessionId) => window.heard.calls.push([event.type, sessionId]))
    window.docket.on('tool.called', () => {
      throw new Error('a handler that throws disturbs no other')
    })
    window.docket.on('*', () => window.heard.all.push('after unsubscribing'))()
  })
  await first.page.getByRole('button', { name: 'Try the demo' }).click()
  await expect(first.page.getByRole('main').getByText('Scripted demo')).toBeVisible()
  await deny() // Reading .env
  await allowOnce() // Editing package.json
  await deny() // Running the check
  await expect(first.page.getByRole('status').filter({ hasText: 'Idle' })).toBeVisible()

  const project = join(home, 'demo', readdirSync(join(home, 'demo'))[0], 'shop-api')
  expect(readFileSync(join(project, 'package.json'), 'utf8')).toContain('"tiny-parse": "2.1.4"')
  expect(existsSync(join(project, 'audit-report.txt'))).toBe(false)
  await expect.poll(() => first.page.evaluate(() => window.heard.all.at(-1))).toBe('session.idle')
  const heard = await first.page.evaluate(() => window.heard)
  const sessionId = heard.calls[0][1]
  expect(heard.all).toEqual(
    expect.arrayContaining(['assistant.reasoning_delta', 'assistant.message_delta', 'subagent.started']),
  )
  expect([heard.all.includes('after unsubscribing'), heard.calls]).toEqual([
    false,
    Array.from({ length: 12 }, () => ['tool.called', sessionId]),
  ])

  /** The whole transcript, which is too long to be drawn at once, and the agent tree. */
  async function shown({ page }) {
    const transcript = page.getByRole('tabpanel')
    await expect(transcript).toContainText('Not run.')
    const end = await transcript.locator('.column').last().innerText()
    await transcript.locator('[tabindex="0"]').first().press('Home')
    await expect(transcript.getByText("Audit this project's dependencies")).toBeVisible()
    await expect(page.getByRole('complementary')).toContainText('changelog')
    return [
      (await transcript.locator('.column').allInnerTexts()).slice(0, 10),
      end,
      await page.getByRole('complementary').innerText(),
    ]
  }
  const live = await shown(first)
  expect(live[0].join('\n')).toMatch(
    /Thought for[^]*advisories[^]*\.env\s+Denied by you[^]*package\.json[^]*Allowed by you/,
  )
  await first.page.getByRole('tab', { name: 'Timeline' }).click()
  await expect(first.page.locator('[data-lane]').filter({ hasText: 'changelog' })).toBeVisible()
  if (process.env.SHOTS) await first.page.screenshot({ path: join(process.env.SHOTS, 'timeline.png') })
  await first.page.getByRole('button', { name: 'Who wrote each line' }).click()
  await expect(first.page.getByText('1 of 12 lines by agents')).toBeVisible()
  await first.page.getByRole('navigation').getByText("Audit this project's").click()
  await first.page.getByRole('button', { name: 'Tokens it used' }).click()
  await expect(first.page.getByRole('row', { name: /scripted-demo.* \d+K/ })).toBeVisible()
  await first.app.close()

  const second = await open()
  await second.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].setSize(1360, 880))
  await second.page.getByRole('navigation').getByText("Audit this project's").click()
  expect(await shown(second)).toEqual(live)

  await second.page.getByLabel('Message to the agent').fill('还有别的吗？')
  await second.page.keyboard.press('Enter')
  await expect(second.page.getByText('This demo follows a script')).toBeVisible()
  await expect(second.page.getByRole('status').filter({ hasText: 'Idle' })).toBeVisible()

  const file = join(folder(), 'demo.docket.jsonl')
  await second.page.getByRole('button', { name: 'Export' }).click()
  await saveAs('^Export', file)
  await expect.poll(() => existsSync(file)).toBe(true)
  const verified = JSON.parse(
    execFileSync(process.execPath, ['bin/docket.js', 'verify', file, '--json'], {
      env: environmentFor(folder()),
      encoding: 'utf8',
    }),
  )
  expect(verified).toMatchObject({ ok: true, source: 'demo' })
  const events = readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .flatMap((line) => JSON.parse(line).event ?? [])
  expect(events.filter(({ data }) => data.by === 'user').map(({ type, data }) => `${type} ${data.via}`)).toEqual([
    'permission.denied dialog',
    'permission.granted dialog',
    'permission.denied dialog',
  ])
  expect(
    events.filter(({ type }) => /_delta$|^session\.(idle|error|resumed)/.test(type)).map(({ type }) => type),
  ).toEqual(['session.resumed'])
})
