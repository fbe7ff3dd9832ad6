import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { environmentFor, expect, seedShop, test } from '../support/window.ts'
import { docket } from '../support/cli.ts'
import { git } from '../support/repository.ts'

test('colleagues’ files are imported, named and filtered, and one’s own sessions are exported', async ({
  home,
  folder,
  open,
}) => {
  const [theirs, out, shop] = [folder(), folder(), folder()]
  const colleague = { env: environmentFor(folder()) }
  await docket(['import', 'test/fixtures/histories/qwen-fork.jsonl'], colleague)
  await docket(['export', '--all', '--out', join(theirs, '同事')], colleague)
  writeFileSync(join(theirs, 'broken.docket.jsonl'), 'Not a record\n')
  await docket(['import', 'test/fixtures/histories/copilot-original.jsonl'], { env: environmentFor(home) })
  const { app, page } = await open()
  const main = page.getByRole('main')
  const goTo = (name: string) => page.getByRole('button', { name, exact: true }).first().click()
  async function pick(button: string, path: string) {
    await app.evaluate(({ dialog }, chosen) => {
      dialog.showOpenDialog = async () => ({ canceled: false, filePaths: [chosen] })
    }, path)
    await main.getByRole('button', { name: button }).click()
  }

  await goTo('Team')
  await main.getByLabel('Accept only keys that I have named').check()
  await pick('A folder of audit files…', theirs)
  await expect(main.getByRole('alert')).toContainText('2 records left out')
  await main.getByLabel('Accept only keys that I have named').uncheck()
  await pick('A folder of audit files…', theirs)
  await expect(main).toContainText('1 session added')
  await expect(main.getByRole('alert').getByRole('listitem')).toHaveText([/^broken.docket.jsonl: /])

  await main.getByRole('button', { name: 'Name…' }).click()
  await page.getByRole('textbox', { name: 'Name' }).fill('Laptop')
  await page.keyboard.press('Enter')
  const card = main.getByRole('article', { name: 'Laptop' })
  await expect(card).toContainText('1 session')
  expect(readFileSync(join(home, 'team-keys.txt'), 'utf8')).toMatch(/^[0-9a-f]{64} Laptop\n$/)

  await pick('Export 1 session…', out)
  await expect(main).toContainText(`Wrote 1 session to ${out}`)
  expect(readdirSync(out)).toEqual([expect.stringMatching(/\.docket\.jsonl$/)])

  await card.getByRole('button', { name: 'Activity' }).click()
  await expect(main.getByRole('region', { name: 'Calls', exact: true })).toContainText('Signed by Laptop')
  await expect(main).not.toContainText('by you')
  const agents = main.getByLabel('Agent', { exact: true }).getByRole('option')
  await expect(main.getByLabel('Project').getByRole('option')).toHaveText(['All projects', 'project'])
  await expect(agents).toHaveText(['All agents', /Qwen/])
  await main.getByLabel('Whose sessions').selectOption({ index: 0 })
  await expect(agents).toHaveText(['All agents', /Copilot/])
  await goTo('Usage')
  await main.getByLabel('Whose sessions').selectOption('Signed by Laptop')
  await expect(agents).toHaveText(['All agents', /Qwen/])

  seedShop(colleague.env.DOCKET_HOME, shop)
  git(shop, 'config', 'user.name', 'Test')
  git(shop, 'config', 'user.email', 'test@example.com')
  await goTo('Team')
  await pick('A repository’s evidence…', shop)
  await expect(main).toContainText('The repository has no evidence')
  expect(await docket(['attest', 'HEAD~..', '--yes', '--cwd', shop], colleague)).toMatchObject({ status: 0 })
  await pick('A repository’s evidence…', shop)
  await expect(main).toContainText('2 sessions added')
  await expect(card).toContainText('3 sessions')
})
