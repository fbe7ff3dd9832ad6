import { execFile } from 'node:child_process'
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { eventsOf, listed, onWindow, pressKeys, sidebar, titleOf, usePalette } from '../support/navigation.ts'
import { bash, steps } from '../support/script.ts'
import { confirm, environmentFor, expect, nativeDialog, pressButton, seed, startTask, test } from '../support/window.ts'

async function quit(app, answer = async () => {}) {
  const ended = app.waitForEvent('close')
  await app.evaluate(({ BrowserWindow }) => void setImmediate(() => BrowserWindow.getAllWindows()[0].close()))
  await answer()
  await ended
}

const zoomOf = (page) => page.evaluate(() => Math.round(devicePixelRatio * 100))
const widthOf = async (locator) => Math.round((await locator.boundingBox()).width)

test('the window, its zoom and its panes are remembered', async ({ home, open }) => {
  seed(home, 10, 2)
  let { app, page } = await open()
  await listed(page, 'Seeded session 1').click()
  await page.getByRole('separator', { name: 'sidebar' }).hover()
  await page.mouse.down()
  await page.mouse.move(300, 400)
  await page.mouse.up()
  await page.getByRole('separator', { name: 'details' }).press('ArrowLeft')
  await expect(page.getByRole('separator', { name: 'details' })).toHaveAttribute('aria-valuenow', '336')
  await page.getByRole('button', { name: 'Agents and details' }).click()
  await usePalette(page, 'by project')
  const bounds = { x: 60, y: 70, width: 1300, height: 700 }
  await onWindow(app, 'setBounds', bounds)
  await expect.poll(() => onWindow(app, 'getBounds')).toEqual(bounds)
  await pressKeys(app, 'ctrl+equal')
  await expect.poll(() => zoomOf(page)).toBe(110)
  await quit(app)

  ;({ app, page } = await open())
  await listed(page, 'Seeded session 2').click()
  await expect(titleOf(page)).toHaveText('Seeded session 2')
  await expect.poll(() => onWindow(app, 'getBounds')).toEqual(bounds)
  expect(await zoomOf(page)).toBe(110)
  expect(await widthOf(sidebar(page))).toBe(300)
  await expect(sidebar(page).getByRole('heading')).toHaveText(['app-1', 'app-0'])
  await expect(page.getByRole('complementary')).toHaveCount(0)
  await page.getByRole('button', { name: 'Agents and details' }).click()
  expect(await widthOf(page.getByRole('complementary'))).toBe(336)
  await onWindow(app, 'maximize')
  await expect.poll(() => page.evaluate(() => outerWidth)).toBe(1440)
  await quit(app)

  ;({ app, page } = await open())
  await expect.poll(() => onWindow(app, 'isMaximized')).toBe(true)
  await onWindow(app, 'unmaximize')
  await expect.poll(() => onWindow(app, 'getBounds')).toEqual(bounds)
})

// The display has 1440 by 900 pixels, so a scale of 2 makes it smaller than the window's usual minimum.
for (const [when, scale, note, size] of [
  ['its screen is gone', 1, '{"bounds":{"x":5000,"y":-3000,"width":1000,"height":700}}', [1000, 700]],
  ['its screen has shrunk', 2, '{"bounds":{"x":60,"y":70,"width":1300,"height":800}}', [720, 410]],
  ['its note is damaged and the screen is small', 1.25, '{"bounds":', [1152, 680]],
] as const) {
  test(`the window opens wholly on the screen when ${when}`, async ({ home, open }) => {
    mkdirSync(join(home, 'window'))
    writeFileSync(join(home, 'window', 'window.json'), note)
    const { app, page } = await open([`--force-device-scale-factor=${scale}`])
    await expect(listed(page, 'Settings')).toBeInViewport({ ratio: 1 })
    const { x, y, width, height } = await onWindow(app, 'getBounds')
    // Scaling rounds.
    expect([width, height]).toEqual(size.map((side) => expect.closeTo(side, -0.5)))
    // The window manager may move it by the width of its border.
    expect(Math.min(x, y, 1440 / scale + 5 - x - width, 900 / scale - y - height)).toBeGreaterThanOrEqual(0)
  })
}

test('"docket open" reaches the window that is open', async ({ home, open }) => {
  const [first] = seed(home, 10, 2)
  const { app, page } = await open()
  await expect(listed(page, 'Seeded session 1')).toBeVisible()
  await onWindow(app, 'minimize')
  await expect.poll(() => onWindow(app, 'isMinimized')).toBe(true)
  const docket = join(import.meta.dirname, '../../bin/docket.js')
  await promisify(execFile)(process.execPath, [docket, 'open', first.slice(0, 8), '--wait'], {
    env: environmentFor(home),
  })
  await expect(titleOf(page)).toHaveText('Seeded session 1')
  await expect.poll(() => onWindow(app, 'isMinimized')).toBe(false)
  await page.reload()
  await expect(titleOf(page)).toHaveText('Seeded session 1')
})

async function expectDenied(page, sessionId, work) {
  await expect.poll(() => eventsOf(page, sessionId, 'permission.denied')).toHaveLength(1)
  expect(await eventsOf(page, sessionId, 'permission.granted')).toEqual([])
  expect(existsSync(join(work, 'made'))).toBe(false)
}

test('closing with work running asks first, and ends a waiting request in a denial', async ({
  open,
  model,
  folder,
}) => {
  const opened = await open()
  const work = folder()
  const sessionId = await startTask(opened, await model(steps([{ calls: [bash('touch made')] }])), work)
  await nativeDialog('^Permission')
  await opened.app.evaluate(({ app }) => app.quit())
  await pressButton('^Confirm', 0)
  await expect(listed(opened.page, /Wants to run a command/)).toBeVisible()
  await quit(opened.app, confirm)

  const { page } = await open()
  await expect(listed(page, /Go .*Stopped/)).toBeVisible()
  await expectDenied(page, sessionId, work)
})

test('as on macOS, closing the window denies what waits and does not quit', async ({ open, model, folder }) => {
  const opened = await open()
  const { app, page } = opened
  const work = folder()
  const sessionId = await startTask(opened, await model(steps([{ calls: [bash('touch made')] }])), work)
  await nativeDialog('^Permission')
  await app.evaluate(({ app: running, BrowserWindow }) => {
    const [fs, { createRequire }] = [process.getBuiltinModule('node:fs'), process.getBuiltinModule('node:module')]
    const files = fs
      .globSync('out/main/*.js', { cwd: running.getAppPath() })
      .map((name) => `${running.getAppPath()}/${name}`)
    // The build names the file that holds the system's facts, and its exports, by itself.
    const file = files.find((each) => fs.readFileSync(each, 'utf8').includes('hasDock: true'))
    const system = Object.values(createRequire(file)(file)).find((each) => each.hasDock === false)
    system.hasDock = true
    BrowserWindow.getAllWindows()[0]
      .once('close', () => (system.hasDock = false))
      .close()
  })
  await confirm()
  await expect.poll(() => onWindow(app, 'isVisible')).toBe(false)
  await expectDenied(page, sessionId, work)
  await app.evaluate(({ app: running }) => running.emit('activate'))
  await expect.poll(() => onWindow(app, 'isVisible')).toBe(true)
  await expect(page.getByRole('status')).toHaveText('1 call denied · Idle')
})
