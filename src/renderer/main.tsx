import { QueryClientProvider } from '@tanstack/react-query'
import { createRoot } from 'react-dom/client'
import { prefetch, queryClient, watchNotices } from './data/api.ts'
import { watchNavigation } from './navigation.ts'
import { watchSessionList } from './sessions/list.ts'
import { App } from './shell/App.tsx'
import { ErrorBoundary } from './ui/ErrorBoundary.tsx'
import { watchDrops } from './shell/drop.ts'

watchNotices()
watchNavigation()
watchSessionList()
watchDrops()
// The settings hold the language, so nothing can be drawn before them.
await prefetch('settings.get', {})

createRoot(document.getElementById('root')!).render(
  <QueryClientProvider client={queryClient}>
    <ErrorBoundary>
      <App />
    </ErrorBoundary>
  </QueryClientProvider>,
)
