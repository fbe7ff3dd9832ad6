// Long work, which runs on a thread and a connection of its own.
import type { ExportOptions, Verification } from '../../shared/audit/record.ts'
import type { LedgerFilter } from '../../shared/audit/review.ts'
import { exportSession } from './export.ts'
import { writeWhole } from './output.ts'
import { half, ticker, type Watch } from '../platform/progress.ts'
import type { SigningKey } from '../chain/signature.ts'
import type { Destination } from './tracing/otlp.ts'
import { db } from '../store/in-thread.ts'
import { withMark } from '../seals/key.ts'

export const exportWork = {
  export: async (
    sessionId: string,
    options: ExportOptions,
    path: string,
    key: SigningKey | undefined,
    ...watch: Watch
  ): Promise<Verification> => exportSession(await withMark(db()), sessionId, options, path, key, ticker(...watch)),

  async exportLedger(filter: LedgerFilter, path: string, ...watch: Watch): Promise<number> {
    const tick = ticker(...watch)
    await (await import('../ledger/update.ts')).updateLedger(db(), undefined, half(tick, 0))
    const { writeLedgerCsv } = await import('./reports/csv.ts')
    return writeWhole(path, (write) => writeLedgerCsv(db(), filter, write, half(tick, 1)))
  },

  sendSession: async (sessionId: string, options: ExportOptions, to: Destination, ...watch: Watch): Promise<void> =>
    (await import('./tracing/send.ts')).sendSession(await withMark(db()), sessionId, options, to, ticker(...watch)),

  sendUnsentRuns: async (since: number, to: Destination, ...watch: Watch): Promise<string | null> =>
    (await import('./tracing/send.ts')).sendUnsentRuns(await withMark(db()), since, to, ticker(...watch)),
}
