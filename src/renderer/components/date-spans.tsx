// The days of a bar chart, shared out among its bars.
import type { ReactNode } from 'react'
import { formatDate } from '../ui/format.ts'
import { rove } from '../ui/roving.ts'

const DAY_MS = 86_400_000
const MOST_BARS = 60
const FEWEST_BARS = 14

/** The midnights that begin a bar's first and last day. */
export interface Dates {
  first: number
  last: number
}

interface Span<Day> extends Dates {
  days: Day[]
}

/** Even spans that end on the last day, of as many days each as it takes to fit. */
export function spansOf<Day extends { day: number }>(days: Day[]): Span<Day>[] {
  const [start = 0, end = 0] = [days[0]?.day, days.at(-1)?.day]
  // A day with a clock change is an hour off.
  const daysBack = (day: number): number => Math.round((end - day) / DAY_MS)
  const dayAt = (back: number): number => new Date(end).setDate(new Date(end).getDate() - back)
  const span = Math.max(FEWEST_BARS, daysBack(start) + 1)
  const width = Math.ceil(span / MOST_BARS)
  const spans = Array.from({ length: Math.ceil(span / width) }, (_, index): Span<Day> => ({
    first: dayAt((index + 1) * width - 1),
    last: dayAt(index * width),
    days: [],
  }))
  for (const each of days) spans[Math.floor(daysBack(each.day) / width)]?.days.push(each)
  return spans.reverse()
}

export const datesOf = ({ first, last }: Dates): string =>
  first === last ? formatDate(first) : `${formatDate(first)} – ${formatDate(last)}`

/** Tab stops at one bar only, and the arrow keys go on from there. */
export function BarRow({ className, children }: { className: string; children: ReactNode }): ReactNode {
  return (
    <div
      role="toolbar"
      className={`flex gap-0.5 border-line ${className}`}
      onKeyDown={(event) => rove(event, 'button', 'row')}
    >
      {children}
    </div>
  )
}

export function DateAxis({ bars }: { bars: Dates[] }): ReactNode {
  return (
    <div className="flex justify-between">
      <span>{formatDate(bars[0]?.first ?? Number.NaN)}</span>
      <span>{formatDate(bars.at(-1)?.last ?? Number.NaN)}</span>
    </div>
  )
}
