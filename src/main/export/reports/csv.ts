import { stringify } from 'csv-stringify/sync'
import type { LedgerCursor, LedgerFilter, LedgerRow } from '../../../shared/audit/review.ts'
import { describeRecord } from '../../../shared/audit/words.ts'
import { durationOf } from '../../../shared/projection/calls.ts'
import { clip } from '../../../shared/text.ts'
import { readLedger, readLedgerTotals } from '../../ledger/read.ts'
import type { Connection } from '../../store/connection.ts'
import type { Write } from '../output.ts'
import { type Tick, untracked } from '../../platform/progress.ts'
import { text } from './messages.ts'
import { buildReport, type Report } from './report.ts'
import { listSessionsWithheldFrom, withWithholding } from '../withheld-list.ts'
import { AGENT_NAMES } from '../../agents/registry.ts'

/** Excel's cells hold 32,767 characters. */
const CELL_LIMIT = 32_000
const PAGE_ROWS = 1000

type Cell = string | number | null

/** The byte order mark makes Excel read UTF-8. */
const BYTE_ORDER_MARK = '\ufeff'

// Where lists are split at semicolons, a formula could begin after one unless its cell is quoted.
const toLines = (rows: Cell[][]): string =>
  stringify(rows, { escape_formulas: true, record_delimiter: 'windows', quoted_match: /[;\t\r\n]/ })

function cellsOf(
  { call, marks, project, session }: Pick<LedgerRow, 'call' | 'marks' | 'project' | 'session'>,
  target = call.target,
): Cell[] {
  const time = new Date(call.calledAt).toISOString().slice(0, 19).replace('T', ' ')
  const action = [time, call.seq, call.agentName, call.toolName, clip(target, CELL_LIMIT)]
  const decision = [call.verdict, call.by, call.rule, call.waitedMs]
  const result = [call.outcome, call.exitCode, durationOf(call), marks.join(' ')]
  return [...action, ...decision, ...result, project, session.id, session.title, session.source]
}

export function writeCsv(report: Report, write: Write): void {
  const { summary, record } = report
  const notes = [describeRecord(record, AGENT_NAMES).join('. '), record.receipt]
  write(BYTE_ORDER_MARK + toLines([Object.values(text.columns)]))
  for (const [callId, marked] of report.calls) {
    const cells = cellsOf(
      { ...marked, project: summary.folder ?? '', session: summary },
      report.longTargets.get(callId),
    )
    write(toLines([[...cells.slice(0, -1), record.source, ...notes]]))
  }
}

/** The ledger knows nothing of withholding, so the rows of a session that has any are taken from its report. */
function withholdingRows(db: Connection): (rows: LedgerRow[]) => Promise<LedgerRow[]> {
  const affected = new Set(listSessionsWithheldFrom(db))
  const reports = new Map<string, Report>()
  return async (rows) => {
    for (const {
      session: { id },
    } of rows)
      if (affected.has(id) && !reports.has(id))
        reports.set(id, await buildReport(db, id, withWithholding(db, id, { format: 'csv' }), untracked))
    return rows.flatMap((row) => {
      const { calls, summary } = reports.get(row.session.id) ?? {}
      if (!calls || !summary) return row
      const shown = calls.get(row.call.callId)
      const session = { ...row.session, title: summary.title }
      return shown ? { ...row, ...shown, session, project: summary.folder ? row.project : '' } : []
    })
  }
}

/** Returns how many calls it wrote. */
export async function writeLedgerCsv(db: Connection, filter: LedgerFilter, write: Write, tick: Tick): Promise<number> {
  const { calls } = readLedgerTotals(db, filter)
  const { record: _record, receipt: _receipt, ...columns } = text.columns
  write(BYTE_ORDER_MARK + toLines([[...Object.values(columns), ...(filter.signer === undefined ? [] : [text.signer])]]))
  const withoutWithheld = withholdingRows(db)
  let written = 0
  let below: LedgerCursor | undefined
  do {
    const rows = readLedger(db, { filter, below, limit: PAGE_ROWS })
    const shown = await withoutWithheld(rows)
    write(toLines(shown.map((row) => [...cellsOf(row), ...(row.signer ? [row.signer.label] : [])])))
    tick((written += shown.length) / calls)
    below = rows.at(PAGE_ROWS - 1)?.cursor
  } while (below)
  return written
}
