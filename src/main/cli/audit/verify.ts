import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { isHeadProblem, type Verification } from '../../../shared/audit/record.ts'
import { describeVerification, verdictOf, words } from '../../../shared/audit/words.ts'
import { DocketError } from '../../../shared/errors.ts'
import { plural } from '../../../shared/i18n.ts'
import { oneLine } from '../../../shared/text.ts'
import type { Expectations } from '../../chain/verify/expectations.ts'
import { verifyFile } from '../../chain/verify/file.ts'
import { ticker } from '../../platform/progress.ts'
import { resolveStoredOrMissing } from '../../store/heads.ts'
import { withDatabase } from '../database.ts'
import { terminalSafe, print, printJson, showProgress, showStatusLine, styled, warn } from '../output.ts'
import { AGENT_NAMES } from '../../agents/registry.ts'

export interface VerifyFlags extends Expectations {
  all?: boolean
  keep?: boolean
  json?: boolean
}

type Result = Verification & { keptAs?: string }

/** In this thread, since starting another would take a fifth longer. Ctrl+C simply ends it: there is nothing to clean up. */
async function checkStored(id: string, expectations: Expectations): Promise<Result> {
  const [{ checkSession }, { withMark }] = await Promise.all([
    import('../../audit/check.ts'),
    import('../../seals/key.ts'),
  ])
  const tick = ticker(undefined, showProgress('Verifying'))
  return withDatabase(
    async (db) => checkSession(await withMark(db), resolveStoredOrMissing(db, id), expectations, tick),
    {
      asStored: true,
    },
  ).finally(() => showStatusLine(''))
}

async function check(target: string, { key, receipt, keep }: VerifyFlags): Promise<Result> {
  const isFile = existsSync(target) || /[\\/]|\.jsonl?$/.test(target)
  // A file needs no database, and so no data folder.
  if (isFile && !keep) return verifyFile(target, { key, receipt })
  if (!isFile && keep) throw new DocketError('usage', '--keep goes with a file.')
  if (!isFile) return checkStored(target, { key, receipt })
  const { withProgress, withRecordThread } = await import('../running.ts')
  return withRecordThread((_, work) =>
    withProgress('Verifying', async (...watch) => {
      const { verification, sessionId } = await work.receive(resolve(target), { key, receipt }, ...watch)
      return { ...verification, keptAs: sessionId }
    }),
  )
}

/** Prints only the sessions that fail or have a remark. */
async function verifyAll({ key, json }: VerifyFlags): Promise<void> {
  const { withProgress, withRecordThread } = await import('../running.ts')
  let [checked, failed, acceptable] = [0, 0, 0]
  function report(result: Verification): void {
    const { sessionId, problem, viewsRebuilt, sealedLate, accepted, unsealed } = result
    checked++
    if (problem) failed++
    if (isHeadProblem(problem?.code)) acceptable++
    if (json) return printJson(result)
    const remarks = [
      viewsRebuilt && words.viewsRebuilt,
      sealedLate.length > 0 && words.late(sealedLate),
      accepted.length > 0 && words.accepted(accepted),
      unsealed > 0 && (result.fingerprint ? words.unsealed(unsealed) : words.notSealed),
    ]
    const said = problem ? `${styled('red', 'Does not verify.')} ${problem.reason}` : remarks.filter(Boolean).join('. ')
    if (said) print(`${terminalSafe(oneLine(sessionId ?? '', 100))}  ${said}`)
  }
  await withRecordThread(async (store, work) => {
    await withProgress('Verifying', (...watch) => work.verifyAll({ key }, report, ...watch))
    for (const { sessionId, accepted } of json ? [] : await store.read.listMissingSessions())
      if (accepted) print(terminalSafe(`${sessionId}  ${words.lossAccepted(accepted.at, accepted.by)}`))
  })
  warn(`${plural(checked, 'session')} checked, ${failed === 0 ? 'none' : failed} failed.`)
  if (acceptable > 0) warn(acceptHint('--all'))
  if (failed > 0) process.exitCode = 1
}

const acceptHint = (what: string): string =>
  `If you put a backup back yourself, "docket accept ${what}" puts that on record.`

export async function verify(target: string | undefined, flags: VerifyFlags): Promise<void> {
  if ((target === undefined) === !flags.all)
    throw new DocketError('usage', 'Give an audit file or a session’s id, or --all.')
  if (target === undefined) return verifyAll(flags)
  const result = await check(target, flags)
  if (!result.ok) process.exitCode = 1
  if (flags.json) return printJson(result)
  if (result.problem && isHeadProblem(result.problem.code)) {
    print(`${styled('red', 'Does not verify.')} ${result.problem.reason}`)
    return warn(acceptHint(target))
  }
  if (result.problem)
    return print(`${styled('red', 'Does not verify.')} ${words.line(result.problem.line)}: ${result.problem.reason}`)
  print(
    `${styled(verdictOf(result) === words.intact ? 'green' : 'yellow', verdictOf(result))}: ${words.events(result.events)} of session ${terminalSafe(oneLine(result.sessionId ?? '', 100))}`,
  )
  for (const line of describeVerification(result, AGENT_NAMES)) print(`  ${line}`)
  if (result.signedAt) print(`  Signed at ${result.signedAt}, by the signer’s clock`)
  print(`  Receipt: ${result.receipt}\n  ${words.aboutReceipt}`)
  if (result.keptAs) print(`  Kept as ${result.keptAs}. "docket open ${result.keptAs}" shows it.`)
}
