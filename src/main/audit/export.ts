import type { ExportOptions, Verification } from '../../shared/audit/record.ts'
import type { Connection } from '../store/connection.ts'
import { writeAuditFile } from './audit-file.ts'
import { writeWhole } from './output.ts'
import type { Tick } from './progress.ts'
import type { SigningKey } from './signature.ts'

/** Each format's libraries load only when it is asked for. */
export function exportSession(
  db: Connection,
  sessionId: string,
  options: ExportOptions,
  path: string,
  key: SigningKey | undefined,
  tick: Tick,
): Promise<Verification> {
  return writeWhole(path, async (write) => {
    if (options.format === 'audit') return writeAuditFile(db, sessionId, options, key, write, tick)
    const report = await (await import('./reports/report.ts')).buildReport(db, sessionId, options, tick)
    if (options.format === 'html') (await import('./reports/html.ts')).writeHtml(report, write)
    if (options.format === 'md') (await import('./reports/markdown.ts')).writeMarkdown(report, write)
    if (options.format === 'csv') (await import('./reports/csv.ts')).writeCsv(report, write)
    if (options.format === 'otlp')
      (await import('./tracing/otlp.ts')).writeOtlp(report, options.includeContent === true, write)
    return report.record
  })
}
