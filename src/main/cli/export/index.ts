import { type Command, Option } from 'commander'
import { EXPORT_FORMATS } from '../../../shared/audit/record.ts'
import { DocketError } from '../../../shared/errors.ts'
import type { ExportFlags } from './export.ts'
import type { Selection } from './many.ts'
import { day, seqs } from '../arguments.ts'

function registerTracingCommands(program: Command): void {
  const load = (): Promise<typeof import('./tracing.ts')> => import('./tracing.ts')
  const tracing = program.command('tracing').description('send finished runs to an OpenTelemetry endpoint')
  tracing
    .command('status', { isDefault: true })
    .description('say where runs are sent, and how many wait')
    .option('--json', 'print it as JSON')
    .action(async (flags: { json?: boolean }) => (await load()).status(flags))
  tracing
    .command('on')
    .description('send every live run that ends from now on')
    .argument('<url>', 'an OTLP/HTTP endpoint, such as http://localhost:4318')
    .option('--include-content', 'add prompts, replies, arguments and results')
    .action(async (url: string, flags: { includeContent?: boolean }) => (await load()).set(url, flags))
  tracing
    .command('off')
    .description('stop sending')
    .action(async () => (await load()).set(null, {}))
  tracing
    .command('send')
    .description('send the runs that wait')
    .action(async () => (await load()).send({ required: true }))
  program.hook('postAction', async (_, command) => {
    if (command.name() === 'run') await (await load()).send({ required: false })
  })
}

export function registerExportCommands(program: Command): void {
  program
    .command('export')
    .description('write a session as a signed audit file, a report or a trace')
    .argument('[id]', 'the session, or the start of its id')
    .option('--all', 'in place of an id: every session, to the folder --out')
    .option('--project <folder>', 'in place of an id: the sessions of this project')
    .option('--since <date>', 'in place of an id: those active from this day on', day(0))
    .option('--until <date>', 'in place of an id: those active up to and including this day', day(1))
    .addOption(new Option('--format <format>', 'what to write').choices(EXPORT_FORMATS).default('audit'))
    .option('--withhold <seq>', 'leave this event’s content out; repeatable', seqs)
    .option('--withhold-output', 'leave all tool output out')
    .option('--out <file>', 'where to write (default: standard output)')
    .addOption(new Option('--language <language>', 'the language of a report (default: en)').choices(['en', 'zh']))
    .option('--include-content', 'with otlp: add prompts, replies, arguments and results')
    .addOption(new Option('--endpoint <url>', 'with otlp: send the trace here').conflicts('out'))
    .option('--json', 'with --out: print what was written as JSON')
    .action(async (id: string | undefined, { all, project, since, until, ...asked }: ExportFlags & Selection) => {
      // The window's choice to include content does not apply to the command.
      const flags = { includeContent: false, ...asked }
      if ((id === undefined) === [all, project, since, until].every((given) => given === undefined))
        throw new DocketError('usage', 'Give a session’s id, or else --all, --project, --since or --until.')
      if (id === undefined) await (await import('./many.ts')).exportMany({ project, since, until }, flags)
      else await (await import('./export.ts')).exportCommand(id, flags)
    })
  registerTracingCommands(program)
}
