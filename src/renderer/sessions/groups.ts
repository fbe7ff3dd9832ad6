import type { SessionEntry } from '../../shared/views.ts'

const GROUPS = ['waiting', 'running', 'today', 'yesterday', 'earlier'] as const
type Group = (typeof GROUPS)[number]

export type ListRow = { group: Group; count: number } | SessionEntry

/** The sidebar's rows: each group's heading, then its sessions. `waiting` holds the sessions with an open request. */
export function groupSessions(
  active: SessionEntry[],
  recent: SessionEntry[],
  waiting: ReadonlySet<string>,
  now: number,
): ListRow[] {
  const today = new Date(now).setHours(0, 0, 0, 0)
  const yesterday = new Date(today - 1).setHours(0, 0, 0, 0)
  const activeIds = new Set(active.map(({ id }) => id))
  // By when they started, or busy sessions would swap places with every event.
  const sessions = [
    ...active.toSorted((a, b) => b.startedAt - a.startedAt),
    ...recent.filter(({ id }) => !activeIds.has(id)),
  ]
  const groups = Object.groupBy(sessions, ({ id, status, updatedAt }): Group => {
    if (status === 'waiting' || waiting.has(id)) return 'waiting'
    if (status === 'running') return 'running'
    if (updatedAt >= today) return 'today'
    return updatedAt >= yesterday ? 'yesterday' : 'earlier'
  })
  return GROUPS.flatMap((group) => (groups[group] ? [{ group, count: groups[group].length }, ...groups[group]] : []))
}
