import { type DocketEvent, type EventData, newEvent } from '../../../shared/events/index.ts'
import { asFields, asList, asNumber, asText, extraOf, type Fields } from '../../../shared/json.ts'
import { type OpenCall, streamingOutputs, unfinishedResults } from '../live/open-calls.ts'
import { OutputBuffer } from '../live/output-buffer.ts'
import { text } from './messages.ts'
import { errorOf, resultOf, usageOf } from './payloads.ts'
import type { RawEvent } from './raw-event.ts'
import { Translator } from './translate.ts'
import { callsInHook, withAttachments } from './live-payloads.ts'
import { BackgroundCommands, isLeftRunning } from './background-commands.ts'
import { RecentIds } from '../live/recent-ids.ts'
import { withWords, wordsOf } from './failures.ts'
import { hostedCalls } from './hosted-calls.ts'
import { missingDecision } from '../live/missing-decision.ts'
import { describeWith } from '../tools.ts'
import { TOOLS } from './tools.ts'

/** Docket's own hook and gate, as the runtime reports them back. The gate records its decisions itself. */
const ECHOES = new Set(['permission.requested', 'permission.completed', 'hook.end'])

/** An interrupted call is already shown as such, and the person can do nothing about the runtime's estimates. */
const QUIET_WARNINGS = new Set<unknown>(['interrupted_tools', 'unknown_token_count_multiplier'])

/** The runtime calls these itself, with no hook, to read what a background agent or command left. */
const BOOKKEEPING_TOOLS = ['read_agent', 'read_bash', 'read_powershell']

/** What an agent has streamed of the reply that it is working on. */
interface Draft {
  messageId?: string
  content: string
  reasoning: string
  reasoningFrom?: number
  reasoningTo?: number
}

/** Adds what only a live session has: streaming, usage, and the check that every call met the gate. */
export class LiveTranslator extends Translator {
  readonly #drafts = new Map<string | undefined, Draft>()
  readonly #failures = new Map<string | undefined, { count: number; data: Fields }>()
  readonly #contexts = new Map<string | undefined, { used: number; limit: number }>()
  /** The calls that each agent's last reply asked for. */
  readonly #requests = new Map<string | undefined, Map<unknown, Fields[]>>()
  readonly #background = new BackgroundCommands()
  readonly #ids = new RecentIds()

  override translate(raw: RawEvent): DocketEvent[] {
    return this.#ids.isRepeat(raw.id) ? [] : this.#translate(raw)
  }

