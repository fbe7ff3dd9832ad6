// Electron's security checklist, as far as it applies. test/packaging/archive.spec.ts tests the fuses.
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { test as base, expect } from '../support/window.ts'

const test = base.extend({
  /** A port that counts who comes. */
  // oxlint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  async outside({}, provide) {
    const outside = { visits: 0, url: '', host: '' }
    const server = createServer((socket) => (outside.visits++, socket.destroy()))
    await once(server.listen(0, '127.0.0.1'), 'listening')
    const datagrams = createSocket('udp4', () => outside.visits++).bind(server.address().port, '127.0.0.1')
    outside.host = `127.0.0.1:${server.address().port}`
    outside.url = `http://${outside.host}/`
    await provide(outside)
    server.close()
    datagrams.close()
  },
  async opened({ open }, provide) {
    const opened = await open()
    await opened.page.getByRole('button').first().waitFor()
    await provide(opened)
  },
})

test('the page is sandboxed and isolated, and has only the bridge', async ({ opened: { app, page } }) => {
  const preferences = await app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  )
  expect(preferences).toMatchObject({
    sandbox: true,
    contextIsolation: true,
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    webSecurity: true,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    enableBlinkFeatures: '',
    webviewTag: false,
  })
  expect(await page.evaluate(() => ['require', 'process', 'Buffer'].filter((name) => name in globalThis))).toEqual([])
  expect(await page.evaluate(() => Object.keys(window.docket).sort())).toEqual(['invoke', 'on', 'onNotice', 'pathOf'])
  // Electron's own event object would lead back to ipcRenderer.
  const heard = page.evaluate(() => new Promise((resolve) => window.docket.onNotice((...args) => resolve(args))))
  await page.evaluate(() => window.docket.invoke('settings.setPreferences', { theme: 'dark' }))
  expect(await heard).toEqual([expect.objectContaining({ type: 'changed' })])
})

test('the content security policy stops inline code, eval, frames and connections', async ({ opened, outside }) => {
  await opened.page.evaluate((url) => {
    globalThis.stopped = new Set()
    addEventListener('securitypolicyviolation', (event) => globalThis.stopped.add(event.effectiveDirective))
    document.body.insertAdjacentHTML(
      'beforeend',
      `<img src="${url}" onerror="ran = true"><iframe src="${url}"></iframe><style>*{color:red}</style><base href="${url}">`,
    )
    document.body.append(Object.assign(document.createElement('script'), { text: 'ran = true' }))
    // oxlint-disable-next-line typescript/no-implied-eval -- It must be refused.
    setTimeout('ran = true')
    fetch(url).catch(() => undefined)
  }, outside.url)
  await expect
    .poll(() => opened.page.evaluate(() => [...globalThis.stopped]))
    .toEqual(
      expect.arrayContaining(
        'base-uri connect-src frame-src img-src script-src script-src-attr script-src-elem style-src-elem'.split(' '),
      ),
    )
  expect([await opened.page.evaluate(() => 'ran' in globalThis), outside.visits]).toEqual([false, 0])
})

test("the page's protocol serves its own files only, and file: is closed", async ({
  opened: { app, page },
  folder,
}) => {
  expect(page.url()).toMatch(/^docket-app:/)
  expect(await page.evaluate(() => isSecureContext)).toBe(true)
  const file = join(folder(), 'private.txt')
  writeFileSync(file, 'private')
  const statusOf = (url: string) =>
    app.evaluate(({ net }, url) => net.fetch(url).then(({ status }) => status, String), url)
  expect(await statusOf(page.url())).toBe(200)
  for (const path of [
    '../main/app.js',
    '..%2fmain%2fapp.js',
    '..%5cmain%5capp.js',
    '%2e%2e/main/app.js',
    'assets/',
    file,
  ])
    expect(await statusOf(`docket-app://page/${path}`), path).toBe(404)
  expect(await statusOf('docket-app://other/index.html')).toBe(404)
  const loading = app.evaluate(
    ({ BrowserWindow }, url) => new BrowserWindow({ show: false }).loadURL(url).catch(String),
    pathToFileURL(file).href,
  )
  expect(await loading).toContain('ERR_BLOCKED_BY_CLIENT')
})

test('Chromium reaches no network, even where the policy does not apply', async ({
  opened: { app, page },
  outside,
}) => {
  const failure = await app.evaluate(({ net }, url) => net.fetch(url).catch(String), outside.url)
  expect(failure).toContain('ERR_BLOCKED_BY_CLIENT')
  await page.evaluate(async (host) => {
    const iceServers = [{ urls: [`stun:${host}`, `turn:${host}?transport=tcp`], username: 'a', credential: 'b' }]
    const peer = new RTCPeerConnection({ iceServers })
    peer.createDataChannel('out')
    await peer.setLocalDescription()
    await new Promise((resolve) => (peer.onicecandidate = ({ candidate }) => candidate ?? resolve(null)))
  }, outside.host)
  expect(outside.visits).toBe(0)
})

