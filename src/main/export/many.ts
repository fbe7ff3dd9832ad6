// Exporting many sessions into one folder.
import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { EXPORT_ENDINGS, type ExportFormat, type ExportOptions, type Verification } from '../../shared/audit/record.ts'
import { codeOf, messageOf } from '../../shared/errors.ts'
import type { Watch } from '../platform/progress.ts'
import type { Remote } from '../platform/threads/thread.ts'
import { loadSigningKey } from '../seals/key.ts'
import type { Store } from '../store/store.ts'
import type { exportWork } from './work.ts'

/** An imported session's id comes from its log, so it is escaped to stay one name in the folder. */
const fileName = (sessionId: string, format: ExportFormat): string =>
  `${sessionId.replace(/[^\w-]/g, (character) => `%${character.charCodeAt(0).toString(16)}%`)}.${EXPORT_ENDINGS[format]}`

interface Request {
  sessionIds: string[]
  folder: string
  options: ExportOptions
  onWritten?: (sessionId: string, path: string, record: Verification) => void
}

/** Returns the records that do not verify. The others are still written. */
export async function exportToFolder(
  store: Store,
  work: Remote<typeof exportWork>,
  { sessionIds, folder, options, onWritten }: Request,
  ...[signal, onProgress]: Watch
): Promise<{ from: string; problem: string }[]> {
  const key = options.format === 'audit' ? await loadSigningKey(store) : undefined
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  const failures = []
  for (const [index, sessionId] of sessionIds.entries()) {
    onProgress?.(index / sessionIds.length)
    const path = join(folder, fileName(sessionId, options.format))
    try {
      const record = await work.export(sessionId, options, resolve(path), key, signal)
      onWritten?.(sessionId, path, record)
    } catch (error) {
      if (codeOf(error) !== 'record-edited') throw error
      failures.push({ from: sessionId, problem: messageOf(error) })
    }
  }
  return failures
}
