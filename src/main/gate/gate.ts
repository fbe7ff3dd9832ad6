import { hash, randomUUID } from 'node:crypto'
import type { Action, ActionKind } from '../../shared/actions.ts'
import type { PermissionRequest } from '../../shared/api/requests.ts'
import { messageOf } from '../../shared/errors.ts'
import { type Decision, type DocketEvent, newEvent } from '../../shared/events/index.ts'
import type { SandboxProfile } from '../../shared/launch.ts'
import type { Judgement, Mode, Narrowing, Reason, Rule } from '../../shared/permissions.ts'
import { describeReason } from '../../shared/reasons.ts'
import { oneLine } from '../../shared/text.ts'
import type { Clearance, Explain, GatedCall } from '../agents/clearance.ts'
import { agentPlaces, findAdapter } from '../agents/registry.ts'
import { unlessAborted } from '../platform/unless-aborted.ts'
import { personIn } from '../git/identity.ts'
import { decide } from '../policy/calls/decide.ts'
import { offerFor } from '../policy/offers.ts'
import type { Policy } from '../policy/policy.ts'
import { parseRule } from '../policy/rule.ts'
import type { SandboxBounds } from '../policy/sandbox-bounds.ts'
import { maskCommand } from '../secrets/mask.ts'
import { denialMessage, leftOutNote } from './agent-messages.ts'
import type { Answer, AskPerson } from './asking.ts'
import { Confinement } from './confinement.ts'
import { Measuring, type MeasuringSetup } from './measuring.ts'
import { type Preview, previewAction } from './preview.ts'
import type { Rulebook } from './rulebook.ts'
import { SandboxWatch } from './sandbox-watch.ts'

export interface GateSetup extends MeasuringSetup, Pick<Policy, 'scratchFolder' | 'ownBranch'> {
  /** The id of the agent's adapter. */
  agent: string
  rulebook: Rulebook
  /** Read for each call, so that a change binds the next one. */
  mode(): Mode
  /** With nobody to ask, what would ask is denied. */
  ask?: AskPerson
  /** The agent runs a call with the narrowing that its clearance gives. */
  rewrite?: boolean
  /** Judges in place of `decide`. */
  judge?(action: Action, policy: Policy): Promise<Judgement>
  /** What no person allows here is left to the agent's own permissions, and recorded as theirs. */
  onlyGuards?(): boolean
  sandbox?(): SandboxProfile
  /** Holds a call while the run is paused. */
  beforeJudging?(): Promise<void>
  agentName?(agentId: string): string | undefined
  /** These two carry out what a person chose along with an answer. */
  allowEdits?(): Promise<void>
  stop?(): void
}

/** A decision before it is recorded. */
interface Resolution extends Omit<Decision, 'callId' | 'waitedMs'>, Narrowing {
  allowed: boolean
  bounds?: SandboxBounds
  explain?: Explain
  askedAt?: number
  stop?: boolean
  /** Set when no decision was made, because the agent's own prompt will ask. */
  handedOver?: Reason
}

type Asking = Extract<Judgement, { verdict: 'ask' }>

const VERBS: Record<ActionKind, string> = {
  shell: 'Run',
  read: 'Read',
  search: 'Search for',
  write: 'Edit',
  url: 'Fetch',
  agent: 'Start',
  mcp: 'Use',
  tool: 'Use',
}

const LEFT_TO_AGENT = { by: 'agent', rule: undefined, scope: 'once' } as const

const refusal = (reason: Reason): Resolution => ({ allowed: false, by: 'system', scope: 'once', reason })

const byRule = ({ verdict, ...rest }: Exclude<Judgement, Asking>): Resolution => ({
  allowed: verdict === 'allow',
  by: 'rule',
  ...rest,
})

/** An agent that cannot narrow a search would reach the closed files, so a person decides, and no rule is offered. */
export function withoutNarrowing(judgement: Judgement): Judgement {
  if (!judgement.narrowed) return judgement
  const subject = judgement.leftOut && oneLine(judgement.leftOut.join(', '), 300)
  const isGraver = judgement.verdict === 'ask' && judgement.reason.code === 'secret-file'
  return { verdict: 'ask', reason: isGraver ? judgement.reason : { code: 'may-show-secret', subject }, suggestions: [] }
}

/** Gets a decision on each call, lets none go ahead until that decision is on disk, and measures what each changes. */
export class Gate {
  readonly measuring: Measuring
  readonly #setup: GateSetup
  readonly #confinement = new Confinement()
  readonly #watch: SandboxWatch
  /** One for each request that waits for a person: judges it again. */
  readonly #waiting = new Set<() => void>()
  readonly #judging = new Set<Promise<unknown>>()

