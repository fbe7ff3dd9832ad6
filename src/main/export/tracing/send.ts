import type { ExportOptions } from '../../../shared/audit/record.ts'
import { codeOf, messageOf } from '../../../shared/errors.ts'
import { listUnsentRuns, noteRunSent } from './queries.ts'
import type { Connection } from '../../store/connection.ts'
import type { Tick } from '../../platform/progress.ts'
import { buildReport } from '../reports/report.ts'
import { withWithholding } from '../withheld-list.ts'
import { type Destination, sendSpans } from './otlp.ts'
import { spanBatches } from './spans.ts'

export async function sendSession(
  db: Connection,
  sessionId: string,
  options: ExportOptions,
  to: Destination,
  tick: Tick,
): Promise<void> {
  const report = await buildReport(db, sessionId, withWithholding(db, sessionId, options), tick)
  await sendSpans(spanBatches(report, to.includeContent), to)
}

/** Sends every finished run that is due. The store is the queue, so an outage of any length loses nothing. Returns what went wrong. */
export async function sendUnsentRuns(
  db: Connection,
  since: number,
  to: Destination,
  tick: Tick,
): Promise<string | null> {
  let problem: string | null = null
  for (const { sessionId, after, upTo } of listUnsentRuns(db, since)) {
    try {
      const report = await buildReport(db, sessionId, withWithholding(db, sessionId, { format: 'otlp' }), tick)
      await sendSpans(spanBatches(report, to.includeContent, after, upTo), to, (seq) => noteRunSent(db, sessionId, seq))
      // The last run's end may be withheld, and then no batch names it.
      noteRunSent(db, sessionId, upTo)
    } catch (error) {
      if (codeOf(error) === 'not-sent' || codeOf(error) === 'cancelled') return messageOf(error)
      // One record that does not verify must not hold up the others.
      problem = `${sessionId}: ${messageOf(error)}`
    }
  }
  return problem
}
