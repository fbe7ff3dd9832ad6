// Many audit files, from several signers.
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Verification } from '../../../shared/audit/record.ts'
import { DocketError } from '../../../shared/errors.ts'
import { reasons, text } from './messages.ts'

/** The paths, with each folder replaced by the audit files in it, at any depth. */
export const auditFilesIn = (paths: string[]): string[] =>
  paths.flatMap((path) => {
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return path
    const names = readdirSync(path, { recursive: true, encoding: 'utf8' }).filter((name) =>
      /\.docket\.jsonl$/i.test(name),
    )
    if (names.length === 0) throw new DocketError('no-file', text.noFilesIn(path))
    return names.sort().map((name) => join(path, name))
  })

/** With `keys`, the file's seal must be by one of them. */
export function checkSigner(result: Verification, keys: ReadonlyMap<string, string> | undefined): Verification {
  if (!result.ok || !keys) return result
  if (keys.has(result.fingerprint ?? '')) return { ...result, signerChecked: true }
  const problem = { line: result.events + 2, code: 'wrong-key', reason: reasons['wrong-key']() } as const
  return { ...result, ok: false, receipt: null, problem }
}