  constructor(setup: GateSetup) {
    this.#setup = setup
    this.measuring = new Measuring(setup)
    this.#watch = new SandboxWatch(setup.recorder, () => this.#policy())
  }

  /** To be told of each of the agent's events, from which it learns when calls end. */
  observe(event: DocketEvent): void {
    this.#confinement.observe(event)
    this.measuring.observe(event)
  }

  /** `ended` aborts when the call can no longer go ahead, as when its run is stopped. */
  async clear(call: GatedCall, ended: AbortSignal): Promise<Clearance> {
    const startedAt = Date.now()
    const stopped = refusal({ code: 'stopped' })
    const resolution = this.#prepare(call, ended).catch((error: unknown) =>
      refusal({ code: 'gate-error', subject: messageOf(error) }),
    )
    const { allowed, askedAt, stop, bounds, explain, narrowed, leftOut, handedOver, ...decision } = await unlessAborted(
      ended,
      resolution,
      stopped,
    )

    if (handedOver) return { allowed: false, handedOver: true, message: `Docket: ${describeReason(handedOver)}` }

    const { callId, parentId, mode } = call
    const isLeft = allowed && decision.by === 'rule' && this.#setup.onlyGuards?.()
    const recorded = {
      ...decision,
      ...(isLeft && LEFT_TO_AGENT),
      callId,
      mode,
      waitedMs: askedAt || decision.reason === stopped.reason ? Date.now() - (askedAt ?? startedAt) : 0,
    }
    call.onDecided?.()
    const event = allowed
      ? newEvent('permission.granted', { ...recorded, arguments: call.changedArguments?.(narrowed) }, parentId)
      : newEvent('permission.denied', recorded, parentId)
    const committed = this.#setup.recorder.commit(event)
    if (stop) this.#setup.stop?.()
    await unlessAborted(ended, committed, undefined)

