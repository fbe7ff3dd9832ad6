import type { ReactNode } from 'react'
import type { SessionEntry } from '../../../shared/views.ts'
import { useKeptState } from '../../data/kept-state.ts'
import { useNavigation } from '../../data/navigation.ts'
import { Empty, Pending } from '../../ui/states.tsx'
import { useTimeline } from './data.ts'
import { messages } from './messages.ts'
import { EVERYTHING, type Viewport } from './viewport.ts'
import { Waterfall } from './Waterfall.tsx'

export function TimelineTab({ session }: { session: SessionEntry }): ReactNode {
  const [viewport, setViewport] = useKeptState<Viewport>(`${session.id}:timeline`, EVERYTHING)
  const agentId = useNavigation((now) => now.agentId) ?? undefined
  const { view, overview, error, refetch } = useTimeline(session, { ...viewport, agentId })
  if (!view || !overview) return <Pending query={{ error, refetch }} />
  if (view.length === 0 && session.status === 'imported' && session.toolCalls > 0)
    return <Empty title={messages.untimed} hint={messages.untimedHint} />
  if (view.length === 0) return <Empty title={messages.empty} hint={messages.emptyHint} />
  return <Waterfall session={session} view={view} overview={overview} viewport={viewport} onMove={setViewport} />
}
