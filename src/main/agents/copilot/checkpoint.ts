import { EventEmitter, on } from 'node:events'
import { isDeepStrictEqual } from 'node:util'
import type { PermissionRequest, PermissionRequestResult, SessionHooks } from '@github/copilot-sdk'
import type { Narrowed } from '../../../shared/actions.ts'
import { messageOf } from '../../../shared/errors.ts'
import { newEvent } from '../../../shared/events/index.ts'
import type { SandboxBounds } from '../../policy/sandbox-bounds.ts'
import type { Explain } from '../clearance.ts'
import type { AgentHost } from '../launch.ts'
import type { OpenCall, OpenCalls } from '../live/open-calls.ts'
import { asFields } from '../../../shared/json.ts'
import { describeWith } from '../tools.ts'
import { TOOLS } from './tools.ts'

export type Hook = NonNullable<SessionHooks['onPreToolUse']>
type HookInput = Parameters<Hook>[0]
type HookOutput = Exclude<Awaited<ReturnType<Hook>>, void>
type ResultInput = Parameters<NonNullable<SessionHooks['onPostToolUse']>>[0]

const FAILED_COMMAND = /completed with exit code [1-9]\d*>/

const ANNOUNCEMENT_PATIENCE_MS = 60_000

/** The requests that can follow from a call that the gate has judged. */
const COVERED_KINDS = ['shell', 'read', 'write', 'url', 'mcp', 'custom-tool']

/** Puts each call from the runtime's pre-tool hook to the gate, and approves only permission requests that the gate's answer covers. */
export class Checkpoint {
  readonly #calls: OpenCalls
  readonly #host: AgentHost
  readonly #enclose: (bounds: SandboxBounds) => Promise<void>
  readonly #cleared = new WeakMap<OpenCall, { note?: string; explain?: Explain }>()
  readonly #announcements = new EventEmitter().setMaxListeners(0)

  constructor(calls: OpenCalls, host: AgentHost, enclose: (bounds: SandboxBounds) => Promise<void>) {
    this.#enclose = enclose
    this.#calls = calls
    this.#host = host
  }

  /** To be told after each `tool.called`. */
  announce(): void {
    this.#announcements.emit('call')
  }

  /** Never throws, because the SDK takes a hook that throws for one that agrees. */
  async beforeTool(input: HookInput): Promise<HookOutput> {
    try {
      return await this.#clear(this.#claim(input) ?? (await this.#claimWhenAnnounced(input)), input.toolArgs)
    } catch (error) {
      return {
        permissionDecision: 'deny',
        permissionDecisionReason: `Docket could not judge this call: ${messageOf(error)}`,
      }
    }
  }

  /** Adds the gate's note to a call's result. From the hook before the call, it would reach the model as the user's words. */
  afterTool({ toolCallId = '', toolResult }: ResultInput): { additionalContext: string } | undefined {
    const { note, explain } = this.#calls.withId(toolCallId).flatMap((call) => this.#cleared.get(call) ?? [])[0] ?? {}
    const output = toolResult.textResultForLlm
    const additionalContext = [note, explain?.(output, FAILED_COMMAND.test(output))].filter(Boolean).join('\n')
    return additionalContext ? { additionalContext } : undefined
  }

  answerRequest(request: PermissionRequest): PermissionRequestResult {
    const calls = this.#calls.withId(('toolCallId' in request && request.toolCallId) || '')
    const goesFurther =
      ('requestSandboxBypass' in request && request.requestSandboxBypass) || 'redirectedFrom' in request
    const allowed = calls.find((call) => call.verdict === 'allowed')
    if (allowed && !goesFurther && COVERED_KINDS.includes(request.kind)) return { kind: 'approve-once' }

    const feedback = `No decision on record covers this ${request.kind} request. Make it as a call of its own.`
    const call = allowed ?? calls[0]
    if (call) {
      call.verdict = 'denied'
      const reason = { code: 'unrecorded-request', subject: request.kind }
      const { data, parentId } = call.called
      this.#host.record([
        newEvent(
          'permission.denied',
          { callId: data.callId, by: 'system', scope: 'once', waitedMs: 0, reason, feedback },
          parentId,
        ),
      ])
    }
    return { kind: 'reject', feedback }
  }

  /** `args` are what would run. They can differ from those announced. */
  async #clear(call: OpenCall, args: unknown): Promise<HookOutput> {
    const { data, parentId } = call.called
    const rewritten = (narrowed?: Narrowed): unknown => narrowed && { ...asFields(args), ...narrowed }
    const clearance = await this.#host.clear({
      callId: data.callId,
      parentId,
      action: describeWith(TOOLS, { ...data, arguments: args }),
      get verbatim() {
        return JSON.stringify(args ?? {}, null, 2)
      },
      // The runtime would run the first of the calls that share an id in place of each.
      refusal: call.sharesId ? { code: 'shared-id' } : undefined,
      changedArguments(narrowed) {
        const toRun = rewritten(narrowed) ?? args
        return isDeepStrictEqual(toRun, data.arguments) ? undefined : toRun
      },
      // The call counts as denied until a grant is on disk.
      onDecided: () => (call.verdict = 'denied'),
    })
    if (!clearance.allowed) return { permissionDecision: 'deny', permissionDecisionReason: clearance.message }
    call.verdict = 'allowed'
    if (clearance.bounds) await this.#enclose(clearance.bounds)
    this.#cleared.set(call, clearance)
    return { permissionDecision: 'allow', modifiedArgs: rewritten(clearance.narrowed) }
  }

  #claim({ toolCallId = '', toolName, toolArgs, agentId }: HookInput): OpenCall | undefined {
    const candidates = this.#calls
      .withId(toolCallId)
      .filter(
        (call) => !call.hooked && call.agentId === agentId && (call.sharesId || call.called.data.toolName === toolName),
      )
    const call = candidates.find(({ called }) => isDeepStrictEqual(called.data.arguments, toolArgs)) ?? candidates[0]
    if (call) call.hooked = true
    return call
  }

  /** The hook can arrive before the call's event. Waiting for that keeps the record in order: message, call, decision. */
  async #claimWhenAnnounced(input: HookInput): Promise<OpenCall> {
    for await (const _ of on(this.#announcements, 'call', { signal: AbortSignal.timeout(ANNOUNCEMENT_PATIENCE_MS) })) {
      const call = this.#claim(input)
      if (call) return call
    }
    throw new Error('the runtime never announced it')
  }
}
