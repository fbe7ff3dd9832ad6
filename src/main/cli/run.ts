import { type Command, Option } from 'commander'
import { MODES } from '../../shared/permissions.ts'
import type { RunOptions } from './run-task.ts'

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]

export function registerRunCommand(program: Command): void {
  program
    .command('run')
    .description('run a task; with no terminal, whatever would ask for permission is denied')
    .argument('<prompt>', 'what to do, or - to read it from standard input')
    .option('--cwd <dir>', 'the folder to work in (default: this one)')
    .option('--base-url <url>', 'an endpoint of your own; its key comes from DOCKET_API_KEY')
    .addOption(
      new Option('--api <kind>', 'the API that --base-url speaks (default: openai)').choices([
        'openai',
        'anthropic',
        'azure',
      ]),
    )
    .option('--model <name>', 'the model to use')
    .option('--allow <rule>', 'allow what this rule covers, such as "shell(npm test *)"; repeatable', collect)
    .option('--deny <rule>', 'deny what this rule covers, also in later resumes; repeatable', collect)
    .addOption(new Option('--mode <mode>', 'how much needs no asking (default: ask)').choices(MODES))
    .option('--sandbox', 'run commands in the sandbox')
    .option('--resume <id>', 'continue a session')
    .option('--json', 'print every event as it happens, one JSON object per line')
    .action(async (prompt: string, options: RunOptions) => (await import('./run-task.ts')).runTask(prompt, options))
}
