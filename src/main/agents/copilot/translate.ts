import { hash } from 'node:crypto'
import type { DocketEvent, EventData, EventType } from '../../../shared/events/index.ts'
import { asFields, asText, extraOf } from '../../../shared/json.ts'
import { maskText } from '../../secrets/mask.ts'
import { type OpenCall, OpenCalls } from '../live/open-calls.ts'
import { callOf, compactionOf, errorOf, isFromPerson, isRefusal, messageOf, promptOf, resultOf } from './payloads.ts'
import type { RawEvent } from './raw-event.ts'

interface Subagent {
  /** Its `subagent.started` event. */
  startedId: string
  agentName: string
  callId?: string
}

/** What a translator has learnt of a session's agents. It holds no text, so an import can store it and go on later. */
export interface Lineage {
  subagents: Map<string, Subagent>
  /** Older logs tie a subagent's events to it only by the call that started it. */
  subagentsByCall: Map<string, Subagent>
  /** The hash of each agent's latest system prompt. */
  systemPrompts: Map<string | undefined, string>
}

/**
 * Turns the runtime's lasting events into Docket's, in the ways that a live session and a log have in common.
 * An event keeps its id, so translating the same source twice gives the same events.
 */
export class Translator {
  readonly openCalls = new OpenCalls()
  readonly lineage: Lineage

  constructor(lineage: Lineage = { subagents: new Map(), subagentsByCall: new Map(), systemPrompts: new Map() }) {
    this.lineage = lineage
  }

  translate(raw: RawEvent): DocketEvent[] {
    const { data } = raw
    switch (raw.type) {
      case 'user.message':
        return this.parentOf(raw) || !isFromPerson(data)
          ? this.keep(raw)
          : [this.event(raw, 'user.message_submitted', promptOf(data))]
      case 'assistant.message':
        return [this.event(raw, 'assistant.message_completed', messageOf(data, raw.id))]
      case 'tool.execution_start':
        return [this.startCall(raw).called]
      case 'tool.execution_complete':
        return this.#completeCall(raw)
      case 'subagent.started':
        return [this.#startSubagent(raw)]
      case 'subagent.completed':
      case 'subagent.failed':
        return this.#endSubagent(raw)
      case 'session.error':
        return [
          this.event(raw, 'run.error', {
            error: errorOf(data),
            extra: extraOf(data, ['errorType', 'message', 'statusCode']),
          }),
        ]
      case 'session.compaction_complete':
        return data.success ? [this.event(raw, 'context.compacted', compactionOf(data))] : this.keep(raw)
      case 'system.message':
        return this.#keepSystemPrompt(raw)
      default:
        return this.keep(raw)
    }
  }

  /** Hears of a call just before its result, and may put events ahead of that. */
  protected beforeResult(_call: OpenCall, _result: EventData<'tool.result'>, _raw: RawEvent): DocketEvent[] {
    return []
  }

  protected parentOf({ agentId, data }: RawEvent): string | undefined {
    const subagent = agentId
      ? this.lineage.subagents.get(agentId)
      : this.lineage.subagentsByCall.get(asText(data.parentToolCallId) ?? '')
    return subagent?.startedId ?? agentId
  }

  protected event<Type extends EventType>(
    raw: RawEvent,
    type: Type,
    data: EventData<Type>,
    id = raw.id,
  ): DocketEvent<Type> {
    return { id, type, timestamp: raw.timestamp, parentId: this.parentOf(raw), data } as DocketEvent<Type>
  }

  protected keep(raw: RawEvent): DocketEvent[] {
    return [this.event(raw, 'engine.event', { type: raw.type, data: raw.data })]
  }

  protected startCall(raw: RawEvent, id = raw.id): OpenCall {
    const call = { called: this.event(raw, 'tool.called', callOf(raw.data, id), id), agentId: raw.agentId }
    this.openCalls.add(call)
    return call
  }

  /** The open call that an event speaks of. */
  callFor(raw: RawEvent, ...preferences: ((call: OpenCall) => boolean)[]): OpenCall | undefined {
    return this.openCalls.best(
      asText(raw.data.toolCallId) ?? '',
      (call) => call.agentId === raw.agentId,
      ...preferences,
    )
  }

  #completeCall(raw: RawEvent): DocketEvent[] {
    const known = this.callFor(
      raw,
      (call) => (call.verdict === 'denied') === isRefusal(raw.data),
      (call) => call.verdict !== undefined,
    )
    // A result whose start was lost is still a call.
    const call =
      known ??
      this.startCall(
        { ...raw, data: { toolCallId: raw.data.toolCallId, toolName: raw.data.toolName } },
        `${raw.id}:call`,
      )
    this.openCalls.remove(call)
    const result = resultOf(raw.data, call)
    const completed = { ...this.event(raw, 'tool.result', result), parentId: call.called.parentId }
    return [...(known ? [] : [call.called]), ...this.beforeResult(call, result, raw), completed]
  }

  #startSubagent(raw: RawEvent): DocketEvent {
    const { data } = raw
    const [sourceCallId, parentAgentId] = [asText(data.toolCallId) ?? '', asText(data.parentId)]
    const call = this.openCalls.best(
      sourceCallId,
      (open) => open.agentId === parentAgentId,
      (open) => !open.spawned,
      (open) => asFields(open.called.data.arguments).name === data.agentDisplayName,
    )
    if (call) call.spawned = true
    const agentName = maskText(asText(data.agentDisplayName) ?? asText(data.agentName) ?? 'subagent')
    const subagent = { startedId: raw.id, agentName, callId: call?.called.data.callId }
    const started = this.event(raw, 'subagent.started', {
      agentName,
      callId: subagent.callId,
      agentType: asText(data.agentType) ?? asText(data.agentName),
      brief: asText(asFields(call?.called.data.arguments).prompt),
      extra: extraOf(data, ['agentDisplayName', 'agentName', 'agentType']),
    })
    started.parentId = this.lineage.subagents.get(parentAgentId ?? '')?.startedId ?? call?.called.parentId
    if (raw.agentId) this.lineage.subagents.set(raw.agentId, subagent)
    if (sourceCallId) this.lineage.subagentsByCall.set(sourceCallId, subagent)
    return started
  }

  #endSubagent(raw: RawEvent): DocketEvent[] {
    const { data } = raw
    const subagent =
      this.lineage.subagents.get(raw.agentId ?? '') ?? this.lineage.subagentsByCall.get(asText(data.toolCallId) ?? '')
    if (!subagent) return this.keep(raw)
    const ended = this.event(raw, 'subagent.completed', {
      agentName: subagent.agentName,
      callId: subagent.callId,
      outcome: raw.type === 'subagent.failed' ? 'failed' : data.cancelled ? 'stopped' : 'completed',
      error: asText(data.error),
      extra: extraOf(data, ['agentDisplayName', 'agentName', 'toolCallId', 'error']),
    })
    return [{ ...ended, parentId: subagent.startedId }]
  }

  /** The runtime repeats its system prompt with every message, and again in blocks. */
  #keepSystemPrompt(raw: RawEvent): DocketEvent[] {
    const prompt = hash('sha256', JSON.stringify(raw.data.content ?? raw.data), 'base64')
    if (this.lineage.systemPrompts.get(raw.agentId) === prompt) return []
    this.lineage.systemPrompts.set(raw.agentId, prompt)
    return this.keep({ ...raw, data: extraOf(raw.data, ['contentBlocks']) ?? {} })
  }
}
