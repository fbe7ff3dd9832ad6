// Everything a fresh checkout needs. Each step is skipped when it has been done.
import { existsSync, lstatSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { requireElectron } from '../bin/electron.js'
import { root, step } from './run.js'
import { installSystemPackages } from './system-packages.js'

function installDependencies() {
  // `npm ci` would empty the folder that a link leads to, which belongs to another checkout.
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) return
  const stamp = join(root, 'node_modules/.package-lock.json')
  if (!existsSync(stamp) || statSync(stamp).mtimeMs < statSync(join(root, 'package-lock.json')).mtimeMs) {
    step('Installing libraries…', 'npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'])
  }
}

const build = () => step('Building Docket…', 'npm', ['run', '--silent', 'build'])

/** Tests start the built command, threads and window, so the build must hold the source as it is now. */
export function buildIfOutdated() {
  const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0
  const builtAt = Math.min(...['out/main/cli.js', 'out/renderer/index.html', 'out/docket-verify.mjs'].map(changedAt))
  const sources = readdirSync(join(root, 'src'), { recursive: true, encoding: 'utf8' }).map((name) => `src/${name}`)
  if ([...sources, 'electron.vite.config.ts'].some((path) => changedAt(path) > builtAt)) build()
}

export async function install(systemPackages) {
  installSystemPackages(systemPackages)
  installDependencies()
  await requireElectron()
}

export async function setUp(systemPackages) {
  await install(systemPackages)
  build()
}
