// What Home says of sessions. It picks and counts the week's in an index, and reads only those that it shows.
import type { Day, DaySession, Delivery, ProjectChanges } from '../../shared/api/home.ts'
import type { EventType } from '../../shared/events/index.ts'
import type { Connection } from '../store/connection.ts'
import { PROJECT } from '../store/projects.ts'
import { DELIVERIES, TRAIT, traitsOf } from '../store/traits.ts'
import { isUnderWay, type SessionSummary } from '../../shared/views.ts'

/** A quiet week is filled up with older sessions. */
const LEAST_SESSIONS = 100
const SHOWN_PER_PROJECT = 3
const FAILURE_SHOWN_MS = 86_400_000
const ACTIVE_MS = 120_000

const OWN = 'session NOT IN (SELECT session FROM received_files)'
const WITH_TRAITS_SINCE = `summaries INDEXED BY summaries_by_traits WHERE traits != 0 AND updated_at >= @since AND ${OWN}`

function deliveryOf(db: Connection, session: number, summary: SessionSummary): Delivery | null {
  const last = (type: EventType): number =>
    summary.eventCounts[type]
      ? db.column<number>('SELECT max(key) FROM events WHERE session = ? AND type = ?', session, type)[0]!
      : 0
  const hasWorktree = traitsOf(summary) & TRAIT.changedWorktree && last('worktree.created') > last('worktree.removed')
  const sentAt = Math.max(last('worktree.landed'), last('worktree.pushed'))
  if (hasWorktree && !isUnderWay(summary.status) && last('changes.measured') > sentAt) return 'ready'
  return DELIVERIES.find(([type]) => summary.eventCounts[type])?.[1] ?? null
}

/** The sessions whose keys this query gives, the latest first. */
const readSessions = (db: Connection, keys: string, values: object): DaySession[] =>
  db
    .all<Record<'session' | 'archived' | 'resumable', number> & Record<'summary' | 'project', string>>(
      `SELECT session, summary, archived, launch NOT NULL AS resumable, ${PROJECT} AS project
       FROM summaries CROSS JOIN sessions ON key = session WHERE session IN (${keys})
       ORDER BY updated_at DESC, summaries.id DESC`,
      values,
    )
    .map(({ session, summary: json, archived, resumable, project }) => {
      const summary = JSON.parse(json) as SessionSummary
      const delivery = deliveryOf(db, session, summary)
      return { ...summary, archived: archived === 1, resumable: resumable === 1, project, tool: null, delivery }
    })

function readProjects(db: Connection, since: number): ProjectChanges[] {
  const projects = new Map<string, ProjectChanges>()
  const shown: number[] = []
  const rows = db
    .statement<[number, string, number]>(
      `SELECT session, ${PROJECT}, traits FROM ${WITH_TRAITS_SINCE} AND traits & ${TRAIT.changed} ORDER BY updated_at DESC`,
    )
    .raw()
  for (const [session, project, traits] of rows.all({ since })) {
    const counts = projects.get(project) ?? { project, sessions: [], changed: 0, landed: 0 }
    projects.set(project, counts)
    if (counts.changed++ < SHOWN_PER_PROJECT) shown.push(session)
    if (traits & TRAIT.landed) counts.landed++
  }
  for (const session of readSessions(db, 'SELECT value FROM json_each(@shown)', { shown: JSON.stringify(shown) }))
    projects.get(session.project)?.sessions.push(session)
  return [...projects.values()]
}

export function readDay(db: Connection, { weekStart }: { weekStart: number }, now = Date.now()): Day {
  return db.read(() => {
    const latestTimes = 'SELECT updated_at FROM summaries ORDER BY updated_at DESC LIMIT ?'
    const since = Math.min(weekStart, ...db.column<number>(latestTimes, LEAST_SESSIONS))
    const ofWeek = readProjects(db, weekStart)
    const projects = ofWeek.length > 0 ? ofWeek : readProjects(db, since)
    const failedAfter = now - FAILURE_SHOWN_MS
    return {
      hasHistory: db.get("SELECT 1 FROM summaries WHERE summary ->> 'origin' != 'demo'") !== undefined,
      unfinished: readSessions(
        db,
        `SELECT session FROM ${WITH_TRAITS_SINCE}
         AND (traits & ${TRAIT.changedWorktree} OR traits & ${TRAIT.brokeOff} AND updated_at > @failedAfter)`,
        { since, failedAfter },
      ).filter(
        (session) =>
          !session.archived &&
          (session.delivery === 'ready' || (traitsOf(session) & TRAIT.brokeOff && session.updatedAt > failedAfter)),
      ),
      active: readSessions(
        db,
        `SELECT session FROM summaries WHERE updated_at > @from AND updated_at < @to AND status = 'imported' AND ${OWN}`,
        { from: now - ACTIVE_MS, to: now + ACTIVE_MS },
      ),
      projects,
      isThisWeek: ofWeek.length > 0 || projects.length === 0,
    }
  })
}