test('Chromium asks for nothing by itself', async ({ open, folder }) => {
  const file = join(folder(), 'net.json')
  const { app, page } = await open([`--log-net-log=${file}`])
  await page.getByRole('button').first().waitFor()
  await app.close()
  const { constants, events } = JSON.parse(readFileSync(file, 'utf8'))
  const { REQUEST_ALIVE, HOST_RESOLVER_MANAGER_REQUEST, TCP_CONNECT, UDP_CONNECT } = constants.logEventTypes
  const outgoing = [REQUEST_ALIVE, HOST_RESOLVER_MANAGER_REQUEST, TCP_CONNECT, UDP_CONNECT]
  expect(outgoing).not.toContain(undefined)
  expect(events.filter(({ type }) => outgoing.includes(type))).toEqual([])
})

test('the page cannot open a window, leave, download, or get a permission', async ({
  opened: { app, page },
  outside,
}) => {
  expect(await page.evaluate((url) => window.open(url), outside.url)).toBeNull()
  expect(await page.evaluate(() => Notification.requestPermission())).toBe('denied')
  for (const name of ['geolocation', 'camera', 'microphone', 'clipboard-read'])
    expect(await page.evaluate(async (name) => (await navigator.permissions.query({ name })).state, name)).toBe(
      'denied',
    )

  const prevented = (event: string, code: string) =>
    app.evaluate(
      ({ BrowserWindow }, [event, code]) =>
        new Promise((resolve) => {
          const { webContents } = BrowserWindow.getAllWindows()[0]
          const source = event === 'will-download' ? webContents.session : webContents
          source.once(event, ({ defaultPrevented }) => resolve(defaultPrevented))
          void webContents.executeJavaScript(code, true)
        }),
      [event, code],
    )
  const download = "Object.assign(document.createElement('a'), { href: 'data:,x', download: 'x' }).click()"
  expect(await prevented('will-download', download)).toBe(true)
  for (const url of [outside.url, 'docket-app://page/other.html'])
    expect(await prevented('will-navigate', `location.href = '${url}'`)).toBe(true)
  expect([app.windows().length, outside.visits]).toEqual([1, 0])
})

test('the main process checks the sender and the shape of a message', async ({ opened: { app, page } }) => {
  const answerTo = (name: string, input: unknown) =>
    page.evaluate(
      ([name, input]) =>
        window.docket.invoke(name, input).then(
          () => 'answered',
          (error) => error.message,
        ),
      [name, input],
    )
  expect(await answerTo('settings.get', {})).toBe('answered')
  for (const [name, input, refusal] of [
    [
      'sessions.prompt',
      { sessionId: 'x', prompt: 7 },
      /malformed "sessions.prompt"[^]*Reload[^]*expected string[^]*prompt/,
    ],
    ['requests.deny', { requestId: 'x', allow: true }, /Unrecognized key: "allow"/],
    ['settings.get', 7, /malformed/],
    ['links.open', {}, /malformed/],
    ...['requests.allow', 'constructor', '__proto__', null].map((unknown) => [unknown, {}, /no such message/]),
  ])
    expect(await answerTo(name, input), name).toMatch(refusal)

  const fromStranger = await app.evaluate(async ({ BrowserWindow }, preload) => {
    const stranger = new BrowserWindow({ show: false, webPreferences: { preload } })
    await stranger.loadURL('data:text/html,stranger')
    return stranger.webContents.executeJavaScript(
      "docket.invoke('settings.get', {}).then(() => 'answered', () => 'refused')",
    )
  }, resolve('out/preload/index.cjs'))
  expect(fromStranger).toBe('refused')
})

test('only http and https addresses are handed to the system', async ({ opened: { app, page }, outside }) => {
  await app.evaluate(({ shell }) => {
    globalThis.handed = []
    shell.openExternal = async (url) => void globalThis.handed.push(url)
  })
  const refused = [
    'file:///tmp/x',
    'javascript:1',
    'smb://127.0.0.1/x',
    'ms-msdt:/id',
    '\\\\127.0.0.1\\x',
    '--help',
    'data:,x',
  ]
  for (const url of [...refused, outside.url])
    await page.evaluate((url) => window.docket.invoke('links.open', { url }).catch(() => undefined), url)
  expect(await app.evaluate(() => globalThis.handed)).toEqual([outside.url])
})
