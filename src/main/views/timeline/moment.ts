import type { InputOf } from '../../../shared/api/index.ts'
import type { Moment } from '../../../shared/api/timeline.ts'
import type { EventType } from '../../../shared/events/index.ts'
import { isWaiting } from '../../../shared/projection/calls.ts'
import { isImported } from '../../../shared/projection/summary.ts'
import type { SessionStatus } from '../../../shared/views.ts'
import type { Connection } from '../../store/connection.ts'
import { eventKey, LAST_SEQ, seqOf } from '../../store/keys.ts'
import { eventAt, scanLog } from '../../store/log.ts'
import { callsRunningSince, SessionAt } from './past.ts'
import { readActivity } from '../../store/timeline/record.ts'
import { Series } from '../../store/timeline/series.ts'
import { readingStart } from '../../store/readings.ts'

/** Replay steps only to these events, since the others change nothing on screen. */
const STEP_TYPES: EventType[] = [
  'user.message_submitted',
  'assistant.message_completed',
  'tool.called',
  'tool.result',
  'permission.requested',
  'permission.granted',
  'permission.denied',
  'permission.bypassed',
  'subagent.started',
  'subagent.completed',
  'run.error',
  'run.ended',
]

function nearest(db: Connection, session: number, types: EventType[], side: '<' | '>', seq: number): number | null {
  const start = readingStart(db, session)
  const stretch =
    side === '<' ? { after: start, upTo: Math.max(0, seq - 1), newestFirst: true } : { after: Math.max(seq, start) }
  const seqs = types
    .flatMap((type) => [...scanLog(db, session, { ...stretch, type }).take(1)])
    .map(({ key }) => seqOf(key))
  if (seqs.length === 0) return null
  return side === '<' ? Math.max(...seqs) : Math.min(...seqs)
}

function statusOf(db: Connection, past: SessionAt): SessionStatus {
  const { session, seq, summary } = past
  if (isImported(summary.source) || seq >= summary.events) return summary.status
  const turned = nearest(db, session, ['run.ended', 'user.message_submitted', 'tool.called'], '<', seq + 1)
  const event = turned === null ? undefined : eventAt(db, eventKey(session, turned))?.event
  if (event?.type === 'run.ended') return event.data.outcome
  const open = [...past.unsettledCalls(), ...callsRunningSince(db, session, seq).map((record) => past.call(record))]
  return open.some(isWaiting) ? 'waiting' : 'running'
}

export function readMoment(db: Connection, { sessionId, seq }: InputOf<'replay.moment'>): Moment {
  return db.read(() => {
    const past = new SessionAt(db, sessionId, seq)
    const { session, summary } = past
    const timeOf = (at: number | null): number =>
      at === null ? NaN : Date.parse(eventAt(db, eventKey(session, at))?.event.timestamp ?? '')
    const [previous, next] = [nearest(db, session, STEP_TYPES, '<', seq), nearest(db, session, STEP_TYPES, '>', seq)]
    const time = timeOf(seq) || timeOf(previous) || summary.startedAt
    const [run, later] = new Series(db, session, 'clock').between(seq, LAST_SEQ, 2)
    const runEnd = later?.[1] ?? readActivity(db, session).at
    return {
      seq,
      time,
      at: run && run[0] <= seq ? Math.min(runEnd, run[1] + Math.max(0, time - run[2])) : 0,
      status: statusOf(db, past),
      previous,
      next: next === null ? null : { seq: next, time: timeOf(next) || time },
    }
  })
}
