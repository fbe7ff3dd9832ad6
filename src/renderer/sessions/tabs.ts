import type { ComponentType } from 'react'
import type { SessionEntry } from '../../shared/views.ts'
import { EventsTab } from '../events/EventsTab.tsx'
import { ToolsTab } from '../tools/ToolsTab.tsx'
import { Transcript } from '../transcript/Transcript.tsx'
import { messages } from './messages.ts'
import { lazyView } from '../ui/lazy.tsx'

export interface SessionTab {
  id: string
  label: () => string
  count?: (session: SessionEntry) => number
  /** Whether the prompt box shows beneath it. */
  composer?: boolean
  /** Wrap a large one in `lazyView`. */
  View: ComponentType<{ session: SessionEntry }>
}

export const SESSION_TABS: [SessionTab, ...SessionTab[]] = [
  { id: 'transcript', label: () => messages.transcript, composer: true, View: Transcript },
  { id: 'tools', label: () => messages.tools, count: (session) => session.toolCalls, View: ToolsTab },
  {
    id: 'timeline',
    label: () => messages.timeline,
    View: lazyView(async () => (await import('../timeline/TimelineTab.tsx')).TimelineTab),
  },
  {
    id: 'changes',
    label: () => messages.changes,
    View: lazyView(async () => (await import('../changes/ChangesTab.tsx')).ChangesTab),
  },
  {
    id: 'audit',
    label: () => messages.audit,
    View: lazyView(async () => (await import('../audit/AuditTab.tsx')).AuditTab),
  },
  { id: 'events', label: () => messages.events, View: EventsTab },
]
