// Places on the timeline are in working time: milliseconds on a clock that stops between runs.
import { z } from 'zod'
import type { Phase, PhaseTimes } from '../projection/activity.ts'
import type { Agent, Call, SessionStatus } from '../views.ts'
import { channel, id, seq, sessionId } from './channel.ts'

export interface Stretch {
  from: number
  to: number
}

export interface CallSpan extends Stretch, Pick<Call, 'seq' | 'callId' | 'agentId' | 'kind' | 'toolName' | 'outcome'> {
  /** The start of its target. */
  target: string
  phase: Phase
  /** The part in which it waited for a decision. */
  wait: Stretch | null
}

/** Equal slices of time, each with the milliseconds spent in each of `PHASES`. */
export interface Columns {
  from: number
  step: number
  spent: number[][]
}

export interface TimelineLane extends Stretch {
  agent: Agent
  totals: PhaseTimes
  /** Single calls and model turns, or columns where they are too many to tell apart. */
  content: { calls: CallSpan[]; model: Stretch[] } | Columns
}

export interface RunStart {
  at: number
  time: number
  /** The pause before it, which the timeline leaves out. */
  idleMs: number
}

export interface TimelineView {
  /** The working time of the whole session. */
  length: number
  totals: PhaseTimes
  /** The times of day at the two ends of what was asked for. */
  times: Stretch
  /** The calls that began there have a `seq` above `from`, up to `to`. */
  seqs: Stretch
  /** In the order they started, each one's ancestors included. */
  lanes: TimelineLane[]
  hasMoreLanes: boolean
  /** Empty where they are too many to tell apart. */
  runs: RunStart[]
}

/** A session just after one of its events. */
export interface Moment {
  seq: number
  time: number
  /** Its place on the timeline. */
  at: number
  status: SessionStatus
  /** The nearest events that change what is shown. */
  previous: number | null
  next: { seq: number; time: number } | null
}

const workingTime = z.number().nonnegative()

export const timelineChannels = {
  /** The `span` of time up to `to` or the present, with a margin on both sides. `agentId` always gets a lane. */
  'timeline.view': channel<TimelineView>()({
    sessionId,
    span: workingTime.positive(),
    to: workingTime.optional(),
    agentId: id.optional(),
  }),
  'timeline.overview': channel<Columns>()({ sessionId }),
  'timeline.call': channel<CallSpan | null>()({ sessionId, callId: id }),
  'replay.moment': channel<Moment>()({ sessionId, seq }),
}
