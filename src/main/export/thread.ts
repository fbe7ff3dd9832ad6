import type { ExportOptions, Verification } from '../../shared/audit/record.ts'
import type { Store } from '../store/store.ts'
import { onNewThread } from '../platform/threads/thread.ts'
import { loadSigningKey } from '../seals/key.ts'
import type { SigningKey } from '../chain/signature.ts'
import type { Watch } from '../platform/progress.ts'
import type { exportWork } from './work.ts'

export const onExportThread = onNewThread<typeof exportWork>('record')

/** Only the audit file of an own session is signed. */
async function keyForExport(
  store: Store,
  sessionId: string,
  { format }: ExportOptions,
): Promise<SigningKey | undefined> {
  return format === 'audit' && !(await store.read.isReceived(sessionId)) ? loadSigningKey(store) : undefined
}

export async function exportToFile(
  store: Store,
  sessionId: string,
  options: ExportOptions,
  path: string,
  ...watch: Watch
): Promise<Verification> {
  const key = await keyForExport(store, sessionId, options)
  return onExportThread(store, (work) => work.export(sessionId, options, path, key, ...watch))
}
