// Each of these shows its own result or failure.
import type { ExportFormat } from '../../../shared/audit/record.ts'
import type { Call } from '../../../shared/views.ts'
import { messages as sessionMessages } from '../../components/session/messages.ts'
import { attempt, invoke } from '../../data/api.ts'
import { openPage, openSession, selectCall, useNavigation } from '../../data/navigation.ts'
import { toast, toastFailure } from '../../ui/toast.ts'
import { messages } from './messages.ts'

/** With no path, it asks for one. */
export async function openAuditFile(given?: string): Promise<void> {
  const path = given ?? (await attempt('auditFile.pick', {}))
  const opened = path ? await attempt('auditFile.open', { path }) : undefined
  if (opened?.sessionId) openSession(opened.sessionId, { tab: 'audit' })
  else if (path && opened?.verification.problem)
    (await import('./BrokenFile.tsx')).showBrokenFile(path, opened.verification.problem)
}

export async function exportSession(sessionId: string, format: ExportFormat = 'audit'): Promise<void> {
  const saved = await attempt('audit.export', { sessionId, format })
  if (saved) toast(sessionMessages.exported(saved.path))
}

export async function copyReceipt(sessionId: string): Promise<void> {
  const record = await attempt('record.compare', { sessionId })
  if (record?.problem) toast(`${messages.broken}. ${record.problem.reason}`, 'bad')
  if (!record?.receipt) return
  await invoke('clipboard.write', { text: record.receipt }).then(() => toast(messages.receiptCopied), toastFailure)
}

export async function deleteSession(sessionId: string): Promise<void> {
  if (!(await attempt('record.delete', { sessionId }))) return
  if (useNavigation.getState().sessionId === sessionId) openPage('home')
  toast(messages.deleted)
}

export async function eraseEvents(sessionId: string, seqs: number[]): Promise<void> {
  if (await attempt('record.erase', { sessionId, seqs })) showErased(sessionId, seqs)
}

/** Jumping reloads the list's rows, so that none keeps showing erased content. */
export function showErased(sessionId: string, seqs: number[], message = messages.erased(seqs.length)): void {
  openSession(sessionId, { tab: 'events', callId: null, seq: seqs[0] })
  toast(message)
}

export function showCall(sessionId: string, { agentId, seq, callId }: Call): void {
  openSession(sessionId, { tab: 'transcript', agentId: agentId || null, seq })
  selectCall(callId)
}
