import type { ReactNode } from 'react'
import { commandLabels } from '../../shared/commands.ts'
import { attempt, useApi } from '../data/api.ts'
import { arrange, useLayout } from '../data/layout.ts'
import { openPage, useNavigation } from '../data/navigation.ts'
import { shortcutOf } from '../features/commands/keys.ts'
import { showOverlay } from '../features/commands/overlay.ts'
import { ListMenu } from '../features/session-list/ListMenu.tsx'
import { SessionList } from '../features/session-list/SessionList.tsx'
import { Button } from '../ui/Button.tsx'
import { ErrorBoundary } from '../ui/ErrorBoundary.tsx'
import { common } from '../ui/messages.ts'
import { Splitter } from '../ui/Splitter.tsx'
import { messages } from './messages.ts'
import { PAGES } from './pages.ts'

/** Long work, such as imports and exports, with its progress. */
function JobList(): ReactNode {
  return useApi('jobs.list', {}).data?.map(({ id, label, progress }) => (
    <div key={id} className="mx-3 mt-2 flex flex-col gap-1.5 rounded-lg border border-line bg-page p-2 pl-2.5">
      <div className="flex items-center justify-between gap-2">
        <span title={label} className="truncate text-xs">
          {label}
        </span>
        <Button size="small" variant="quiet" onClick={() => void attempt('jobs.cancel', { id })}>
          {common.cancel}
        </Button>
      </div>
      <progress
        aria-label={label}
        value={progress ?? undefined}
        className="h-1 w-full overflow-hidden rounded-full [&::-webkit-progress-bar]:bg-line [&::-webkit-progress-value]:bg-accent"
      />
    </div>
  ))
}

export function Sidebar(): ReactNode {
  const current = useNavigation((now) => (now.sessionId ? null : now.page))
  const width = useLayout((now) => now.sidebarWidth)
  return (
    <nav
      aria-label={messages.sidebar}
      style={{ width }}
      className="@container relative flex w-52 max-w-[33vw] shrink-0 flex-col border-r border-line bg-panel min-[1100px]:w-64"
    >
      <div className="flex items-center justify-between p-3 pb-1">
        <button type="button" className="rounded-md px-2 py-1 text-lg font-semibold" onClick={() => openPage('home')}>
          Docket
        </button>
        <Button variant="primary" onClick={() => openPage('new-task')}>
          {commandLabels['new-task']}
        </Button>
      </div>
      <div className="flex items-center gap-1 px-3 pt-2 pb-1">
        <button
          type="button"
          aria-haspopup="dialog"
          onClick={() => showOverlay({ kind: 'palette' })}
          className="field flex flex-1 items-center justify-between gap-2 text-muted hover:text-ink"
        >
          <span className="truncate">{messages.search}</span>
          <kbd aria-hidden className="shrink-0 font-sans text-xs @max-[14rem]:hidden">
            {shortcutOf('palette')}
          </kbd>
        </button>
        <ListMenu />
      </div>
      <ErrorBoundary>
        <SessionList />
      </ErrorBoundary>
      <JobList />
      <div
        role="group"
        aria-label={messages.pages}
        className="mt-1 grid grid-cols-[auto_auto] border-t border-line px-3 py-2 @max-[14rem]:px-2 @max-[14rem]:text-xs"
      >
        {PAGES.map(
          ({ id, label }) =>
            label && (
              <button
                key={id}
                type="button"
                aria-current={id === current ? 'page' : undefined}
                onClick={() => openPage(id)}
                className="truncate rounded-md px-2 py-1 text-left text-muted hover:bg-hover aria-[current]:bg-accent-soft aria-[current]:text-ink"
              >
                {label()}
              </button>
            ),
        )}
      </div>
      <Splitter
        label={messages.sidebarWidth}
        edge="right"
        min={190}
        onResize={(sidebarWidth) => arrange({ sidebarWidth })}
      />
    </nav>
  )
}
