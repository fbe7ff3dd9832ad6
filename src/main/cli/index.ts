import { Command, CommanderError } from 'commander'
import { codeOf, DocketError, messageOf } from '../../shared/errors.ts'
import { dataFolder } from '../platform/paths.ts'
import { explainFailure } from '../store/failures.ts'
import { VERSION } from '../platform/version.ts'
import { connectKeyboard } from '../platform/terminal.ts'
import { registerAttachCommands } from './attach/index.ts'
import { registerAuditCommands } from './audit/index.ts'
import { registerBlameCommands } from './blame/index.ts'
import { registerChangeCommands } from './changes/index.ts'
import { registerDoctorCommand } from './doctor.ts'
import { registerImportCommand } from './import/index.ts'
import { registerLandingCommands } from './landing/index.ts'
import { registerOpenCommands } from './open.ts'
import { terminalSafe, warn } from './output.ts'
import { registerRunCommand } from './session/index.ts'
import { registerServeCommand } from './serve.ts'
import { registerViewCommands } from './views/index.ts'
import { registerRuleCommands } from './rules/index.ts'
import { registerUpkeepCommands } from './upkeep/index.ts'
import { registerSearchCommand } from './search/index.ts'
import { registerExportCommands } from './export/index.ts'
import { registerLedgerCommand } from './ledger/index.ts'
import { registerUsageCommand } from './usage/index.ts'
import { registerEraseCommands } from './erase/index.ts'
import { registerEvidenceCommands } from './evidence/index.ts'

// This was only for starting this process; the window and the agent's commands must not inherit it.
delete process.env.ELECTRON_RUN_AS_NODE

if (process.versions.electron) connectKeyboard()

// On Node 20 a launcher stands in front of this process. When that is killed, so is this.
process.channel?.unref()
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))

const program = new Command('docket')
  .description('Run coding agents and keep a record that anyone can verify.')
  .version(VERSION)
  .showHelpAfterError('Add --help to see what this command takes.')
  .enablePositionalOptions()
  .configureOutput({ outputError: (message, write) => write(terminalSafe(message)) })
  .exitOverride()

registerOpenCommands(program)
registerRunCommand(program)
registerAttachCommands(program)
registerServeCommand(program)
registerViewCommands(program)
registerChangeCommands(program)
registerBlameCommands(program)
registerLandingCommands(program)
registerRuleCommands(program)
registerImportCommand(program)
registerSearchCommand(program)
registerExportCommands(program)
registerAuditCommands(program)
registerEvidenceCommands(program)
registerLedgerCommand(program)
registerUsageCommand(program)
registerEraseCommands(program)
registerUpkeepCommands(program)
registerDoctorCommand(program)

try {
  await program.parseAsync(process.argv, { from: 'node' })
} catch (thrown) {
  const error = explainFailure(thrown, dataFolder())
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2
  } else {
    // An error with a code comes from Docket, SQLite or the system and explains itself. Anything else is a bug.
    const isBug = error instanceof Error && !codeOf(error)
    warn(`docket: ${isBug ? error.stack : messageOf(error)}`)
    if (isBug) (await import('../store/error-log.ts')).logError(error)
    process.exitCode = error instanceof DocketError && error.code === 'usage' ? 2 : 1
  }
}
