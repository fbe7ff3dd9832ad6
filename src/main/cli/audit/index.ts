import { type Command, Option } from 'commander'
import type { AcceptFlags } from './accept.ts'
import type { VerifyFlags } from './verify.ts'

export function registerAuditCommands(program: Command): void {
  program
    .command('verify')
    .description('check that an audit file, or a stored session, is unchanged')
    .argument('[file-or-id]', 'an audit file, or the start of a session’s id')
    .addOption(
      new Option('--all', 'check every stored session, and name the missing ones').conflicts(['keep', 'receipt']),
    )
    .option('--key <fingerprint>', 'require this signer')
    .option('--receipt <receipt>', 'require the record that this receipt was made for')
    .option('--keep', 'add a file that verifies to the sessions here, read-only')
    .option('--json', 'print the result as JSON')
    .action(async (target: string | undefined, flags: VerifyFlags) =>
      (await import('./verify.ts')).verify(target, flags),
    )
  program
    .command('accept')
    .description('accept, on the record, a session that lacks what was signed, as after putting a backup back')
    .argument('[id]', 'the session')
    .option('--all', 'every such session, and the loss of the missing ones')
    .option('--reason <text>', 'for the note on record')
    .option('--yes', 'do not ask first')
    .option('--json', 'print one JSON object per accepted session')
    .action(async (id: string | undefined, flags: AcceptFlags) => (await import('./accept.ts')).accept(id, flags))
  program
    .command('key')
    .description('print the fingerprint of this installation’s signing key')
    .option('--replace', 'make a new key, when the old one is lost for good')
    .option('--yes', 'do not ask first')
    .option('--json', 'print it as JSON')
    .action(async (flags: { json?: boolean }) => (await import('./key.ts')).key(flags))
}
