// Puts an attached agent's calls to the gate, and turns its answers into replies.
import type { Action, Narrowed } from '../../shared/actions.ts'
import { type DocketEvent, newEvent } from '../../shared/events/index.ts'
import { asFields, asText } from '../../shared/json.ts'
import type { Mode } from '../../shared/permissions.ts'
import { oneLine } from '../../shared/text.ts'
import { type Clearance, type GatedCall, madeIn } from '../agents/clearance.ts'
import type { HookReply } from '../agents/hooks.ts'
import { ADAPTERS } from '../agents/registry.ts'
import { attachedOptions } from '../config/attachments.ts'
import type { AskPerson } from '../gate/asking.ts'
import { Gate, withoutNarrowing } from '../gate/gate.ts'
import type { Rulebook } from '../gate/rulebook.ts'
import { judgeAttached } from '../policy/calls/guard.ts'
import type { Recorder } from '../recorder/recorder.ts'
import { maskCommand } from '../secrets/mask.ts'
import { DENIAL, HOOKED } from '../store/attached.ts'
import { MARGIN_SECONDS } from './install.ts'
import type { OpenCall, OpenCalls } from './open-calls.ts'
import type { HookedAdapter, HookRequest } from './request.ts'

export interface CheckpointSetup {
  adapter: HookedAdapter
  sessionId: string
  folder: string
  recorder: Recorder
  rulebook: Rulebook
  calls: OpenCalls
  ask?: AskPerson
  /** The mode that a person chose for this session, if they did. */
  chosen: { mode?: Mode }
  agentName(parentId: string): string | undefined
}

export const PASS: HookReply = { verdict: 'pass' }

export const denial = (why: string, stop?: boolean): HookReply => ({
  verdict: 'deny',
  message: `${DENIAL}. ${why}`,
  stop,
})

const SWITCHES = ADAPTERS.flatMap(({ hooks }) => hooks?.switches ?? [])

/** Some agents run a call when its hook times out, so the question ends first. */
function withDeadline(ask: AskPerson, seconds: number): AskPerson {
  return async (request, signal) => {
    const late = AbortSignal.timeout(seconds * 1000)
    const answer = await ask({ ...request, attached: true }, AbortSignal.any([signal, late]))
    return late.aborted ? { allow: false, unanswered: true } : answer
  }
}

/** The gate of one run of an attached agent. */
export class Checkpoint {
  readonly gate: Gate
  readonly #setup: CheckpointSetup
  /** For each action, what rewrites its call's arguments. Whether an agent can narrow a search depends on the call. */
  readonly #narrowers = new WeakMap<Action, (narrowed?: Narrowed) => unknown>()

  constructor(setup: CheckpointSetup) {
    const { adapter, recorder, chosen, ask } = setup
    const { home } = recorder.store
    const options = () => attachedOptions(home, adapter.id)
    this.#setup = setup
    this.gate = new Gate({
      ...setup,
      agent: adapter.id,
      ask: ask && withDeadline(ask, adapter.hooks.timeoutSeconds - 2 * MARGIN_SECONDS),
      rewrite: true,
      mode: () => (options()?.decide && (chosen.mode ?? options()?.mode)) || 'ask',
      onlyGuards: () => !options()?.decide,
      judge: async (action, policy) => {
        const judgement = await judgeAttached(action, policy, {
          decides: options()?.decide === true,
          hookFiles: ADAPTERS.flatMap(({ id }) => attachedOptions(home, id)?.files ?? []),
          switches: SWITCHES,
        })
        return this.#narrowers.get(action)?.(judgement.narrowed) ? judgement : withoutNarrowing(judgement)
      },
      allowEdits: () => recorder.commit(newEvent('session.mode_changed', { mode: (chosen.mode = 'allow-edits') })),
    })
  }

  async clear({ id, event, caller, gone }: HookRequest<'before-tool'>, parentId?: string): Promise<HookReply> {
    const { adapter, recorder, calls, folder } = this.#setup
    const { hooks } = adapter
    const { refusal, ...call } = event.call
    const [callId, action] = [HOOKED + id, adapter.describe(call)]
    if (hooks.writesInTurn)
      for (const earlier of calls.all) if (earlier.parentId === parentId) this.gate.measuring.end(earlier.callId)
    // A request that is sent again has the same id, so the store keeps one call.
    recorder.record([{ ...newEvent('tool.called', { callId, ...call }, parentId), id: callId } as DocketEvent])

    const changed = (narrowed?: Narrowed): unknown => narrowed && hooks.narrow?.(call, narrowed)
    const gated: GatedCall = {
      callId,
      parentId,
      refusal,
      mode: event.mode,
      action: event.cwd && event.cwd !== folder ? madeIn(action, event.cwd) : action,
      verbatim: JSON.stringify(call.arguments, undefined, 2),
      changedArguments: changed,
      canHandOver: async () => hooks.forcesPrompt && (await hooks.isAttended(caller, event)),
    }
    this.#narrowers.set(gated.action, changed)
    const clearance = await this.#unlessHeld(gated, gone)
    if (!clearance.allowed && !clearance.handedOver) {
      this.gate.measuring.cancel(callId)
      return denial(clearance.message, clearance.stop)
    }

    const narrowed = clearance.allowed ? changed(clearance.narrowed) : undefined
    const { kind, target } = narrowed ? adapter.describe({ ...call, arguments: narrowed }) : action
    const brief = kind === 'agent' ? (asText(asFields(call.arguments).prompt) ?? '') : undefined
    const open: OpenCall = { callId, sourceCallId: call.sourceCallId, parentId, kind, target, brief, mode: event.mode }
    calls.add(open)
    if (!clearance.allowed) {
      calls.waitAtPrompt(open)
      return { verdict: 'ask', message: clearance.message }
    }
    // A question is answered at the agent's own prompt, which an allow would skip.
    open.isAllowed = clearance.by !== 'agent' && !(action.kind === 'tool' && action.asksPerson)
    const verdict = open.isAllowed && hooks.allowsAt === 'before-tool' ? 'allow' : 'pass'
    return { verdict, arguments: narrowed, note: clearance.note }
  }

  /** The agent's own permissions want an answer on a call that has passed the gate. */
  async permit({ event, caller }: HookRequest<'permission'>): Promise<HookReply> {
    const { adapter, recorder, calls } = this.#setup
    const call = calls.find(event.call, ({ asking }) => !asking)
    if (!call) return PASS
    if (call.isAllowed && event.call && adapter.hooks.allowsAt === 'permission') return { verdict: 'allow' }
    if (!event.shown || !(await adapter.hooks.isAttended(caller, event))) return PASS
    const action = oneLine(maskCommand(call.target), 500) || (event.call?.toolName ?? '')
    calls.waitAtPrompt(call)
    await recorder.commit(
      newEvent(
        'permission.requested',
        { callId: call.callId, action, reason: { code: 'agent-prompt' } },
        call.parentId,
      ),
    )
    return PASS
  }

  /** A terminal shows nothing of a store that fails, so the call is denied with the cause instead of waiting. */
  async #unlessHeld(call: GatedCall, gone: AbortSignal): Promise<Clearance> {
    const { hold } = this.#setup.recorder
    const givenUp = new AbortController()
    let clearance: Clearance | undefined
    const cleared = this.gate.clear(call, AbortSignal.any([gone, givenUp.signal]))
    await hold.unlessHeld(cleared.then((given) => (clearance = given)))
    if (clearance) return clearance
    givenUp.abort()
    return { allowed: false, message: `Tell the user: ${hold.problem}` }
  }
}
