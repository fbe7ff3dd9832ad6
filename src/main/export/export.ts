import type { ExportFormat, ExportOptions, Verification } from '../../shared/audit/record.ts'
import type { Connection } from '../store/connection.ts'
import { writeAuditFile } from './audit-file.ts'
import { type Write, writeWhole } from './output.ts'
import type { Tick } from '../platform/progress.ts'
import type { SigningKey } from '../chain/signature.ts'
import type { Report } from './reports/report.ts'
import { withWithholding } from './withheld-list.ts'

type ReportWriter = (report: Report, write: Write, options: ExportOptions) => void

/** Each format's libraries load only when it is asked for. */
const REPORT_WRITERS: Record<Exclude<ExportFormat, 'audit'>, () => Promise<ReportWriter>> = {
  html: async () => (await import('./reports/html.ts')).writeHtml,
  md: async () => (await import('./reports/markdown.ts')).writeMarkdown,
  csv: async () => (await import('./reports/csv.ts')).writeCsv,
  otlp: async () => (await import('./tracing/otlp.ts')).writeOtlp,
}

export function exportSession(
  db: Connection,
  sessionId: string,
  asked: ExportOptions,
  path: string,
  key: SigningKey | undefined,
  tick: Tick,
): Promise<Verification> {
  return writeWhole(path, async (write) => {
    const options = withWithholding(db, sessionId, asked)
    if (options.format === 'audit') return writeAuditFile(db, sessionId, options, key, write, tick)
    const report = await (await import('./reports/report.ts')).buildReport(db, sessionId, options, tick)
    const writeReport = await REPORT_WRITERS[options.format]()
    writeReport(report, write, options)
    return report.record
  })
}
