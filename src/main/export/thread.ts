import type { ExportOptions, Verification } from '../../shared/audit/record.ts'
import type { Store } from '../store/store.ts'
import { onNewThread } from '../platform/threads/thread.ts'
import { loadSigningKey } from '../seals/key.ts'
import type { Watch } from '../platform/progress.ts'
import type { exportWork } from './work.ts'

export const onExportThread = onNewThread<typeof exportWork>('record')

export async function exportToFile(
  store: Store,
  sessionId: string,
  options: ExportOptions,
  path: string,
  ...watch: Watch
): Promise<Verification> {
  // Only the audit file of an own session is signed.
  const isSigned = options.format === 'audit' && !(await store.read.isReceived(sessionId))
  const key = isSigned ? await loadSigningKey(store) : undefined
  return onExportThread(store, (work) => work.export(sessionId, options, path, key, ...watch))
}
