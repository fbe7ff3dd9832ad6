import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { fileURLToPath } from 'node:url'
import { findElectron } from '../../bin/electron.js'

export const CLI = fileURLToPath(new URL('../../out/main/cli.js', import.meta.url))

interface Options {
  env?: NodeJS.ProcessEnv
  cwd?: string
  input?: string
  /** A command that starts it, such as `unshare -U`. */
  via?: string[]
}

/** Starts the built command line, on Electron's Node. `output` fills as it runs. */
export function startDocket(args: string[], { env, cwd, input, via = [] }: Options = {}) {
  const [program, ...rest] = [...via, findElectron(), CLI, ...args]
  const child = spawn(program, rest, {
    cwd,
    env: { ...process.env, ...env, ELECTRON_RUN_AS_NODE: '1' },
  })
  const output = { stdout: '', stderr: '' }
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text))
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text))
  child.stdin.end(input)
  const finished = once(child, 'close').then(([status]) => ({
    status,
    ...output,
    /** Standard output, one JSON value per line. */
    get json() {
      return output.stdout
        .split('\n')
        .filter(Boolean)
        .map((line) => JSON.parse(line))
    },
  }))
  return { child, output, finished }
}

export const docket = (args: string[], options?: Options) => startDocket(args, options).finished
