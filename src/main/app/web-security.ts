// What the page can reach: its own files, and nothing else.
import { readFileSync } from 'node:fs'
import { extname, join } from 'node:path'
import { app, protocol, type ProtocolResponse, type Session, type WebContents } from 'electron'
import { packageRoot } from '../platform/paths.ts'

// A page on file:// could read any file.
const SCHEME = 'docket-app'
export const PAGE_URL = `${SCHEME}://page/index.html`

/** The build makes no other names, and none of these can lead out of its folder. */
const OWN_FILE = /^\/(?:assets\/)?[\w-][\w.-]*$/

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
}

function readOwnFile(host: string, path: string): Buffer | undefined {
  try {
    return host === 'page' && OWN_FILE.test(path) ? readFileSync(join(packageRoot, 'out/renderer', path)) : undefined
  } catch {
    return undefined
  }
}

function serve(url: string): ProtocolResponse {
  const { host, pathname } = URL.parse(url) ?? { host: '', pathname: '' }
  const data = readOwnFile(host, pathname)
  if (!data) return { statusCode: 404, data: Buffer.alloc(0) }
  return {
    data,
    headers: {
      'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream',
      'x-content-type-options': 'nosniff',
      // The page's full policy is in its HTML, which workers do not inherit.
      'content-security-policy': "script-src 'self'; connect-src 'none'; frame-ancestors 'none'",
    },
  }
}

function confineSession(session: Session): void {
  // oxlint-disable-next-line typescript/no-deprecated -- `handle` loads Node's whole HTTP client, a tenth of the launch.
  session.protocol.registerBufferProtocol(SCHEME, ({ url }, answer) => answer(serve(url)))
  session.webRequest.onBeforeRequest(
    { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*', 'file:///*'] },
    (_, answer) => answer({ cancel: true }),
  )
  session.setPermissionRequestHandler((_contents, _permission, answer) => answer(false))
  session.setPermissionCheckHandler(() => false)
  session.on('will-download', (event) => event.preventDefault())
  // The spell checker would download a dictionary for each of its languages.
  session.setSpellCheckerLanguages([])
  session.setSpellCheckerEnabled(false)
}

function confineContents(contents: WebContents): void {
  contents.setWindowOpenHandler(() => ({ action: 'deny' }))
  contents.on('will-attach-webview', (event) => event.preventDefault())
  contents.on('will-navigate', (event) => {
    if (event.url.split('#')[0] !== PAGE_URL) event.preventDefault()
  })
  // WebRTC is subject neither to the page's policy nor to the filter on requests.
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp')
}

/** Must run before Electron is ready. */
export function confinePages(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: SCHEME, privileges: { standard: true, secure: true, codeCache: true } },
  ])
  // Models are reached through Node and the runtime, so Chromium itself needs no address and no proxy.
  app.commandLine.appendSwitch('host-resolver-rules', 'MAP * ~NOTFOUND')
  app.commandLine.appendSwitch('no-proxy-server')
  app.on('session-created', confineSession)
  app.on('web-contents-created', (_, contents) => confineContents(contents))
}
