// The audit's long work, with a connection of its own, so that it never stands in the way of the store's threads.
import { workerData } from 'node:worker_threads'
import type { ExportOptions, Verification } from '../../shared/audit/record.ts'
import type { LedgerFilter } from '../../shared/audit/review.ts'
import type { Connection } from '../store/connection.ts'
import { openDatabase } from '../store/open.ts'
import type { Cancellation } from '../threads/protocol.ts'
import { serve } from '../threads/serve.ts'
import { exportSession } from './export.ts'
import { writeWhole } from './output.ts'
import { half, ticker } from './progress.ts'
import { deleteSession, eraseEvents } from './removal.ts'
import type { SigningKey } from './signature.ts'
import type { Destination } from './tracing/otlp.ts'
import type { Expectations } from './verify/expectations.ts'
import { verifyStored } from './verify/stored.ts'

/** The last arguments of work that can be followed and cancelled. */
export type Watch = [signal?: Cancellation, onProgress?: (fraction: number) => void]

let connection: Connection | undefined
const db = (): Connection => (connection ??= openDatabase(workerData as string))

const work = {
  /** Gets the thread started ahead of its work. */
  wake: (): void => undefined,

  verify: (sessionId: string, expectations: Expectations, ...watch: Watch): Verification =>
    verifyStored(db(), sessionId, expectations, ticker(...watch)),

  export: (
    sessionId: string,
    options: ExportOptions,
    path: string,
    key: SigningKey | undefined,
    ...watch: Watch
  ): Promise<Verification> => exportSession(db(), sessionId, options, path, key, ticker(...watch)),

  receive: async (
    path: string,
    expectations: Expectations,
    ...watch: Watch
  ): Promise<{ verification: Verification; sessionId?: string }> =>
    (await import('./received/receive.ts')).receiveFile(db(), path, expectations, ticker(...watch)),

  updateLedger: async (sessionId: string | undefined, ...watch: Watch): Promise<void> =>
    (await import('./ledger.ts')).updateLedger(db(), sessionId, ticker(...watch)),

  async exportLedger(filter: LedgerFilter, path: string, ...watch: Watch): Promise<number> {
    const tick = ticker(...watch)
    await (await import('./ledger.ts')).updateLedger(db(), undefined, half(tick, 0))
    const { writeLedgerCsv } = await import('./reports/csv.ts')
    return writeWhole(path, (write) => writeLedgerCsv(db(), filter, write, half(tick, 1)))
  },

  sendSession: async (sessionId: string, options: ExportOptions, to: Destination, ...watch: Watch): Promise<void> =>
    (await import('./tracing/send.ts')).sendSession(db(), sessionId, options, to, ticker(...watch)),

  sendUnsentRuns: async (since: number, to: Destination, ...watch: Watch): Promise<string | null> =>
    (await import('./tracing/send.ts')).sendUnsentRuns(db(), since, to, ticker(...watch)),

  erase: (sessionId: string, seqs: number[], reason: string | undefined, key: SigningKey): void =>
    eraseEvents(db(), sessionId, seqs, reason, key),

  delete: (sessionId: string): ReturnType<typeof deleteSession> => deleteSession(db(), sessionId),
}

export type AuditWork = typeof work

serve(work)
