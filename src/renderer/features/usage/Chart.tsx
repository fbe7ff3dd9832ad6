import { type ReactNode, useState } from 'react'
import { midnight } from '../../../shared/audit/input.ts'
import { formatUsd, sumUsage, totalTokens, type Usage, type UsageGroup } from '../../../shared/usage.ts'
import { BarRow, DateAxis, datesOf, spansOf } from '../../components/date-spans.tsx'
import { dateOf } from '../../components/filters/period.ts'
import { messages as agentMessages } from '../../components/subagents/messages.ts'
import { estimateOf } from '../../components/usage/cost.ts'
import { Button } from '../../ui/Button.tsx'
import { dotted, formatCompact } from '../../ui/format.ts'
import { showSessionsOf } from './choice.ts'
import { messages } from './messages.ts'

const MEASURES = {
  cost: { of: ({ costUsd }: Usage) => costUsd ?? 0, format: formatUsd },
  tokens: { of: totalTokens, format: formatCompact },
}

/** Choosing a bar lists the sessions of its days. */
export function Chart({ days }: { days: UsageGroup[] }): ReactNode {
  const [chosen, setChosen] = useState<keyof typeof MEASURES>()
  const measure = chosen ?? (days.some(({ costUsd }) => costUsd) ? 'cost' : 'tokens')
  const { of, format } = MEASURES[measure]
  const dated = days.map((usage) => ({ ...usage, day: midnight(usage.key) ?? 0 })).filter(({ day }) => day > 0)
  const bars = spansOf(dated).map((span) => ({ ...span, usage: sumUsage(span.days) }))
  const tallest = Math.max(...bars.map(({ usage }) => of(usage)))
  const firstBar = bars.find(({ usage }) => totalTokens(usage) > 0)
  return (
    <figure
      aria-label={messages.chart}
      className="flex flex-col gap-1 rounded-lg border border-line px-3 py-2 text-xs text-muted"
    >
      <figcaption className="flex items-end gap-1">
        <span className="flex-1 tabular-nums">{format(tallest)}</span>
        {(['cost', 'tokens'] as const).map((name) => (
          <Button
            key={name}
            size="small"
            variant={name === measure ? 'plain' : 'quiet'}
            aria-pressed={name === measure}
            onClick={() => setChosen(name)}
          >
            {messages.measures[name]}
          </Button>
        ))}
      </figcaption>
      <BarRow className="h-24 border-y [border-top-style:dashed]">
        {bars.map(({ first, last, usage }) => {
          if (totalTokens(usage) === 0) return <span key={first} className="flex-1" />
          const label = dotted(
            datesOf({ first, last }),
            estimateOf(usage),
            agentMessages.tokens(formatCompact(totalTokens(usage))),
          )
          return (
            <button
              key={first}
              type="button"
              tabIndex={first === firstBar?.first ? 0 : -1}
              title={label}
              aria-label={label}
              className="flex min-w-0 flex-1 items-end hover:bg-hover"
              onClick={() => showSessionsOf(dateOf(first), dateOf(last))}
            >
              <span
                className={`min-h-0.5 w-full rounded-t-xs ${of(usage) > 0 ? 'bg-accent' : 'bg-muted/50'}`}
                style={{ height: `${(of(usage) / (tallest || 1)) * 100}%` }}
              />
            </button>
          )
        })}
      </BarRow>
      <DateAxis bars={bars} />
    </figure>
  )
}
