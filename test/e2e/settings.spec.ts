import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { joinCommand } from '../../src/shared/integrations.ts'
import { expectAccessible } from '../support/navigation.ts'
import { startGitHub, TOKEN } from '../support/github.ts'
import { MCP_TOOLS, stdioMcpServer } from '../support/mcp-server.ts'
import { confirm, expect, pressButton, startTask, test } from '../support/window.ts'

async function openSettings(open, env = {}) {
  const opened = await open([], env)
  const { app, page } = opened
  await app.evaluate(({ BrowserWindow, dialog }) => {
    BrowserWindow.getAllWindows()[0].setSize(900, 600)
    // The real dialogs still show; this only notes what they say.
    const show = dialog.showMessageBox
    globalThis.shown = []
    dialog.showMessageBox = (...args) => (globalThis.shown.push(args.at(-1)), show(...args))
  })
  await page.getByRole('button', { name: 'Settings' }).click()
  const dialog = page.getByRole('dialog')
  return {
    ...opened,
    dialog,
    press: (name, within = page) => within.getByRole('button', { name, exact: true }).click(),
    fill: (label, value) => dialog.getByLabel(label, { exact: true }).last().fill(value),
    shown: () => app.evaluate(() => globalThis.shown),
  }
}

const saved = (home) => readFileSync(join(home, 'settings.json'), 'utf8')

test('an endpoint is added, tested, corrected and removed', async ({ open, model, home }) => {
  const baseUrl = await model(() => ({ text: 'OK.' }))
  const { page, dialog, press, fill } = await openSettings(open)
  await press('Add an endpoint')
  await fill('Name', 'Local')
  await fill('Address', 'https://acme.openai.azure.com')
  await expect(dialog.getByLabel('Kind')).toHaveValue('azure')
  await fill('Address', 'localhost')
  await press('Save', dialog)
  await expect(dialog.getByRole('alert')).toContainText('not an http(s) address')
  await fill('Address', baseUrl.replace('http:', 'https:'))
  await press('Save', dialog)
  const card = page.getByRole('article', { name: 'Local' })
  await press('Test connection', card)
  await expect(card.getByRole('alert')).toContainText('Nothing answers at 127.0.0.1')

  await press('Edit', card)
  await fill('Address', baseUrl)
  await fill('API key', 'a-key-for-nobody-else')
  await fill('Context size in tokens', '32768')
  await dialog.getByLabel('Its models take a reasoning effort').check()
  await expect(dialog).toContainText('kept in memory only')
  await expectAccessible(page)
  await press('Save', dialog)
  await expect(card).toContainText('key saved')
  await press('Test connection', card)
  await expect(card.getByRole('listitem')).toHaveText(['scripted'])
  await expect(card).toContainText('scripted took a request with a tool.')
  await page.getByLabel('Default effort').selectOption('high')
  await expect
    .poll(() => JSON.parse(saved(home)))
    .toMatchObject({ reasoningEffort: 'high', endpoints: [{ contextTokens: 32_768, reasoning: true }] })
  expect(saved(home)).not.toContain('a-key-for')

  await press('Remove', card)
  await press('Remove', dialog)
  await expect(card).toHaveCount(0)
})

test('an MCP server is saved only after a native dialog shows its command', async ({ open, home }) => {
  const { page, dialog, press, fill, shown } = await openSettings(open)
  const { command, args } = stdioMcpServer()
  const line = joinCommand([command, ...args, 'x'.repeat(800)])
  await press('Add an MCP server')
  await fill('Name', 'shop')
  await fill('Command', line)
  for (const [name, value] of Object.entries({ ELECTRON_RUN_AS_NODE: '1', SHOP_KEY: 'plum-orchard-4711' })) {
    await press('Add a variable')
    await fill('Variable', name)
    await fill('Value', value)
  }
  await expectAccessible(page)
  await press('Save', dialog)
  await confirm()
  await pressButton('^Confirm', 0)
  await expect(dialog.getByRole('button', { name: 'Save' })).toBeEnabled()
  await expect(dialog.getByRole('alert')).toHaveCount(0)
  const card = page.getByRole('article', { name: 'shop' })
  await expect(card).toHaveCount(0)
  const pages = (await shown()).map(({ detail }) => detail.slice(0, detail.lastIndexOf('\n\n')))
  expect(pages.join('\n').replaceAll('↩\n', '')).toBe(`${line}\n\nWith the variables: ELECTRON_RUN_AS_NODE, SHOP_KEY`)

  await fill('Command', joinCommand([command, ...args]))
  await press('Save', dialog)
  await confirm()
  await press('Test', card)
  await expect(card.getByRole('listitem')).toHaveText(MCP_TOOLS, { timeout: 20_000 })
  await expectAccessible(page)
  expect(saved(home)).not.toContain('plum')

  await card.getByRole('checkbox').click()
  await expect(card.getByRole('checkbox')).not.toBeChecked()
  await press('Edit', card)
  await fill('Name', 'store')
  await press('Save', dialog)
  await confirm()
  await press('Remove', page.getByRole('article', { name: 'store' }))
  await press('Remove', dialog)
  await expect(page.getByRole('article')).toHaveCount(0)
})

