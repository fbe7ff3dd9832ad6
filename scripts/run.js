import { spawnSync } from 'node:child_process'
import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { cacheFolder } from '../bin/electron.js'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** A test waits for other processes about a third of its time, so one worker for each core would leave cores idle. */
export const testWorkers = Math.ceil(availableParallelism() * 1.5)

/** Tests start thousands of processes and threads, and each would compile the same code again. */
export const compileCache = { NODE_COMPILE_CACHE: join(cacheFolder, 'compiled-tests') }

/** Runs a program in the project's folder, and ends this script if it fails. */
export function run(program, args, env = {}, stdio = 'inherit') {
  const shell = process.platform === 'win32' && program === 'npm'
  const { status, error, stdout, stderr } = spawnSync(program, args, {
    cwd: root,
    stdio,
    maxBuffer: Infinity,
    env: { ...process.env, ...env },
    shell,
  })
  if (error) console.error(`Could not run ${program}: ${error.message}`)
  if (status === 0) return
  for (const output of [stdout, stderr]) if (output?.length) console.error(String(output).trimEnd())
  process.exit(status ?? 1)
}

/** Says what is going on, and shows the program's own output only if it fails. */
export function step(label, program, args, env = {}) {
  console.log(label)
  run(program, args, env, ['ignore', 'pipe', 'pipe'])
}
