// The programs that Docket is measured against. Each is installed once, and its folder appears whole or not at all.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { cacheFolder } from '../../../bin/electron.js'
import { root } from './processes.ts'

const CCUSAGE = 'ccusage@20.0.24'
const RELEASE = 'f7a060c'

const run = (cwd: string, program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd, stdio: ['ignore', 'ignore', 'inherit'] })

const npm = (cwd: string, ...args: string[]) =>
  run(cwd, 'npm', ...args, '--prefix', cwd, '--ignore-scripts', '--no-audit', '--no-fund', '--loglevel', 'error')

function cached(name: string, install: (folder: string) => unknown) {
  const folder = join(cacheFolder, name)
  if (existsSync(folder)) return folder
  console.error(`Installing ${name} into ${cacheFolder}. This happens once.`)
  mkdirSync(cacheFolder, { recursive: true })
  const staging = mkdtempSync(join(cacheFolder, 'download-'))
  install(staging)
  renameSync(staging, folder)
  return folder
}

function buildRelease(folder: string) {
  run(root, 'git', 'archive', '--output', join(folder, 'source.tar'), RELEASE)
  run(folder, 'tar', '-xf', 'source.tar')
  npm(folder, 'ci')
  npm(folder, 'run', 'build')
}

/** Returns the scripts that start the peers. */
export function installPeers() {
  const ccusage = cached(CCUSAGE, (folder) => npm(folder, 'install', CCUSAGE))
  return {
    ccusage: join(ccusage, 'node_modules/.bin/ccusage'),
    release: join(cached(`release-${RELEASE}`, buildRelease), 'bin/docket.js'),
  }
}
