import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { commitAll, git } from '../support/repository.ts'
import { bash, byPrompt, call } from '../support/script.ts'
import { confirm, expect, pressButton, startTask, test } from '../support/window.ts'

const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
)

const idle = (page) => expect(page.getByRole('status').filter({ hasText: 'Idle' })).toBeVisible()
const button = (page, name) => page.getByRole('button', { name, exact: true })
const shot = (page, name) => process.env.SHOTS && page.screenshot({ path: join(process.env.SHOTS, `${name}.png`) })

async function send(page, text) {
  await page.getByLabel('Message to the agent').fill(text)
  await page.keyboard.press('Enter')
}

test('a task in a worktree is planned, reviewed, reverted, rewound, committed and cleared away', async ({
  open,
  model,
  folder,
}) => {
  const project = folder()
  writeFileSync(join(project, 'notes file.md'), 'one\n')
  commitAll(project)
  const baseUrl = await model(
    byPrompt({
      Tidy: [
        { calls: [call('exit_plan_mode', { summary: '- Add a **second** line' })] },
        {
          calls: [
            call('edit', { path: 'notes file.md', old_str: 'one', new_str: 'one\ntwo' }),
            bash('echo x > scrap.txt'),
          ],
        },
      ],
      Extend: [{ calls: [bash('echo more > later.txt')] }],
    }),
  )
  const { page } = await open()
  await page.evaluate(
    (url) =>
      window.docket.invoke('endpoints.save', { endpoint: { id: 'e', name: 'Local', kind: 'openai', baseUrl: url } }),
    baseUrl,
  )
  await button(page, 'New task').first().click()
  await page.getByLabel('Folder', { exact: true }).fill(project)
  await page.getByLabel('What should the agent do?').pressSequentially('Tidy @not')
  await expect(page.getByRole('option', { name: 'notes file.md' })).toBeVisible()
  await page.keyboard.press('Enter')
  await expect(page.getByLabel('What should the agent do?')).toHaveValue('Tidy @"notes file.md" ')
  await page.locator('input[type=file]').setInputFiles({ name: 'sketch.png', mimeType: 'image/png', buffer: PNG })
  await button(page, 'Plan first').click()
  await page.getByLabel('Work in a git worktree').check()
  await page.getByLabel('Mode', { exact: true }).selectOption('allow-edits')
  await page.getByText('Effort and budget').click()
  await shot(page, 'new-task')
  await button(page, 'Start task').click()
  await confirm()

  await expect(page.getByRole('tabpanel').getByText('second', { exact: true })).toBeVisible()
  await expect(page.getByRole('tabpanel').getByAltText('sketch.png')).toBeVisible()
  await shot(page, 'plan')
  await button(page, 'Approve the plan').click()
  await idle(page)
  await expect(page.getByText(/of 128K context/)).toBeVisible()
  await send(page, 'Extend it')
  await expect(page.getByRole('tabpanel').getByText('Done.')).toHaveCount(2)
  await idle(page)
  const worktree = /^worktree (.*worktrees.*)$/m.exec(git(project, 'worktree', 'list', '--porcelain'))[1]

  await page.getByRole('tabpanel').getByText('Extend it').hover()
  await page.getByRole('button', { name: 'Rewind to before this prompt' }).last().click()
  await expect(page.getByRole('dialog')).toContainText(/later\.txt[^]*1 file will go back/)
  await shot(page, 'rewind')
  await button(page, 'Rewind').click()
  await expect(page.getByLabel('Message to the agent')).toHaveValue('Extend it')
  await expect(page.locator('[data-rewound]')).toHaveText([/Rewound.*Extend it/, /later\.txt/, 'Done.'])
  await expect(page.getByRole('button', { name: 'Rewound to before “Extend it”' })).toBeVisible()
  expect(existsSync(join(worktree, 'later.txt'))).toBe(false)
  await shot(page, 'rewound')

  await page.getByRole('tab', { name: 'Changes' }).click()
  await expect(page.getByRole('tabpanel')).toContainText(
    /2 files changed[^]*notes file\.md[^]*two[^]*scrap\.txt[^]*echo x > scrap\.txt/,
  )
  await shot(page, 'changes')
  await button(page, 'Revert scrap.txt').click()
  await page.getByRole('dialog').getByRole('button', { name: 'Revert' }).click()
  await expect(page.getByText('1 file changed')).toBeVisible()

  await button(page, 'Remove worktree').click()
  await pressButton('^Confirm', 0)
  await button(page, 'Commit…').click()
  await page.getByRole('dialog').getByLabel('Message').fill('Add a line')
  await button(page, 'Commit 1 file').click()
  await confirm()
  await expect(page.getByText(/Committed as/)).toBeVisible()
  expect(git(worktree, 'show', '--name-only', '--format=%B')).toMatch(
    /^Add a line\n\nDocket-Session: .*\nDocket-Receipt: \d+:\w{64}\s+notes file\.md$/,
  )
  await button(page, 'Remove worktree').click()
  await expect(page.getByText('The worktree was removed')).toBeVisible()
  expect([existsSync(worktree), readFileSync(join(project, 'notes file.md'), 'utf8')]).toEqual([false, 'one\n'])
})

