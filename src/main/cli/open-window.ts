import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { openSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { requireElectron, windowFlags } from '../../../bin/electron.js'
import { DocketError } from '../../shared/errors.ts'
import { dataFolder, packageRoot, privateFolder } from '../platform/paths.ts'
import { system } from '../platform/system.ts'

const packaged = packageRoot.includes('app.asar')
const inAppImage = packaged && Boolean(process.env.APPIMAGE)

/** Chromium's sandbox needs user namespaces, which Ubuntu 24.04 withholds, or else a helper that belongs to root. */
function sandboxAdvice(program: string): string | undefined {
  if (system.name !== 'linux' || !spawnSync('unshare', ['--user', '--map-root-user', 'true']).status) return undefined
  const cause = "This system restricts user namespaces, as Ubuntu 24.04 does, so the window's sandbox cannot start."
  if (inAppImage) return `${cause} An AppImage cannot do without them: install the deb or the tar.gz instead.`
  const helper = `'${join(dirname(program), 'chrome-sandbox').replaceAll("'", "'\\''")}'`
  return `${cause} Run this once, then try again:\n\n  sudo chown root:root ${helper} && sudo chmod 4755 ${helper}\n`
}

/** Chromium logs harmless things as errors, such as a missing D-Bus or GPU. This leaves only its fatal ones. */
const QUIET = '--log-level=3'

/** Returns once the window has opened, or with `wait` once it has closed. */
export async function openWindow(
  args: string[],
  wait: boolean,
  quiet = !process.env.ELECTRON_ENABLE_LOGGING,
): Promise<void> {
  if (system.name === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new DocketError(
      'no-display',
      'There is no display to open the window on. "docket --help" lists what works without one.',
    )
  }
  const [program, ...app] = packaged ? [process.execPath] : [await requireElectron(), packageRoot]
  // An AppImage's files are there only while this process lives.
  const stay = wait || inAppImage
  const logFile = join(privateFolder(dataFolder()), 'window.log')
  const log = stay ? 'inherit' : openSync(logFile, 'w', 0o600)
  const window = spawn(program, [...app, ...windowFlags, ...(quiet ? [QUIET] : []), ...args], {
    stdio: ['ignore', log, log, 'ipc'],
    detached: !stay,
  })
  const exited = once(window, 'exit') as Promise<[code: number | null, signal: string | null]>
  // It also exits with 0 when it has handed over to a window that was already open.
  const [code, signal] = await Promise.race([once(window, 'message').then(() => [0, null]), exited])
  if (code !== 0) {
    const details = stay ? '' : readFileSync(logFile, 'utf8').trimEnd()
    const advice = signal ? sandboxAdvice(program) : undefined
    // Chromium's reason for giving up, such as a display that does not answer, is among the errors that were left out.
    if (signal && quiet && !advice) return openWindow(args, wait, false)
    throw new DocketError('no-window', advice ?? `The window did not open (${signal ?? `status ${code}`}).\n${details}`)
  }
  if (window.connected) window.disconnect()
  if (!stay) return window.unref()
  const [status, endedBy] = await exited
  if (status === null) throw new DocketError('window-crashed', `The window ended unexpectedly (${endedBy}).`)
  process.exitCode = status
}
