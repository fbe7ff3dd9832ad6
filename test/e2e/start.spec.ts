// What the terminal shows of the window, as `npm start` opens it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { environmentFor, expect, nativeDialog, test, xdotool } from '../support/window.ts'

function start(home: string, env = {}) {
  const child = spawn(process.execPath, ['bin/docket.js', '--wait'], { env: { ...environmentFor(home), ...env } })
  let printed = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (printed += text))
  return { soFar: () => printed, ended: once(child, 'close').then(([status]) => ({ status, printed })) }
}

test('the terminal shows Docket’s own errors and a crash, and none of Chromium’s chatter', async ({ home }) => {
  // The window cannot note its place in a folder.
  mkdirSync(join(home, 'window', 'window.json'), { recursive: true })
  const { soFar, ended } = start(home)
  const window = await nativeDialog('^Docket$')
  const pid = Number(await xdotool('getwindowpid', window))
  try {
    await xdotool('windowmove', window, '10', '30')
    await expect.poll(soFar).toContain('EISDIR')
  } finally {
    process.kill(pid, 'SIGKILL')
  }
  const { status, printed } = await ended
  expect(printed).toContain('docket: The window ended unexpectedly (SIGKILL).')
  expect(printed).not.toMatch(/:(ERROR|WARNING|INFO):/)
  expect(status).toBe(1)
})

test('a window that cannot open gives Chromium’s reason', async ({ home }) => {
  expect(await start(home, { DISPLAY: 'nonsense' }).ended).toEqual({
    status: 1,
    printed: expect.stringMatching(/Missing X server[^]*The window did not open/),
  })
})
