// Text from models, tools and logs stays text, in the window and on the command line.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { docket } from '../support/cli.ts'
import { bash, call, steps, task } from '../support/script.ts'
import { environmentFor, expect, startTask, test } from '../support/window.ts'

const MARKUP = '<img src=x data-planted onerror="ran=1"><script data-planted>ran=1</script>'
/** Sets the title, writes the clipboard, makes a link, clears the screen (twice), and goes back over the line. */
const ESCAPES = '\x1b]0;title\x07\x1b]52;c;eA==\x07\x1b]8;;file:///x\x1b\\link\x1b]8;;\x1b\\\x1b[2J\x9b2J\b\r'
/** Reads as "reportexe.txt" where the override takes effect. */
const REVERSED = 'report\u202etxt.exe'
const FILE_NAMES = ['<img src=x data-planted onerror="ran=1">.txt', REVERSED, 'two\nlines\x1b[2J.txt']
const SAFE_LINK = 'http://127.0.0.1:9/safe'

const MARKDOWN = `${MARKUP}

<iframe data-planted srcdoc="x"></iframe> <svg data-planted onload="ran=1"/> <meta data-planted http-equiv="refresh" content="0;url=x">

[a](javascript:ran=1) [b](JaVaScRiPt&colon;ran=1) [c](file:///x) [d](data:text/html,x) [e](//127.0.0.1:9/) [f](../x) <vbscript:x> [g][ref]
![picture](data:image/svg+xml,x) [safe](${SAFE_LINK} 'a misleading title')

[ref]: docket-app://page/index.html

| ${MARKUP} |
|---|
| cell |

\`\`\`"><img data-planted>
${MARKUP}
\`\`\`

The end.`

function project(folder: string) {
  for (const name of FILE_NAMES) writeFileSync(join(folder, name), `${MARKUP}\n${ESCAPES}`)
  return folder
}

const script = (turn) =>
  turn.prompt.includes('brief')
    ? { text: MARKUP + ESCAPES }
    : steps([
        { text: ESCAPES + REVERSED, calls: FILE_NAMES.map((path) => call('view', { path })) },
        { calls: [bash('cat *.exe'), call(`tool${ESCAPES}`, { [MARKUP]: ESCAPES })] },
        { calls: [task(MARKUP + ESCAPES, `brief ${MARKUP}`)] },
        { text: MARKDOWN },
      ])(turn)

const record = (baseUrl: string, cwd: string, home: string, ...more: string[]) =>
  docket(
    ['run', `${MARKUP}${ESCAPES}\nsecond line`, '--base-url', baseUrl, '--model', 'scripted', '--cwd', cwd, ...more],
    {
      env: environmentFor(home),
    },
  )

test('hostile Markdown makes no element, and only a web link can be followed', async ({ open, model, folder }) => {
  const { app, page } = await open()
  await startTask({ app, page }, await model(steps([{ text: MARKDOWN }])), folder())
  const reply = page.locator('.markdown', { hasText: 'The end.' })
  await expect(reply).toContainText(MARKUP)
  await expect(page.locator('[data-draft]')).toHaveCount(0)
  await expect(reply.locator('[data-planted], img, iframe, script')).toHaveCount(0)
  // The tooltip is the true address.
  await expect(reply.locator('a')).toHaveAttribute('title', SAFE_LINK)

  await app.evaluate(({ shell }) => void (shell.openExternal = async (url) => void (globalThis.handed = url)))
  await reply.locator('a').click()
  await expect.poll(() => app.evaluate(() => globalThis.handed)).toBe(SAFE_LINK)
  expect(await page.evaluate(() => ['ran' in globalThis, location.protocol])).toEqual([false, 'docket-app:'])
})

test('hostile names and output stay text in every tab', async ({ open, model, folder, home }) => {
  const { json } = await record(await model(script), project(folder()), home, '--json', '--allow', 'shell(cat *)')
  const { page } = await open([`--session=${json[0].data.sessionId}`])
  await expect(page.getByText('The end.')).toBeVisible()
  const tabs = await page.getByRole('tab').all()
  expect(tabs.length).toBeGreaterThan(2)
  for (const tab of tabs) {
    await tab.click()
    await expect(tab).toHaveAttribute('aria-selected', 'true')
    await expect(page.getByText(/^Loading/)).toHaveCount(0)
    await expect(page.locator('[data-planted], a[href^=file]')).toHaveCount(0)
  }

  await tabs[1].click()
  const calls = page.getByRole('tabpanel')
  await expect(calls).toContainText(FILE_NAMES[0])
  await expect(calls).toContainText(/report.+txt\.exe/)
  expect(await calls.textContent()).not.toContain(REVERSED)
  await calls.getByText('cat *.exe').click()
  await expect(
    page.getByRole('complementary').filter({ hasText: MARKUP }).filter({ hasText: 'cat *.exe' }),
  ).toBeVisible()
  await expect(page.locator('[data-planted], a[href^=file]')).toHaveCount(0)
  expect(await page.evaluate(() => 'ran' in globalThis)).toBe(false)
})

test('no command passes a terminal escape on', async ({ model, folder, home }) => {
  const env = environmentFor(home)
  const ran = await record(await model(script), project(folder()), home, '--allow', 'shell(cat *)')
  expect(ran.stdout).toContain('52;c;')
  const [{ id }] = (await docket(['list', '--json'], { env })).json
  const log = join(folder(), `log${ESCAPES.replaceAll('/', '')}${REVERSED}.jsonl`)
  writeFileSync(log, `${readFileSync('test/fixtures/captures/plain.events.jsonl', 'utf8')}${ESCAPES}\n`)

  const outputs = { run: ran.stdout + ran.stderr }
  const listings = [['list'], ['show', id], ['calls', id], ['search', 'link'], ['import', log], ['verify', log]]
  for (const args of [
    ...listings,
    ...listings.map((args) => [...args, '--json']),
    ['show', ESCAPES],
    ['list', `--${ESCAPES}`],
    [ESCAPES],
  ]) {
    const { stdout, stderr } = await docket(args, { env })
    outputs[JSON.stringify(args)] = stdout + stderr
  }
  for (const [command, output] of Object.entries(outputs)) {
    expect.soft(output, command).not.toBe('')
    expect.soft(output.match(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu), command).toBeNull()
  }
})
