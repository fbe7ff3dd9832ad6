import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Verification } from '../../../shared/audit/record.ts'
import { describeVerification, words } from '../../../shared/audit/words.ts'
import { DocketError } from '../../../shared/errors.ts'
import { oneLine } from '../../../shared/text.ts'
import type { Expectations } from '../../audit/verify/expectations.ts'
import { verifyFile } from '../../audit/verify/file.ts'
import { inert, print, printJson, styled } from '../output.ts'

export interface VerifyFlags extends Expectations {
  keep?: boolean
  json?: boolean
}

type Result = Verification & { keptAs?: string }

async function check(target: string, { key, receipt, keep }: VerifyFlags): Promise<Result> {
  const isFile = existsSync(target) || /[\\/]|\.jsonl?$/.test(target)
  // A file needs no database, and so no data folder.
  if (isFile && !keep) return verifyFile(target, { key, receipt })
  if (!isFile && keep) throw new DocketError('usage', '--keep goes with a file.')
  const { watched, withAuditThread } = await import('./running.ts')
  return withAuditThread((store, work) =>
    watched('Verifying', async (...watch) => {
      if (!isFile) return work.verify(await store.write.resolveSessionId(target), { key, receipt }, ...watch)
      const { verification, sessionId } = await work.receive(resolve(target), { key, receipt }, ...watch)
      return { ...verification, keptAs: sessionId }
    }),
  )
}

export async function verify(target: string, flags: VerifyFlags): Promise<void> {
  const result = await check(target, flags)
  if (!result.ok) process.exitCode = 1
  if (flags.json) return printJson(result)
  if (result.problem)
    return print(`${styled('red', 'Does not verify.')} ${words.line(result.problem.line)}: ${result.problem.reason}`)
  print(
    `${styled('green', words.intact)}: ${words.events(result.events)} of session ${inert(oneLine(result.sessionId ?? '', 100))}`,
  )
  for (const line of describeVerification(result)) print(`  ${line}`)
  if (result.signedAt) print(`  Sealed at ${result.signedAt}, by the signer’s clock`)
  print(`  Receipt: ${result.receipt}`)
  if (result.keptAs) print(`  Kept as ${result.keptAs}. "docket open ${result.keptAs}" shows it.`)
}