    if (!allowed) return { allowed, message: denialMessage(recorded), stop }
    if (!ended.aborted)
      return { allowed, by: recorded.by, narrowed, bounds, explain, note: leftOut && leftOutNote(leftOut) }
    // Stopped while the grant waited for the store: the record must not say that the call went ahead.
    const withdrawn: Decision = {
      callId,
      by: 'system',
      scope: 'once',
      waitedMs: Date.now() - startedAt,
      reason: stopped.reason,
    }
    this.#setup.recorder.record([newEvent('permission.denied', withdrawn, parentId)])
    return { allowed: false, message: denialMessage(withdrawn) }
  }

  /** A new rule or mode may settle requests that are waiting. */
  reconsider(): void {
    for (const judgeAgain of this.#waiting) judgeAgain()
  }

  async #policy(): Promise<Policy> {
    const { agent, sessionId, recorder, rulebook, folder, scratchFolder, ownBranch } = this.#setup
    const dataFolder = recorder.store.home
    const rules = await rulebook.current()
    const sandboxed = this.#setup.sandbox?.() === 'closed'
    return {
      folder,
      dataFolder,
      scratchFolder,
      ownBranch,
      ...agentPlaces(agent, dataFolder, sessionId),
      mode: this.#setup.mode(),
      rules,
      sandboxed,
    }
  }

  async #judge(action: Action): Promise<Judgement> {
    const policy = await this.#confinement.upheld(await this.#policy())
    const judgement = await (this.#setup.judge ?? decide)(action, policy)
    this.#setup.rulebook.noteUse(judgement)
    return this.#setup.rewrite ? judgement : withoutNarrowing(judgement)
  }

  async #prepare(call: GatedCall, ended: AbortSignal): Promise<Resolution> {
    await this.#setup.beforeJudging?.()
    if (call.refusal) return refusal(call.refusal)
    const { callId, action, parentId: agentId, ownSandbox } = call
    const resolution = await this.#resolve(call, ended)
    if (!resolution.allowed || ended.aborted) return resolution
    if (resolution.rule !== 'read-only-command') await this.measuring.start(callId, action)
    if ((this.#setup.sandbox?.() ?? 'off') === 'off') return resolution
    const policy = await this.#policy()
    const bounds = await this.#confinement.around(policy, action, { ...resolution, callId, agentId, ownSandbox })
    if (typeof bounds === 'string') return refusal({ code: bounds })
    return { ...resolution, ...(await this.#watch.prepare(call, policy, { ...resolution, bounds }, ended)) }
  }

  async #resolve(call: GatedCall, ended: AbortSignal): Promise<Resolution> {
    const judging = this.#judgeOrRequest(call, ended)
    this.#judging.add(judging)
    const outcome = await judging.finally(() => this.#judging.delete(judging))
    if (typeof outcome !== 'function') return outcome
    // Calls that were made together reach the person together, so that one answer can go for all.
    await Promise.allSettled(this.#judging)
    ended.throwIfAborted()
    return outcome()
  }

  /** Settles a call, or records a request and gives the function that puts it to the person. */
  async #judgeOrRequest(call: GatedCall, ended: AbortSignal): Promise<Resolution | (() => Promise<Resolution>)> {
    const { ask } = this.#setup
    const { callId, action, parentId } = call
    const judgement = await this.#judge(action)
    if (judgement.verdict !== 'ask') return byRule(judgement)

    const preview: Preview = (await previewAction(action, this.#setup.folder)) ?? {
      detail: { kind: 'arguments', text: call.verbatim ?? action.target },
    }
    if (preview.refusal) return refusal(preview.refusal)
    ended.throwIfAborted()

    const { reason, suggestions } = judgement
    // Masked before it is cut, since half a secret is no longer recognised.
    const summary = `${VERBS[action.kind]} ${oneLine(maskCommand(action.target) || action.tool, 500)}`
    const diff = preview.detail?.kind === 'diff' ? { diff: preview.detail.text } : undefined
    const requested = newEvent('permission.requested', { callId, action: summary, reason, request: diff }, parentId)
    if (!ask) {
      if (!judgement.narrowed && (await call.canHandOver?.())) {
        await this.#setup.recorder.commit(requested)
        return { allowed: true, by: null, scope: 'once', handedOver: reason }
      }
      this.#setup.recorder.record([requested])
      return { allowed: false, by: 'unattended', scope: 'once' }
    }
    const offer = await offerFor(action, judgement, await this.#policy())
    await this.#setup.recorder.commit(requested)

    const request: PermissionRequest = {
      id: randomUUID(),
      sessionId: this.#setup.sessionId,
      callId,
      program: findAdapter(this.#setup.agent)?.name ?? this.#setup.agent,
      agentName: parentId ? (this.#setup.agentName?.(parentId) ?? 'subagent') : 'main',
      subagent: parentId !== undefined,
      toolName: action.tool,
      kind: action.kind,
      target: action.target,
      detail: preview.detail,
      reason,
      suggestions,
      offer,
      project: this.#setup.project ?? this.#setup.folder,
      askedAt: Date.now(),
    }
    return async () => {
      const resolution = await this.#wait(ask, request, () => this.#judge(action), ended)
      return { narrowed: judgement.narrowed, leftOut: judgement.leftOut, ...resolution, askedAt: request.askedAt }
    }
  }

  /** Waits for the person's answer, or for a new rule or mode that settles the request. */
  async #wait(
    ask: AskPerson,
    request: PermissionRequest,
    judge: () => Promise<Judgement>,
    ended: AbortSignal,
  ): Promise<Resolution> {
    const over = new AbortController()
    const ruled = Promise.withResolvers<Resolution>()
    const judgeAgain = (): void =>
      void judge().then((now) => now.verdict !== 'ask' && ruled.resolve(byRule(now)), ruled.reject)
    this.#waiting.add(judgeAgain)
    let first: { answer: Answer } | Resolution
    try {
      const answered = this.measuring.whileAsking(request.callId, ended, () =>
        ask(request, AbortSignal.any([ended, over.signal])),
      )
      first = await Promise.race([answered.then((answer) => ({ answer })), ruled.promise])
    } finally {
      this.#waiting.delete(judgeAgain)
      over.abort()
    }
    ended.throwIfAborted()
    return 'answer' in first ? this.#accept(first.answer, request, judge) : first
  }

  async #accept(answer: Answer, request: PermissionRequest, judge: () => Promise<Judgement>): Promise<Resolution> {
    const { via = 'script', shown, remember, rules = request.suggestions, feedback, stop } = answer
    if (answer.unanswered) return { allowed: false, by: 'unattended', scope: 'once' }
    const shownSha256 = shown && hash('sha256', shown)
    const person = { by: 'user', person: personIn(this.#setup.folder), scope: 'once', via, shownSha256 } as const
    if (answer.allow !== true) return { ...person, allowed: false, feedback, stop }
    // A deny rule that another process added during the wait still binds.
    const now = await judge()
    if (now.verdict === 'deny') return byRule(now)
    if (answer.allowEdits) await this.#setup.allowEdits?.()
    if (!remember || rules.length === 0) return { ...person, allowed: true }
    for (const pattern of rules) parseRule(pattern)
    await this.#setup.rulebook.add(rules.map((pattern): Rule => ({ effect: 'allow', pattern, scope: remember })))
    await this.#setup.rulebook.current()
    this.reconsider()
    return { ...person, allowed: true, scope: remember, rule: rules.join(', ') }
  }
}
