// The calls of one attached session from their first hook to their result.
import type { Action } from '../../shared/actions.ts'
import { type Decision, type EventData, newEvent } from '../../shared/events/index.ts'
import type { Call } from '../../shared/views.ts'
import type { HookCall } from '../agents/hooks.ts'
import type { Measuring } from '../gate/measuring.ts'
import { personIn } from '../git/identity.ts'
import type { Recorder } from '../recorder/recorder.ts'

export interface OpenCall extends Pick<Action, 'kind' | 'target'> {
  callId: string
  sourceCallId?: string
  parentId?: string
  mode?: string
  /** Docket allowed it, rather than leaving it to the agent. */
  isAllowed?: boolean
  /** The prompt of a call that starts a subagent. It is cleared once a subagent has been matched with the call. */
  brief?: string
  /** Set while the agent's own prompt asks about it. */
  asking?: { since: number; stopNotifying?: () => void }
  /** The result that a hook gave. The log's result tells more, so this one is recorded only if that comes late. */
  ended?: { at: number; result: Omit<EventData<'tool.result'>, 'callId'> }
}

export interface OpenCallsSetup {
  recorder: Recorder
  folder: string
  describe(call: HookCall): Action
  measuring(): Measuring | undefined
  notify(): (() => void) | undefined
}

/** A call that Docket is still judging is not here, so nothing that comes over the socket can settle it. */
export class OpenCalls {
  readonly #setup: OpenCallsSetup
  readonly #calls = new Map<string, OpenCall>()

  constructor(setup: OpenCallsSetup, stored: Call[]) {
    this.#setup = setup
    for (const { callId, sourceCallId, agentId, kind, target, mode, verdict, by, requestedAt } of stored) {
      const isAllowed = verdict === 'allowed' && by !== 'agent'
      const call = { callId, sourceCallId: sourceCallId ?? undefined, parentId: agentId || undefined, kind, target }
      const asking = verdict === 'unanswered' ? { since: requestedAt ?? Date.now() } : undefined
      this.add({ ...call, mode, isAllowed, asking })
    }
  }

  get all(): OpenCall[] {
    return [...this.#calls.values()]
  }

  add(call: OpenCall): void {
    this.#calls.set(call.callId, call)
  }

  /** With no call given, the latest. */
  find(given: HookCall | undefined, fits: (call: OpenCall) => boolean = () => true): OpenCall | undefined {
    const running = this.all.filter((call) => !call.ended && fits(call))
    if (!given) return running.at(-1)
    if (given.sourceCallId) return running.findLast(({ sourceCallId }) => sourceCallId === given.sourceCallId)
    const { kind, target } = this.#setup.describe(given)
    return running.find((call) => call.kind === kind && call.target === target)
  }

  waitAtPrompt(call: OpenCall): void {
    call.asking ??= { since: Date.now(), stopNotifying: this.#setup.notify() }
  }

  /** Records what became of a call after Docket had left it to the agent, or to the person at its prompt. */
  answer(call: OpenCall, allowed: boolean, by: 'user' | 'agent', seenAtEnd?: true): void {
    const { callId, parentId, mode, asking } = call
    const waitedMs = asking ? Date.now() - asking.since : 0
    const decision: Decision = {
      callId,
      by,
      scope: 'once',
      person: by === 'user' ? personIn(this.#setup.folder) : undefined,
      via: by === 'user' ? 'terminal' : undefined,
      mode,
      waitedMs,
      seenAtEnd,
    }
    this.#setup.recorder.record([newEvent(allowed ? 'permission.granted' : 'permission.denied', decision, parentId)])
    this.#stopAsking(call)
    if (!allowed) this.forget(call, false)
  }

  end(call: OpenCall, result: NonNullable<OpenCall['ended']>['result']): void {
    const allowed = result.outcome !== 'denied'
    if (call.asking || !allowed) this.answer(call, allowed, call.asking ? 'user' : 'agent', allowed || undefined)
    call.ended = { at: Date.now(), result }
    this.#setup.measuring()?.end(call.callId)
  }

  /** Takes in what the log has added to these calls. */
  update(stored: Call[]): void {
    for (const { callId, verdict, outcome, resultSeq } of stored) {
      const call = this.#calls.get(callId)
      if (call && verdict !== 'unanswered') this.#stopAsking(call)
      if (call && (resultSeq !== null || outcome === 'denied')) this.forget(call, outcome !== 'denied')
    }
  }

  /** Records the results that hooks gave up to this time. */
  recordResults(upTo: number): void {
    for (const call of this.all) {
      const { callId, parentId, ended } = call
      if (!ended || ended.at > upTo) continue
      const event = newEvent('tool.result', { ...ended.result, callId }, parentId)
      const timestamp = new Date(ended.at).toISOString()
      this.#setup.recorder.record([{ ...event, timestamp }])
      this.forget(call, true)
    }
  }

  forget(call: OpenCall, hasRun: boolean): void {
    this.#stopAsking(call)
    this.#calls.delete(call.callId)
    this.#setup.measuring()?.[hasRun ? 'end' : 'cancel'](call.callId)
  }

  #stopAsking(call: OpenCall): void {
    call.asking?.stopNotifying?.()
    call.asking = undefined
  }
}
