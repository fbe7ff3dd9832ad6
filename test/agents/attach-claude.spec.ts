import { spawn } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { docket } from '../support/cli.ts'
import { allowOnce, expect, nativeDialog, test } from '../support/window.ts'
import { setUpAgent } from './support/agent.ts'

test('Claude Code in a terminal waits on the native dialog, and the export verifies', async ({ open, home }, info) => {
  const agent = await setUpAgent('claude')
  const env = { ...agent.env, DOCKET_HOME: home, DOCKET_KEYCHAIN: 'off' }
  const run = (...args: string[]) => docket(args, { env, cwd: agent.project })
  const { shell } = agent.tools
  await run('rules', 'add', 'ask', 'shell(touch asked*)')
  expect((await run('attach', 'claude', '--yes')).status).toBe(0)
  const { page } = await open()
  writeFileSync(join(agent.project, 'a.txt'), '')
  agent.scripts.work = [
    { text: 'First a look.', tools: [shell('ls')] },
    { tools: [shell('touch asked')] },
    { tools: [shell('touch at-the-prompt')] },
    { text: 'Both are made.' },
  ]

  // `script` gives it a terminal.
  const words = ['claude', ...agent.args({ prompt: '[[work]]', interactive: true })].map((word) => `'${word}'`)
  const options = { cwd: agent.project, env: { ...agent.env, TERM: 'xterm-256color' } }
  const terminal = spawn('script', ['-qfec', `stty cols 120 rows 40; exec ${words.join(' ')}`, '/dev/null'], options)
  let screen = ''
  terminal.stdout.setEncoding('utf8').on('data', (text) => (screen += text))
  try {
    await nativeDialog('^Permission')
    expect(existsSync(join(agent.project, 'asked'))).toBe(false)
    const [{ id, status }] = (await run('list', '--json')).json
    expect(status).toBe('waiting')
    await allowOnce()

    // Docket leaves the next call to Claude Code, whose own prompt then shows under "Needs you".
    await expect.poll(() => screen).toContain('proceed?')
    await page.getByRole('navigation').getByText('[[work]]').first().click()
    await expect(page.getByText('3 of 3 calls checked')).toBeVisible()
    await expect(page.getByText('Waiting for you').first()).toBeVisible()
    await page.screenshot({ path: info.outputPath('waiting.png') })
    await expect.poll(() => (terminal.stdin.write('\r'), existsSync(join(agent.project, 'at-the-prompt')))).toBe(true)
    await expect(page.getByText('Both are made.')).toBeVisible()
    await expect.poll(async () => (await run('show', id, '--json')).json[0].status).toBe('completed')

    const calls = (await run('calls', id, '--json')).json
    expect(calls.map(({ target, decision, outcome }) => [target, decision.by, outcome])).toEqual([
      ['ls', 'agent', 'succeeded'],
      ['touch asked', 'user', 'succeeded'],
      ['touch at-the-prompt', 'user', 'succeeded'],
    ])
    const file = join(agent.home, 'session.docket.jsonl')
    await run('export', id, '--out', file)
    const verified = await run('verify', file)
    expect(verified.status, verified.stdout).toBe(0)
    expect(verified.stdout).toMatch(/^Record intact/)
  } finally {
    terminal.kill()
    agent.close()
  }
})
