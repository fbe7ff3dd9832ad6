import { spawn } from 'node:child_process'
import { once } from 'node:events'
import type { Command } from 'commander'
import { DocketError } from '../../shared/errors.ts'
import { packageRoot } from '../paths.ts'
import { resolveSessionId } from '../store/sessions.ts'
import { withDatabase } from './database.ts'

async function openWindow(args: string[], wait = false): Promise<void> {
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new DocketError(
      'no-display',
      'There is no display to open the window on. "docket --help" lists what works without one.',
    )
  }
  const { requireElectron, windowFlags } = await import('../../../bin/electron.js')
  const [program, ...app] = packageRoot.includes('app.asar') ? [process.execPath] : [requireElectron(), packageRoot]
  const window = spawn(
    program,
    [...app, ...windowFlags, ...args],
    wait ? { stdio: 'inherit' } : { stdio: 'ignore', detached: true },
  )
  await once(window, 'spawn')
  if (wait) process.exitCode = ((await once(window, 'exit'))[0] as number | null) ?? 1
  else window.unref()
}

export function registerOpenCommands(program: Command): void {
  const wait = ['--wait', 'stay until the window closes, and show its log'] as const
  program
    .option(...wait)
    .allowExcessArguments()
    .action(async (options: { wait?: boolean }) => {
      if (program.args.length > 0) program.error(`error: unknown command '${program.args[0]}'`)
      await openWindow([], options.wait)
    })
  // Only the bare command needs this, to tell a mistyped subcommand from a stray argument.
  program.hook('preSubcommand', (_, command) => void command.allowExcessArguments(false))
  program
    .command('open')
    .description('open the window at a session')
    .argument('[id]', "a session's id, or a unique start of it")
    .option(...wait)
    .action(async (id: string | undefined, options: { wait?: boolean }) => {
      const args = id === undefined ? [] : [`--session=${await withDatabase((db) => resolveSessionId(db, id))}`]
      await openWindow(args, options.wait)
    })
}
