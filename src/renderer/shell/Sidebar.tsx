import type { ReactNode } from 'react'
import { openPage, useNavigation } from '../navigation.ts'
import { SessionList } from '../sessions/SessionList.tsx'
import { Button } from '../ui/Button.tsx'
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx'
import { messages } from './messages.ts'
import { PAGES } from './pages.ts'
import { JobList } from './JobList.tsx'

export function Sidebar(): ReactNode {
  const current = useNavigation((now) => (now.sessionId ? null : now.page))
  return (
    <nav
      aria-label={messages.sidebar}
      className="flex w-52 shrink-0 flex-col border-r border-line bg-panel min-[1100px]:w-64"
    >
      <div className="flex items-center justify-between p-3 pb-1">
        <button
          type="button"
          className="rounded-md px-2 py-1 text-lg font-semibold"
          onClick={() => openPage('welcome')}
        >
          Docket
        </button>
        <Button variant="primary" onClick={() => openPage('new-task')}>
          {messages.newTask}
        </Button>
      </div>
      <ErrorBoundary>
        <SessionList />
      </ErrorBoundary>
      <JobList />
      <div className="px-3 py-2">
        {PAGES.map(
          ({ id, label }) =>
            label && (
              <button
                key={id}
                type="button"
                aria-current={id === current ? 'page' : undefined}
                onClick={() => openPage(id)}
                className="block w-full rounded-md px-2 py-1.5 text-left text-muted hover:bg-hover aria-[current]:bg-accent-soft aria-[current]:text-ink"
              >
                {label()}
              </button>
            ),
        )}
      </div>
    </nav>
  )
}
