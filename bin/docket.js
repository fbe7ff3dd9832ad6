#!/usr/bin/env node
import { spawn } from 'node:child_process'
import { existsSync } from 'node:fs'
import { constants } from 'node:os'
import { fileURLToPath } from 'node:url'

const cli = new URL('../out/main/cli.js', import.meta.url)

if (!existsSync(cli)) {
  console.error('Docket has not been built yet. Run "npm run build" in its folder.')
  process.exit(1)
}

if (Number.parseInt(process.versions.node) >= 22) {
  await import(cli.href)
} else {
  // SQLite's binding needs Node 22, and Electron carries a newer one.
  const { requireElectron } = await import('./electron.js')
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: '1' }
  const child = spawn(requireElectron(), [fileURLToPath(cli), ...process.argv.slice(2)], {
    env,
    stdio: [0, 1, 2, 'ipc'],
  })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal]))
  child.on('error', (error) => {
    console.error(`Electron did not start: ${error.message}`)
    process.exit(1)
  })
}
