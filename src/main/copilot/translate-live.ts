import { type DocketEvent, type EventData, newEvent } from '../../shared/events/index.ts'
import { asFields, asList, asNumber, asText } from '../../shared/json.ts'
import type { OpenCall } from './open-calls.ts'
import { OutputBuffer } from './output-buffer.ts'
import { errorOf, usageOf } from './payloads.ts'
import type { RawEvent } from './raw-event.ts'
import { Translator } from './translate.ts'
import { compactionOf, withAttachments } from './live-payloads.ts'

/** Docket's own hook and gate, as the runtime reports them back. The gate records its decisions itself. */
const ECHOES = new Set(['permission.requested', 'permission.completed', 'hook.start', 'hook.end'])

/** The runtime calls these itself, with no hook, to read what a background agent or command left. */
const BOOKKEEPING_TOOLS = new Set(['read_agent', 'read_bash', 'read_powershell'])

/** Repeats come in bursts soon after the original, so a bounded memory of ids catches them. */
const REMEMBERED_IDS = 100_000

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
  readonly #failures = new Map<string | undefined, { count: number; reason: string }>()
  readonly #contexts = new Map<string | undefined, { used: number; limit: number }>()
  /** For each agent, the ids that its last reply gave to more than one call. */
  readonly #sharedIds = new Map<string | undefined, Set<unknown>>()
  #recentIds = new Set<string>()
  #olderIds = new Set<string>()

  override translate(raw: RawEvent): DocketEvent[] {
    return this.#isRepeat(raw.id) ? [] : this.#translate(raw)
  }

  /** What is streaming now, as one delta each, for a subscriber that joins late. */
  streaming(): DocketEvent[] {
    const replies = [...this.#drafts].flatMap(([parentId, { messageId, content, reasoning }]) => [
      ...(reasoning ? [newEvent('assistant.reasoning_delta', { delta: reasoning }, parentId)] : []),
      ...(messageId ? [newEvent('assistant.message_delta', { messageId, delta: content }, parentId)] : []),
    ])
    const outputs = this.openCalls
      .all()
      .flatMap(({ called, output }) =>
        output
          ? newEvent('tool.output_delta', { callId: called.data.callId, delta: output.read().output }, called.parentId)
          : [],
      )
    return [...replies, ...outputs]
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
    const results = this.openCalls
      .drain()
      .flatMap(({ called, output }) =>
        output
          ? newEvent(
              'tool.result',
              { callId: called.data.callId, result: '', outcome: 'unknown', ...output.read() },
              called.parentId,
            )
          : [],
      )
    this.#drafts.clear()
    this.#failures.clear()
    this.#ageIds()
    return [...replies, ...results]
  }

  protected override beforeResult(
    { called, verdict }: OpenCall,
    { outcome, exitCode }: EventData<'tool.result'>,
  ): DocketEvent[] {
    const { callId, toolName } = called.data
    const acted = outcome === 'succeeded' || exitCode !== undefined
    if (verdict === 'allowed' || (verdict === 'denied' && !acted) || outcome === 'unknown') return []
    if (!verdict && BOOKKEEPING_TOOLS.has(toolName)) {
      return [
        newEvent(
          'permission.granted',
          { callId, by: 'rule', rule: 'runtime-bookkeeping', scope: 'built-in', waitedMs: 0 },
          called.parentId,
        ),
      ]
    }
    if (acted) return [newEvent('permission.bypassed', { callId }, called.parentId)]
    return [
      newEvent(
        'permission.denied',
        { callId, by: 'system', scope: 'once', waitedMs: 0, reason: { code: 'runtime-refused' } },
        called.parentId,
      ),
    ]
  }

  #isRepeat(id: string): boolean {
    if (this.#recentIds.has(id) || this.#olderIds.has(id)) return true
    if (this.#recentIds.size >= REMEMBERED_IDS) this.#ageIds()
    this.#recentIds.add(id)
    return false
  }

  #ageIds(): void {
    this.#olderIds = this.#recentIds
    this.#recentIds = new Set()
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
        return this.#completeMessage(raw)
      case 'tool.execution_start': {
        const call = this.startCall(raw)
        call.sharesId = this.#sharedIds.get(raw.agentId)?.has(data.toolCallId)
        return [call.called]
      }
      case 'model.call_failure': {
        const count = (this.#failures.get(raw.agentId)?.count ?? 0) + 1
        const status = asNumber(data.statusCode)
        this.#failures.set(raw.agentId, {
          count,
          reason: status ? `HTTP ${status}` : (asText(data.errorMessage) ?? ''),
        })
        return []
      }
      case 'assistant.turn_retry': {
        const failure = this.#failures.get(raw.agentId)
        this.#drafts.delete(this.parentOf(raw))
        return [
          this.event(raw, 'assistant.retrying', {
            attempt: (failure?.count ?? 1) + 1,
            reason: failure?.reason || (asText(data.reason) ?? ''),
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
      case 'session.compaction_complete':
        return data.success ? [this.event(raw, 'context.compacted', compactionOf(data))] : super.translate(raw)
      case 'session.error':
        return [
          ...super.translate(raw),
          this.event(raw, 'session.error', { error: errorOf(data) }, crypto.randomUUID()),
        ]
      case 'session.idle':
        return raw.agentId ? [] : [this.event(raw, 'session.idle', {})]
      default:
        return raw.ephemeral || ECHOES.has(raw.type) ? [] : super.translate(raw)
    }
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
    const ids = asList(raw.data.toolRequests).map((request) => asFields(request).toolCallId)
    const seen = new Set()
    this.#sharedIds.set(raw.agentId, new Set(ids.filter((id) => seen.has(id) || !seen.add(id))))
    const events = super.translate(raw)
    for (const { type, data } of events) {
      if (type !== 'assistant.message_completed' || !reasoning) continue
      data.reasoning ??= reasoning
      data.reasoningMs = reasoningTo - reasoningFrom
    }
    return events
  }

  #streamOutput(raw: RawEvent): DocketEvent[] {
    const call = this.callFor(raw, (open) => open.verdict === 'allowed')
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
