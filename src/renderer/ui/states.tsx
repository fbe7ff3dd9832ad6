import type { ReactNode } from 'react'
import { isFailure, messageOf } from '../../shared/errors.ts'
import { TINTS, type Tone } from './Badge.tsx'
import { Button } from './Button.tsx'
import { common } from './messages.ts'

export function Empty({ title, hint, children }: { title: string; hint?: string; children?: ReactNode }): ReactNode {
  return (
    <div className="m-auto flex max-w-md flex-col items-center gap-1.5 p-6 text-center">
      <p className="font-semibold">{title}</p>
      {hint && <p className="wrap-anywhere text-muted">{hint}</p>}
      {children && <div className="mt-2 flex gap-2">{children}</div>}
    </div>
  )
}

export function ErrorState({ error, onRetry }: { error: unknown; onRetry?: () => unknown }): ReactNode {
  return (
    <div role="alert" className="m-auto">
      <Empty title={common.failed} hint={messageOf(error)}>
        {onRetry && <Button onClick={() => onRetry()}>{common.retry}</Button>}
      </Empty>
    </div>
  )
}

/** Stays invisible for a moment, so that quick loads do not flash. */
export function Loading(): ReactNode {
  return (
    <output className="m-auto block p-6 text-center text-muted transition-opacity delay-300 starting:opacity-0">
      {common.loading}
    </output>
  )
}

/** What to show until a query has an answer. */
export function Pending({ query }: { query: { error: unknown; refetch: () => unknown } }): ReactNode {
  return query.error ? <ErrorState error={query.error} onRetry={query.refetch} /> : <Loading />
}

/** A message in place: an error, a warning or a note. */
export function Banner({ tone, children, action }: { tone: Tone; children: ReactNode; action?: ReactNode }): ReactNode {
  return (
    <div
      role={tone === 'bad' ? 'alert' : undefined}
      className={`flex items-center gap-3 rounded-lg px-3 py-2 ${TINTS[tone]}`}
    >
      <div className="min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap">{children}</div>
      {action}
    </div>
  )
}

export function ErrorBanner({ error }: { error: unknown }): ReactNode {
  return isFailure(error) ? <Banner tone="bad">{messageOf(error)}</Banner> : null
}
