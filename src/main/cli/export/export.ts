import { setFlagsFromString } from 'node:v8'
import type { ExportOptions, Verification } from '../../../shared/audit/record.ts'
import { words } from '../../../shared/audit/words.ts'
import { DocketError } from '../../../shared/errors.ts'
import { type Language, setLanguage, plural } from '../../../shared/i18n.ts'
import { exportSession } from '../../export/export.ts'
import { ticker, type Watch } from '../../platform/progress.ts'
import { loadSigningKey, withMark } from '../../seals/key.ts'
import type { Connection } from '../../store/connection.ts'
import { isReceived } from '../../store/seals.ts'
import { resolveSessionId } from '../../store/sessions.ts'
import { Store } from '../../store/store.ts'
import { withDatabase } from '../database.ts'
import { printJson, warn } from '../output.ts'
import { deliver, onRecordThread, withProgress } from '../running.ts'

export interface ExportFlags extends ExportOptions {
  out?: string
  endpoint?: string
  language?: Language
  json?: boolean
}

/** An audit file is written in this thread, which saves starting another. A report would leave Ctrl+C unheard here. */
async function write(
  db: Connection,
  id: string,
  options: ExportOptions,
  path: string,
  watch: Watch,
): Promise<Verification> {
  if (options.format !== 'audit')
    return onRecordThread(db, (work) => work.export(id, options, path, undefined, ...watch))
  // Its thread starts only if the first key has to be made.
  const store = new Store(db.home)
  const key = isReceived(db, id) ? undefined : await loadSigningKey(store).finally(() => store.close())
  // The time goes to hashing and parsing, which are native. V8's helper threads would only take a core from them.
  setFlagsFromString('--no-turbofan --no-parallel-scavenge')
  return exportSession(await withMark(db), id, options, path, key, ticker(...watch))
}

export async function exportCommand(
  id: string,
  { out: given, endpoint, language, json, ...options }: ExportFlags,
): Promise<void> {
  if (options.format !== 'otlp' && (endpoint !== undefined || options.includeContent))
    throw new DocketError('usage', '--endpoint and --include-content go with --format otlp.')
  if (language) setLanguage(language)
  const out = given === '-' ? undefined : given
  async function exportFrom(db: Connection): Promise<void> {
    const sessionId = resolveSessionId(db, id)
    if (endpoint !== undefined) {
      const { parseEndpoint } = await import('../../export/tracing/settings.ts')
      const to = { endpoint: parseEndpoint(endpoint), includeContent: options.includeContent === true }
      await withProgress('Sending', (...watch) =>
        onRecordThread(db, (work) => work.sendSession(sessionId, options, to, ...watch)),
      )
      return warn(`Sent to ${to.endpoint}.`)
    }
    const { events, withheld, sealedLate, receipt, fingerprint } = await deliver(out, (path) =>
      withProgress('Exporting', (...watch) => write(db, sessionId, options, path, watch)),
    )
    if (sealedLate.length > 0) warn(words.late(sealedLate))
    if (out === undefined) return
    if (json) printJson({ path: out, format: options.format, events, withheld, receipt, fingerprint })
    else
      warn(
        `Wrote ${out}: ${plural(events, 'event')}${withheld.length > 0 ? `, ${withheld.length} withheld` : ''}.\nReceipt: ${receipt}`,
      )
  }
  await withDatabase(exportFrom, { asStored: true })
}
