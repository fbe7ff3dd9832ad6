import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http'
import { JsonTraceSerializer } from '@opentelemetry/otlp-transformer'
import { DocketError } from '../../../shared/errors.ts'
import type { Write } from '../output.ts'
import type { Report } from '../reports/report.ts'
import { text } from './messages.ts'
import { type SpanBatch, spanBatches } from './spans.ts'
import type { ExportOptions } from '../../../shared/audit/record.ts'

export interface Destination {
  endpoint: string
  authorization?: string
  includeContent: boolean
}

const SPANS_IN_A_LINE = 2000

/** The format of OpenTelemetry's file exporter: one export request in JSON on each line. */
export function writeOtlp(report: Report, write: Write, { includeContent = false }: ExportOptions): void {
  // A line may hold many runs, so that a session of usual size is one JSON document.
  const spans: SpanBatch['spans'] = []
  const flush = (): void => {
    write(JsonTraceSerializer.serializeRequest(spans.splice(0)) ?? '')
    write('\n')
  }
  for (const batch of spanBatches(report, includeContent)) {
    if (spans.length >= SPANS_IN_A_LINE && batch.spans.length > 0) flush()
    spans.push(...batch.spans)
  }
  flush()
}

/** The exporter's own errors have a `code` property even when they have no code. */
const causeOf = (error?: Error & { code?: string | number }): string => String(error?.code ?? (error?.message || '?'))

/** `onRunSent` hears the `seq` of each run's end once the receiver has taken all of that run. */
export async function sendSpans(
  batches: Iterable<SpanBatch>,
  { endpoint, authorization }: Destination,
  onRunSent?: (seq: number) => void,
): Promise<void> {
  const exporter = new OTLPTraceExporter({
    url: endpoint,
    headers: authorization ? { authorization } : {},
    timeoutMillis: 5000,
  })
  try {
    for (const { spans, runEnd } of batches) {
      if (spans.length > 0) {
        const { code, error } = await new Promise<{ code: number; error?: Error }>((resolve) =>
          exporter.export(spans, resolve),
        )
        if (code !== 0) throw new DocketError('not-sent', text.notSent(endpoint, causeOf(error)))
      }
      if (runEnd) onRunSent?.(runEnd)
    }
  } finally {
    await exporter.shutdown()
  }
}
