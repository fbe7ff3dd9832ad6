import { replaceEqualDeep } from '@tanstack/react-query'
import { create } from 'zustand'
import type { SessionEntry } from '../../shared/views.ts'
import { invoke } from '../data/api.ts'
import { coalesce } from '../data/coalesce.ts'

const FIRST_PAGE = 40
const PAGE = 300
/** The least time between refreshes, however fast sessions record. */
const REST_MS = 150

interface SessionList {
  active: SessionEntry[]
  /** Null until the first answer. */
  recent: SessionEntry[] | null
  hasMore: boolean
  error: unknown
}

export const useSessionList = create<SessionList>(() => ({ active: [], recent: null, hasMore: false, error: null }))

let wanted = FIRST_PAGE
/** Something other than new events changed, so sessions below the first page may be out of date too. */
let olderAreStale = false

async function load(): Promise<void> {
  const before = useSessionList.getState()
  const known = olderAreStale ? [] : (before.recent ?? [])
  olderAreStale = false
  const [active, head] = await Promise.all([
    invoke('sessions.active', {}),
    invoke('sessions.list', { limit: FIRST_PAGE }),
  ])
  // New events only move a session up, so what lay below the first page's last entry still does.
  const joint = known.findIndex(({ id, updatedAt }) => id === head.at(-1)?.id && updatedAt === head.at(-1)?.updatedAt)
  const moved = new Set(head.map(({ id }) => id))
  const older = joint < 0 ? [] : known.slice(joint + 1).filter(({ id }) => !moved.has(id))
  const recent = [...replaceEqualDeep(known.slice(0, FIRST_PAGE), head), ...older]
  let hasMore = older.length > 0 ? before.hasMore : head.length === FIRST_PAGE
  while (hasMore && recent.length < wanted) {
    const { updatedAt, id } = recent.at(-1)!
    const page = await invoke('sessions.list', { below: { updatedAt, id }, limit: PAGE })
    recent.push(...page)
    hasMore = page.length === PAGE
  }
  useSessionList.setState({ active: replaceEqualDeep(before.active, active), recent, hasMore, error: null })
}

export const refreshSessions = coalesce(async () => {
  await load().catch((error: unknown) => useSessionList.setState({ error }))
  await new Promise((resolve) => setTimeout(resolve, REST_MS))
})

export function loadMoreSessions(): void {
  const { recent, hasMore } = useSessionList.getState()
  if (!recent || !hasMore || wanted > recent.length) return
  wanted = recent.length + 1
  refreshSessions()
}

export function watchSessionList(): void {
  refreshSessions()
  window.docket.onNotice((notice) => {
    const changed = notice.type === 'changed' && notice.topic === 'sessions'
    olderAreStale ||= changed
    if (changed || notice.type === 'recorded') refreshSessions()
  })
}
