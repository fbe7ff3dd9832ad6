// The entry of out/docket-verify.mjs, which runs alone on plain Node 20.
import { Command, CommanderError } from 'commander'
import type { Verification } from '../../shared/audit/record.ts'
import { describeVerification, verdictOf, words } from '../../shared/audit/words.ts'
import { codeOf, DocketError, messageOf } from '../../shared/errors.ts'
import { plural } from '../../shared/i18n.ts'
import { oneLine } from '../../shared/text.ts'
import type { KeyNames } from '../chain/evidence/keys.ts'
import { verifyFile } from '../chain/verify/file.ts'
import { auditFilesIn, checkSigner } from '../chain/verify/many.ts'
import { type KeyFlags, listedKeys, registerCheckCommand, withKeyOptions } from './evidence/check.ts'
import { print, printJson, terminalSafe, warn } from './output.ts'

interface Flags extends KeyFlags {
  receipt?: string
  json?: boolean
}

function describe(file: string, result: Verification, keys?: KeyNames): string {
  const { problem, events, sessionId, fingerprint } = result
  if (problem) return `${file}: Does not verify. ${words.line(problem.line)}: ${problem.reason}`
  const name = keys?.get(fingerprint ?? '')
  return [
    `${file}: ${verdictOf(result)}: ${words.events(events)} of session ${oneLine(sessionId ?? '', 100)}${name ? `, signed by ${name}` : ''}`,
    ...describeVerification(result, {}),
    `Receipt: ${result.receipt}`,
    words.aboutReceipt,
  ].join('\n  ')
}

function verifyFiles(paths: string[], flags: Flags): void {
  const [keys, files] = [listedKeys(flags), auditFilesIn(paths)]
  let failed = 0
  for (const file of files) {
    try {
      const result = checkSigner(verifyFile(file, { receipt: flags.receipt }), keys)
      if (!result.ok) failed++
      if (flags.json) printJson({ file, ...result })
      else print(terminalSafe(describe(file, result, keys)))
    } catch (error) {
      // A file that cannot be read fails, and the others are still checked.
      if (codeOf(error) === 'usage') throw error
      failed++
      if (flags.json) printJson({ file, ok: false, problem: { line: 0, code: 'unreadable', reason: messageOf(error) } })
      else print(terminalSafe(`${file}: ${messageOf(error)}`))
    }
  }
  if (files.length > 1) warn(`${plural(files.length, 'file')} checked, ${failed || 'none'} failed.`)
  if (failed > 0) process.exitCode = 1
}

const program = new Command('docket-verify')
  .description('Verify Docket’s audit files, or the evidence of commits.')
  .showHelpAfterError('Add --help to see what this command takes.')
  .enablePositionalOptions()
  .configureOutput({ outputError: (message, write) => write(terminalSafe(message)) })
  .exitOverride()

withKeyOptions(program)
  .argument('<file...>', 'audit files, or folders of them')
  .option('--receipt <receipt>', 'require the record that this receipt was made for')
  .option('--json', 'print one JSON object per file')
  .action(verifyFiles)
  // Otherwise `--key K check RANGE` would pass with no signer checked.
  .hook('preSubcommand', () => {
    if (Object.keys(program.opts()).length > 0) throw new DocketError('usage', 'Put the options after "check".')
  })
registerCheckCommand(program)

try {
  await program.parseAsync()
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2
  } else {
    warn(`docket-verify: ${messageOf(error)}`)
    process.exitCode = codeOf(error) === 'usage' ? 2 : 1
  }
}