  /** What is streaming now, as one delta each, for a subscriber that joins late. */
  streaming(): DocketEvent[] {
    const replies = [...this.#drafts].flatMap(([parentId, { messageId, content, reasoning }]) => [
      ...(reasoning ? [newEvent('assistant.reasoning_delta', { delta: reasoning }, parentId)] : []),
      ...(messageId ? [newEvent('assistant.message_delta', { messageId, delta: content }, parentId)] : []),
    ])
    return [...replies, ...streamingOutputs([...this.openCalls.all(), ...this.#background.calls()])]
  }

  /** The runtime never closes what was streaming when a run ends early, so this keeps it. */
  endRun(): DocketEvent[] {
    const replies = [...this.#drafts].map(([parentId, { messageId = crypto.randomUUID(), content, reasoning }]) =>
      newEvent(
        'assistant.message_completed',
        { messageId, content, reasoning: reasoning || undefined, interrupted: true },
        parentId,
      ),
    )
    const results = unfinishedResults(this.openCalls.drain())
    this.#drafts.clear()
    this.#failures.clear()
    this.#ids.age()
    const leftRunning = this.#background
      .unrecorded()
      .map(({ call, answer }) => newEvent('tool.result', resultOf(answer, call), call.called.parentId))
    return [...replies, ...leftRunning, ...results]
  }

  /** The commands that are left running, by their shell's id. */
  leftRunning(): Map<string, OpenCall> {
    return this.#background.byShell()
  }

  /** For a command that Docket has ended, of which the runtime tells nothing. */
  cancelled(shellId: string): DocketEvent[] {
    const command = this.#background.take(shellId)
    return command
      ? [newEvent('tool.result', resultOf(command.answer, command.call), command.call.called.parentId)]
      : []
  }

  protected override beforeResult(call: OpenCall, result: EventData<'tool.result'>, { data }: RawEvent): DocketEvent[] {
    return missingDecision(call, result, data.success === true, BOOKKEEPING_TOOLS)
  }

  #translate(raw: RawEvent): DocketEvent[] {
    const { data } = raw
    switch (raw.type) {
      case 'assistant.message_delta': {
        const [messageId, delta] = [asText(data.messageId) ?? '', asText(data.deltaContent) ?? '']
        const draft = this.#draftOf(raw)
        draft.content = (draft.messageId === messageId ? draft.content : '') + delta
        draft.messageId = messageId
        return [this.event(raw, 'assistant.message_delta', { messageId, delta })]
      }
      case 'assistant.reasoning_delta': {
        const [draft, delta] = [this.#draftOf(raw), asText(data.deltaContent) ?? '']
        draft.reasoning += delta
        draft.reasoningTo = Date.parse(raw.timestamp)
        draft.reasoningFrom ??= draft.reasoningTo
        return [this.event(raw, 'assistant.reasoning_delta', { delta })]
      }
      case 'assistant.message':
        return [...this.#completeMessage(raw), ...hostedCalls(data.serverTools, this.parentOf(raw))]
      case 'tool.execution_start': {
        const call = this.startCall(raw)
        call.sharesId = this.#requestsLike(raw).length > 1
        return [call.called]
      }
      case 'tool.execution_complete':
        return this.#complete(raw)
      case 'hook.start':
        return this.#startUnannounced(raw)
      case 'assistant.turn_end':
        this.#requests.delete(raw.agentId)
        return super.translate(raw)
      case 'system.notification':
        return [...this.#endBackground(raw), ...super.translate(raw)]
      case 'model.call_failure': {
        const count = (this.#failures.get(raw.agentId)?.count ?? 0) + 1
        this.#failures.set(raw.agentId, { count, data })
        return []
      }
      case 'assistant.turn_retry': {
        const failure = this.#failures.get(raw.agentId)
        const status = asNumber(failure?.data.statusCode)
        this.#drafts.delete(this.parentOf(raw))
        return [
          this.event(raw, 'assistant.retrying', {
            attempt: (failure?.count ?? 1) + 1,
            reason: status ? `HTTP ${status}` : wordsOf(failure?.data ?? {}) || (asText(data.reason) ?? ''),
          }),
        ]
      }
      case 'tool.shell_output':
        return this.#streamOutput(raw)
      case 'user.message':
        return super.translate(raw).map((event) => withAttachments(event, data))
      case 'session.usage_info':
        this.#contexts.set(raw.agentId, {
          used: asNumber(data.currentTokens) ?? 0,
          limit: asNumber(data.tokenLimit) ?? 0,
        })
        return []
      case 'assistant.usage':
        return [this.event(raw, 'usage.recorded', { ...usageOf(data), context: this.#contexts.get(raw.agentId) })]
      case 'session.error': {
        const told = withWords(data, this.#failures.get(raw.agentId)?.data)
        return [
          ...super.translate({ ...raw, data: told }),
          this.event(raw, 'session.error', { error: errorOf(told) }, crypto.randomUUID()),
        ]
      }
      case 'session.warning':
        if (QUIET_WARNINGS.has(data.warningType)) return this.#unlessEphemeral(raw)
        return [
          this.event(raw, 'run.warning', { message: asText(data.message) ?? '', extra: extraOf(data, ['message']) }),
        ]
      case 'session.model_change':
        // A cause means that the runtime switched by itself, as after a refusal. Docket records the person's switches.
        return data.cause && !raw.agentId && typeof data.newModel === 'string'
          ? [
              ...super.translate(raw),
              this.event(raw, 'run.warning', { message: text.switched(data.newModel) }, `${raw.id}:warning`),
            ]
          : this.#unlessEphemeral(raw)
      case 'session.idle':
        return raw.agentId ? [] : [this.event(raw, 'session.idle', {})]
      default:
        return ECHOES.has(raw.type) ? [] : this.#unlessEphemeral(raw)
    }
  }

  #unlessEphemeral(raw: RawEvent): DocketEvent[] {
    return raw.ephemeral ? [] : super.translate(raw)
  }

  #draftOf(raw: RawEvent): Draft {
    const parentId = this.parentOf(raw)
    const draft = this.#drafts.get(parentId) ?? { content: '', reasoning: '' }
    this.#drafts.set(parentId, draft)
    return draft
  }

  #completeMessage(raw: RawEvent): DocketEvent[] {
    const { reasoning, reasoningFrom = 0, reasoningTo = 0 } = this.#draftOf(raw)
    this.#drafts.delete(this.parentOf(raw))
    this.#failures.delete(raw.agentId)
    this.#requests.set(
      raw.agentId,
      Map.groupBy(asList(raw.data.toolRequests).map(asFields), ({ toolCallId }) => toolCallId),
    )
    const events = super.translate(raw)
    for (const { type, data } of events) {
      if (type !== 'assistant.message_completed' || !reasoning) continue
      data.reasoning ??= reasoning
      data.reasoningMs = reasoningTo - reasoningFrom
    }
    return events
  }

  #requestsLike({ agentId, data }: RawEvent): Fields[] {
    return this.#requests.get(agentId)?.get(data.toolCallId) ?? []
  }

  /** If one call in a reply has malformed arguments, the runtime announces neither the reply nor any of its calls. */
  #startUnannounced(raw: RawEvent): DocketEvent[] {
    const calls = callsInHook(raw.data).filter(
      ({ toolCallId }) =>
        !this.#requests.get(raw.agentId)?.has(toolCallId) &&
        !this.openCalls.withId(toolCallId).some(({ agentId }) => agentId === raw.agentId),
    )
    if (calls.length === 0) return []
    const { messageId, content } = this.#draftOf(raw)
    const reply = this.#completeMessage({ ...raw, type: 'assistant.message', data: { messageId, content } })
    const started = calls.map((data) => {
      const call = this.startCall({ ...raw, data }, crypto.randomUUID())
      call.sharesId = calls.some((other) => other !== data && other.toolCallId === data.toolCallId)
      return call.called
    })
    return [...reply, ...started]
  }

  #complete(raw: RawEvent): DocketEvent[] {
    const { data } = raw
    const call = this.callFor(raw)
    // After a crash, the runtime closes a call that recovery has already closed on record.
    if (!call && asFields(data.error).code === 'interrupted') return this.keep(raw)
    if (!call) return super.translate(raw)
    const isCommand = describeWith(TOOLS, call.called.data).kind === 'shell'
    if (isCommand && call.verdict === 'allowed' && isLeftRunning(data) && this.#background.add(call, data)) {
      this.openCalls.remove(call)
      return []
    }
    const ended = isCommand ? [] : this.#endBackground(raw)
    const events = super.translate(raw)
    // An exit code that a call only read belongs to the command, and so does being still at work.
    for (const event of events) {
      if (event.type === 'tool.result' && !isCommand && data.success === true)
        Object.assign(event.data, { outcome: 'succeeded', exitCode: undefined })
    }
    return [...ended, ...events]
  }

  #endBackground(raw: RawEvent): DocketEvent[] {
    const command = this.#background.takeEnded(raw)
    if (!command) return []
    const { call, answer, exitCode } = command
    const result = resultOf(exitCode === undefined ? answer : { ...answer, shellExecution: { exitCode } }, call)
    return [newEvent('tool.result', result, call.called.parentId)]
  }

  #streamOutput(raw: RawEvent): DocketEvent[] {
    const call =
      this.callFor(raw, (open) => open.verdict === 'allowed') ??
      this.#background.calls().findLast(({ called }) => called.data.sourceCallId === raw.data.toolCallId)
    const delta = asText(raw.data.text)
    if (!call || !delta) return []
    call.output ??= new OutputBuffer()
    call.output.add(delta)
    return [
      {
        ...this.event(raw, 'tool.output_delta', { callId: call.called.data.callId, delta }),
        parentId: call.called.parentId,
      },
    ]
  }
}
