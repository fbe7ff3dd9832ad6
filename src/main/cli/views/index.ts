import type { Command } from 'commander'
import { JSON_LINES, SESSION_ID } from '../arguments.ts'
import type { ViewOptions } from './views.ts'

export function registerViewCommands(program: Command): void {
  program
    .command('list')
    .description('list sessions, newest first')
    .option(...JSON_LINES)
    .action(async (options: ViewOptions) => (await import('./views.ts')).list(options))
  program
    .command('show')
    .description("show a session's totals")
    .argument(...SESSION_ID)
    .option(...JSON_LINES)
    .action(async (id: string, options: ViewOptions) => (await import('./views.ts')).show(id, options))
  program
    .command('calls')
    .description("list a session's tool calls, and who decided each")
    .argument(...SESSION_ID)
    .option(...JSON_LINES)
    .action(async (id: string, options: ViewOptions) => (await import('./views.ts')).calls(id, options))
}