test('a custom agent is added, edited and removed', async ({ open, home }) => {
  const { page, dialog, press, fill } = await openSettings(open)
  await press('Add an agent')
  for (const label of ['Name', 'Description', 'Prompt']) await fill(label, 'my reviewer')
  await press('Save', dialog)
  await expect(dialog.getByRole('alert')).toContainText('cannot be a name')
  await fill('Name', 'reviewer')
  await press('Save', dialog)
  const card = page.getByRole('article', { name: 'reviewer' })
  await press('Edit', card)
  await fill('Tools', 'view，grep')
  await press('Save', dialog)
  await expect(card).toContainText('view, grep')
  await press('Remove', card)
  await press('Remove', dialog)
  await expect.poll(() => JSON.parse(saved(home)).customAgents).toEqual([])
})

test('trust is given in a native dialog, asked again after a change, and revoked', async ({ open, folder, model }) => {
  const project = folder()
  const declare = (name) =>
    writeFileSync(join(project, '.mcp.json'), JSON.stringify({ mcpServers: { [name]: stdioMcpServer() } }))
  declare('first')
  const opened = await openSettings(open)
  const { page, press, shown } = opened
  await press('New task')
  await page.getByRole('textbox', { name: 'Folder' }).fill(project)
  await expect(page.getByText('(1 MCP server) will not load until you trust it')).toBeVisible()
  await press('Review…')
  await confirm()
  await expect(page.getByText('will not load')).toHaveCount(0)
  expect((await shown())[0].detail).toContain('• first · ')

  declare('shop')
  await page.reload()
  await press('Settings')
  await expect(page.getByRole('article')).toContainText('has changed since you trusted it')
  await press('Review…')
  await confirm()
  await expect(page.getByText('has changed')).toHaveCount(0)

  const baseUrl = await model(({ tools }) => ({ text: tools.includes('shop-echo') ? 'With shop' : 'Without shop' }))
  const sessionId = await startTask(opened, baseUrl, project)
  await expect(page.getByText('With shop')).toBeVisible({ timeout: 20_000 })
  await expect(page.getByRole('button', { name: 'Stop', exact: true })).toHaveCount(0)
  await press('Settings')
  await press('Stop trusting')
  await expect(page.getByRole('article', { name: /^f-/ })).toHaveCount(0)
  await page.evaluate((id) => window.docket.invoke('sessions.prompt', { sessionId: id, prompt: 'Again' }), sessionId)
  await page.getByRole('button', { name: /^.{0,20}Go/ }).click()
  await expect(page.getByText('Without shop')).toBeVisible({ timeout: 20_000 })
})

test('a token signs in and out, and never comes back to the page', async ({ open, folder, home }) => {
  const github = await startGitHub(folder())
  try {
    const { page, dialog, press, fill } = await openSettings(open, { ...github.env, TERM: 'dumb' })
    await expect(page.getByRole('button', { name: 'Sign in with GitHub' })).toBeDisabled()
    await press('Use a token')
    await fill('Token', 'gho_wrong')
    await press('Sign in', dialog)
    await expect(dialog.getByRole('alert')).toContainText('did not accept')
    await expect(dialog).toContainText('kept in memory only')
    await fill('Token', TOKEN)
    await press('Sign in', dialog)
    await expect(page.getByRole('heading', { name: 'Signed in as octo' })).toBeVisible()
    const told = await page.evaluate(() =>
      Promise.all(['account.get', 'settings.get', 'keys.get'].map((name) => window.docket.invoke(name, {}))),
    )
    expect(JSON.stringify(told)).not.toContain(TOKEN)
    await press('Sign out')
    await expect(page.getByRole('button', { name: 'Use the Copilot CLI or gh login' })).toBeVisible()
    expect(JSON.parse(saved(home)).borrowLogin).toBe(false)
  } finally {
    github.close()
  }
})

test('a code signs in, and can be cancelled', async ({ open, folder }) => {
  test.skip(spawnSync('sh', ['-c', 'command -v gnome-keyring-daemon']).status !== 0, 'needs a keychain of its own')
  const own = folder()
  const github = await startGitHub(own)
  const script =
    'printf pw | gnome-keyring-daemon --unlock --components=secrets >/dev/null; echo $DBUS_SESSION_BUS_ADDRESS; cat'
  const bus = spawn('dbus-run-session', ['--', 'sh', '-c', script], {
    env: { PATH: process.env.PATH, HOME: own, XDG_RUNTIME_DIR: own },
  })
  try {
    const address = String(await once(bus.stdout, 'data')).trim()
    const env = { ...github.env, TERM: 'dumb', DBUS_SESSION_BUS_ADDRESS: address, DOCKET_KEYCHAIN: '' }
    const { page, dialog, press } = await openSettings(open, env)
    await press('Sign in with GitHub')
    await expect(dialog).toContainText('ABCD-1234')
    await press('Cancel', dialog)
    await expect(dialog).toHaveCount(0)
    await press('Sign in with GitHub')
    await expect(dialog).toContainText('ABCD-1234')
    github.device.authorized = true
    await expect(page.getByRole('heading', { name: 'Signed in as octo' })).toBeVisible({ timeout: 20_000 })
  } finally {
    bus.stdin.end()
    github.close()
  }
})
