import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { prefetch, queryClient, watchNotices } from './data/api.ts'
import { watchDeletedSessions } from './data/draft.ts'
import { loadLayout } from './data/layout.ts'
import { resumeNavigation, watchNavigation } from './data/navigation.ts'
import { watchSessionList } from './data/session-list.ts'
import { handOverWithholding } from './features/audit/withheld.ts'
import { watchCommands } from './features/commands/commands.ts'
import { App } from './shell/App.tsx'
import { watchDrops } from './shell/drop.ts'
import { watchLaunch } from './shell/launched.ts'
import { ErrorBoundary } from './ui/ErrorBoundary.tsx'
import { formatWhen } from './ui/format.ts'
import { loadAgentNames } from './data/agent-names.ts'

watchNotices()
watchNavigation()
watchCommands()
watchDrops()
watchDeletedSessions()
// The settings hold the language, so nothing can be drawn before them.
await Promise.all([
  watchLaunch(),
  prefetch('settings.get', {}),
  loadAgentNames(),
  handOverWithholding(),
  // The first date is slow to format, and the page has nothing else to do while it waits for the list.
  loadLayout()
    .then(watchSessionList)
    .then(resumeNavigation)
    .then(() => formatWhen(0)),
])

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={queryClient}>
    <ErrorBoundary>
      <App />
    </ErrorBoundary>
  </QueryClientProvider>,
)