test('questions are answered in the window, prompts queue, and a stop hands them back', async ({
  open,
  model,
  folder,
}) => {
  const ask = (question) => ({ calls: [call('ask_user', { question, choices: ['red', 'blue'] })] })
  const opened = await open()
  const { page } = opened
  await startTask(
    opened,
    await model(byPrompt({ Go: [ask('Which colour?'), ask('And the border?'), ask('Anything else?')] })),
    folder(),
  )
  await expect(page.getByRole('navigation')).toContainText('Needs you')
  await button(page, 'blue').click()
  await expect(page.getByRole('region', { name: 'The agent asks' })).toContainText('And the border?')
  await page.getByLabel('Your answer').fill('绿色')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('tabpanel')).toContainText(/You answered: blue[^]*You answered: 绿色[^]*Anything else/)

  await page.getByLabel('Message to the agent').fill('Then do this')
  await button(page, 'Queue').click()
  await expect(page.getByRole('list', { name: 'Queued' })).toContainText('Then do this')
  await shot(page, 'question')
  await button(page, 'Stop').click()
  await expect(page.getByRole('list', { name: 'Queued' })).toContainText('Not sent')
  await expect(page.getByRole('region', { name: 'The agent asks' })).toBeHidden()
  await button(page, 'Take back').click()
  await expect(page.getByLabel('Message to the agent')).toHaveValue('Then do this')
})

test('a budget pauses the run, the context can be compacted, and a fork starts with the prompt', async ({
  open,
  model,
  folder,
}) => {
  const opened = await open()
  const { page } = opened
  await startTask(opened, await model(byPrompt({ Look: [{ calls: [bash('ls')] }] })), folder(), 'Look around', {
    budget: { tokens: 100 },
  })
  await expect(page.getByRole('region', { name: 'Paused at the budget' })).toContainText(/has used [\d,]+ tokens/)
  await button(page, 'Allow as much again').click()
  await idle(page)
  await page.getByRole('tabpanel').getByText('Look around').hover()
  await page.getByRole('button', { name: 'Fork from before this prompt' }).click()
  await expect(page.getByLabel('Message to the agent')).toHaveValue('Look around')
  await page.getByRole('button', { name: 'Forked from “Look around”' }).click()
  await button(page, 'Compact').click()
  await expect(page.getByText('The conversation was summarised')).toBeVisible()
})

test('a key that is corrected in Settings is used on Retry', async ({ open, model, folder }) => {
  const opened = await open()
  const { page } = opened
  const baseUrl = await model(({ request, response }) =>
    request.headers.authorization === 'Bearer right-key'
      ? { text: 'Welcome.' }
      : void response.writeHead(401).end('{}'),
  )
  await startTask(opened, baseUrl, folder())
  await expect(page.getByRole('tabpanel')).toContainText(/The run failed[^]*401[^]*Check the key/)
  const endpoint = { id: baseUrl, name: 'Scripted', kind: 'openai', baseUrl }
  await page.evaluate((input) => window.docket.invoke('endpoints.save', input), { endpoint, apiKey: 'right-key' })
  await button(page, 'Retry').click()
  await expect(page.getByText('Welcome.')).toBeVisible()
})
