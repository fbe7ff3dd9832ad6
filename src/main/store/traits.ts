// What Home picks sessions by. These bits are indexed, so that it reads only the summaries that it shows.
import type { Delivery } from '../../shared/api/home.ts'
import type { EventType } from '../../shared/events/index.ts'
import type { SessionSummary } from '../../shared/views.ts'

export const TRAIT = { changed: 1, landed: 2, changedWorktree: 4, brokeOff: 8 }

/** The furthest first. */
export const DELIVERIES: [EventType, Delivery][] = [
  ['worktree.landed', 'landed'],
  ['worktree.pull_request_opened', 'pull-request'],
  ['worktree.pushed', 'pushed'],
  ['changes.committed', 'committed'],
  ['changes.commit_made', 'committed'],
]

export function traitsOf({ origin, status, linesAdded, linesRemoved, eventCounts }: SessionSummary): number {
  if (origin === 'demo') return 0
  const hasChanges = linesAdded + linesRemoved > 0 || DELIVERIES.some(([type]) => eventCounts[type])
  return (
    (hasChanges ? TRAIT.changed : 0) |
    (eventCounts['worktree.landed'] ? TRAIT.landed : 0) |
    (hasChanges && eventCounts['worktree.created'] ? TRAIT.changedWorktree : 0) |
    (status === 'failed' || status === 'interrupted' ? TRAIT.brokeOff : 0)
  )
}
