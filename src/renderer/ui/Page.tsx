import { type ReactNode, useId } from 'react'
import { ErrorBoundary } from './ErrorBoundary.tsx'

interface HeaderProps {
  title: string
  /** What the page is for, in a sentence or two. */
  intro?: ReactNode
  actions?: ReactNode
}

export function PageHeader({ title, intro, actions }: HeaderProps): ReactNode {
  return (
    <header className="w-full shrink-0 pt-6">
      <div className="flex min-h-8 items-center gap-2">
        <h1 className="min-w-0 flex-1 truncate text-xl font-semibold">{title}</h1>
        {actions}
      </div>
      {intro && <p className="mt-0.5 text-pretty text-muted">{intro}</p>}
    </header>
  )
}

/** The frame of a page that scrolls as a whole. Tables and charts are `wide`; forms are not. */
export function Page({ wide, children, ...header }: HeaderProps & { wide?: boolean; children: ReactNode }): ReactNode {
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable]">
      <div className={`column @container flex flex-col pb-7 ${wide ? 'max-w-5xl gap-4' : 'max-w-2xl gap-5'}`}>
        <PageHeader {...header} />
        {children}
      </div>
    </div>
  )
}

interface SectionProps {
  title: string
  /** At the end of the heading's line. */
  action?: ReactNode
  className?: string
  children: ReactNode
}

export function Section({ title, action, className = '', children }: SectionProps): ReactNode {
  const id = useId()
  return (
    <section aria-labelledby={id} className={`flex min-w-0 flex-col gap-2 ${className}`}>
      <div className="flex min-h-6 items-center justify-between gap-3">
        <h2 id={id} className="shrink-0 text-base font-semibold">
          {title}
        </h2>
        {action}
      </div>
      <ErrorBoundary>{children}</ErrorBoundary>
    </section>
  )
}
