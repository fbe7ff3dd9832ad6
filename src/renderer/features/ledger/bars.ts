import type { LedgerDay } from '../../../shared/audit/review.ts'
import { DECISION_CLASSES } from '../../../shared/views.ts'
import { type Dates, spansOf } from '../../components/date-spans.tsx'

export interface Bar extends Dates {
  calls: number
  decisions: LedgerDay['decisions']
}

export const barsOf = (all: LedgerDay[]): Bar[] =>
  spansOf(all).map(({ first, last, days }) => {
    const bar: Bar = { first, last, calls: 0, decisions: {} }
    for (const { decisions } of days)
      for (const name of DECISION_CLASSES) {
        bar.decisions[name] = (bar.decisions[name] ?? 0) + (decisions[name] ?? 0)
        bar.calls += decisions[name] ?? 0
      }
    return bar
  })
