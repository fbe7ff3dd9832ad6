import type { ReactNode } from 'react'
import type { LedgerDay } from '../../../shared/audit/review.ts'
import { DECISION_CLASSES, type DecisionClass } from '../../../shared/views.ts'
import type { Person } from '../../../shared/decisions.ts'
import { decisionName } from '../../components/calls/wording.ts'
import { BarRow, DateAxis, datesOf } from '../../components/date-spans.tsx'
import { dateOf } from '../../components/filters/period.ts'
import { formatCount } from '../../ui/format.ts'
import { type Bar, barsOf } from './bars.ts'
import { choose } from './choice.ts'
import { messages } from './messages.ts'

const FILLS: Record<DecisionClass, string> = {
  'allowed-by-user': 'bg-good',
  'allowed-by-rule': 'bg-accent',
  allowed: 'bg-accent/50',
  denied: 'bg-bad',
  unanswered: 'bg-warn-fill',
  none: 'bg-muted/50',
}

function Column({
  bar: { first, last, calls, decisions },
  tallest,
  isFirst,
}: {
  bar: Bar
  tallest: number
  isFirst: boolean
}): ReactNode {
  if (calls === 0) return <span className="flex-1" />
  const label = messages.bar(datesOf({ first, last }), calls)
  return (
    <button
      type="button"
      tabIndex={isFirst ? 0 : -1}
      title={label}
      aria-label={label}
      className="flex min-w-0 flex-1 flex-col-reverse hover:bg-hover"
      onClick={() => choose({ period: 'custom', from: dateOf(first), to: dateOf(last) })}
    >
      {DECISION_CLASSES.map((name) =>
        decisions[name] ? (
          <span
            key={name}
            className={`min-h-0.5 w-full ${FILLS[name]}`}
            style={{ height: `${(decisions[name] / tallest) * 100}%` }}
          />
        ) : null,
      )}
    </button>
  )
}

/** Choosing a bar narrows the ledger to its days. */
export function Chart({ days, person }: { days: LedgerDay[]; person?: Person }): ReactNode {
  const bars = barsOf(days)
  const tallest = Math.max(...bars.map(({ calls }) => calls))
  const firstBar = bars.find(({ calls }) => calls > 0)
  const totals = DECISION_CLASSES.map((name) => ({
    name,
    calls: bars.reduce((sum, bar) => sum + (bar.decisions[name] ?? 0), 0),
  }))
  return (
    <figure
      aria-label={messages.chart}
      className="flex flex-col gap-1 rounded-lg border border-line px-3 py-2 text-xs text-muted"
    >
      <figcaption className="flex flex-wrap gap-x-4">
        {totals.map(
          ({ name, calls }) =>
            calls > 0 && (
              <span key={name} className="flex items-center gap-1.5">
                <span className={`size-2 rounded-xs ${FILLS[name]}`} />
                {decisionName(name, person)} <span className="text-ink tabular-nums">{formatCount(calls)}</span>
              </span>
            ),
        )}
      </figcaption>
      <BarRow className="mt-1 h-20 border-b">
        {bars.map((bar) => (
          <Column key={bar.first} bar={bar} tallest={tallest} isFirst={bar === firstBar} />
        ))}
      </BarRow>
      <DateAxis bars={bars} />
    </figure>
  )
}
