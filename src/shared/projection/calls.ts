import type { Action } from '../actions.ts'
import type { DocketEvent } from '../events/index.ts'
import { clip } from '../text.ts'
import { type Agent, type Call, type DecisionClass, TARGET_LIMIT } from '../views.ts'

export type CallUpdate = DocketEvent<
  'tool.result' | 'permission.requested' | 'permission.granted' | 'permission.denied' | 'permission.bypassed'
>

export function decisionClass({ verdict, by }: Pick<Call, 'verdict' | 'by'>): DecisionClass {
  return verdict === 'allowed' && (by === 'user' || by === 'rule') ? `allowed-by-${by}` : verdict
}

export const isWaiting = (call: Call): boolean => call.verdict === 'unanswered' && call.outcome === 'running'

/** How long the call ran, not counting the wait for a decision. Null if the record does not tell. */
export function durationOf(call: Call): number | null {
  if (call.endedAt === null || call.outcome === 'denied') return null
  // A decision that a log shows only by the call's result bears the result's time, and some logs hold no times at all.
  const wasUnasked = call.by === 'agent' && call.requestedAt === null
  const duration = call.endedAt - (wasUnasked ? call.calledAt : (call.decidedAt ?? call.calledAt))
  if (call.by === 'rule') return Math.max(0, duration)
  return duration > 0 && (wasUnasked || !call.seenAtEnd) ? duration : null
}

export function countChangedLines(diff: string): { linesAdded: number; linesRemoved: number } {
  const body = diff.replace(/^--- .*\n\+\+\+ .*$/gm, '')
  return { linesAdded: body.match(/^\+/gm)?.length ?? 0, linesRemoved: body.match(/^-/gm)?.length ?? 0 }
}

export function openCall(
  seq: number,
  time: number,
  { data }: DocketEvent<'tool.called'>,
  action: Action,
  agent: Agent,
  live: boolean,
  promptSeq: number | null,
): Call {
  const { kind, target, paths } = action
  return {
    seq,
    callId: data.callId,
    sourceCallId: data.sourceCallId ?? null,
    agentId: agent.id,
    agentName: agent.name,
    spawnedBy: agent.sourceCallId,
    promptSeq,
    toolName: data.toolName,
    kind,
    target: clip(target, TARGET_LIMIT),
    paths,
    ...(action.kind === 'shell' && { dialect: action.dialect, cwd: action.cwd }),
    ...(action.kind === 'tool' && { asksPerson: action.asksPerson }),
    // Nothing says that a call in a log is still running.
    outcome: live ? 'running' : 'unknown',
    exitCode: null,
    verdict: 'none',
    by: null,
    mode: data.mode,
    rule: null,
    reason: null,
    waitedMs: null,
    bypassed: false,
    calledAt: time,
    requestedAt: null,
    decidedAt: null,
    endedAt: null,
    requestSeq: null,
    decisionSeq: null,
    resultSeq: null,
    linesAdded: 0,
    linesRemoved: 0,
    changed: null,
    childAgentId: null,
  }
}

/** Lines count for one call only, so that the totals hold them once. */
export function withChanges(call: Call, { data }: DocketEvent<'changes.measured'>): Call {
  const files = data.callIds?.at(-1) === call.callId ? data.files : []
  return {
    ...call,
    changed: data.certain && call.changed !== 'uncertain' ? 'certain' : 'uncertain',
    linesAdded: files.reduce((sum, file) => sum + file.linesAdded, call.linesAdded),
    linesRemoved: files.reduce((sum, file) => sum + file.linesRemoved, call.linesRemoved),
  }
}

export function updateCall(call: Call, seq: number, time: number, { type, data }: CallUpdate): Call {
  switch (type) {
    case 'permission.requested':
      return {
        ...call,
        verdict: 'unanswered',
        by: null,
        reason: data.reason ?? null,
        requestedAt: time,
        requestSeq: seq,
      }
    case 'permission.granted':
    case 'permission.denied':
      return {
        ...call,
        verdict: type === 'permission.granted' ? 'allowed' : 'denied',
        outcome: type === 'permission.granted' ? call.outcome : 'denied',
        by: data.by,
        person: data.person,
        mode: data.mode ?? call.mode,
        rule: data.rule ?? null,
        reason: data.reason ?? call.reason,
        // Such a wait includes the time that the call ran.
        waitedMs: data.seenAtEnd ? null : data.waitedMs,
        seenAtEnd: data.seenAtEnd,
        decidedAt: time,
        decisionSeq: seq,
      }
    case 'permission.bypassed':
      return { ...call, bypassed: true }
    case 'tool.result':
      return {
        ...call,
        // A denied call that succeeded anyway must not read as denied.
        outcome: call.verdict === 'denied' && data.outcome !== 'succeeded' ? 'denied' : data.outcome,
        exitCode: data.exitCode ?? null,
        endedAt: time,
        resultSeq: seq,
        ...(data.diff && data.outcome === 'succeeded' && !call.changed ? countChangedLines(data.diff) : undefined),
      }
  }
}
