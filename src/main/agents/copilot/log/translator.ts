import type { DocketEvent, EventData } from '../../../../shared/events/index.ts'
import { asFields, asList, asText, extraOf, type Fields, isFields } from '../../../../shared/json.ts'
import type { OpenCall } from '../../live/open-calls.ts'
import type { RawEvent } from '../raw-event.ts'
import { type Lineage, Translator } from '../translate.ts'
import { contextOf } from './context.ts'
import { actionOf, decisionAtResult, decisionOf, modeOf } from './permissions.ts'
import { noTokens, type TokenState, usageAtCheckpoint, usageAtShutdown, usageOfCall, usageOfMessage } from './tokens.ts'
import { type LogRecord, type LogTranslator, type Recall, remember } from '../../logs/format.ts'

const OPEN_CALLS_LIMIT = 1000

interface LoggedCall extends OpenCall {
  /** The run that made it has ended, so a later call with its id comes first. */
  stale?: boolean
  /** A `tool.execution_start` may still come for it. */
  unstarted?: boolean
}

export interface SavedCopilotLog {
  lineage: Lineage
  calls: (Omit<LoggedCall, 'called'> & { callId: string })[]
  requests: Map<string, { callId: string; time: number }>
  announced: string[]
  tokens: TokenState
  mode?: string
  /** Records other than a checkpoint's have been read. */
  hasHistory?: boolean
}

/** Adds what only a log has: its own permission events, resumes and token totals. */
class LogEvents extends Translator {
  readonly calls = new Map<string, LoggedCall>()
  readonly requests: SavedCopilotLog['requests']
  /** Calls that a message has asked for. Old logs have no other record of their arguments. */
  readonly announced: Map<string, Fields>
  readonly tokens: TokenState
  mode?: string
  readonly #sessionId: string

  constructor(sessionId: string, recall: Recall, saved?: SavedCopilotLog) {
    super(saved?.lineage)
    this.#sessionId = sessionId
    this.requests = saved?.requests ?? new Map()
    this.announced = new Map(saved?.announced.map((id) => [id, {}]))
    this.mode = saved?.mode
    this.tokens = saved?.tokens ?? noTokens()
    for (const { callId, ...rest } of saved?.calls ?? []) {
      const called = recall(callId)
      if (called) this.openCalls.add(this.#track({ ...rest, called }))
    }
  }

  override translate(raw: RawEvent): DocketEvent[] {
    const { data } = raw
    if (raw.type.startsWith('session.'))
      this.tokens.model = asText(data.newModel ?? data.selectedModel) ?? this.tokens.model
    switch (raw.type) {
      case 'session.permissions_changed':
        this.mode = modeOf(data)
        return this.keep(raw)
      case 'session.context_changed':
        return typeof data.branch === 'string'
          ? [this.event(raw, 'session.context_changed', { git: { branch: data.branch }, extra: data })]
          : this.keep(raw)
      case 'session.resume':
        // A new process says so again if it allows everything.
        this.mode = undefined
        for (const call of this.calls.values()) call.stale = call.unstarted = true
        return [this.event(raw, 'session.resumed', { sessionId: this.#sessionId, ...contextOf(data), extra: data })]
      case 'abort':
        if (raw.agentId) return this.keep(raw)
        for (const call of this.calls.values()) call.stale = true
        return [this.event(raw, 'run.ended', { outcome: 'stopped', extra: data })]
      case 'session.title_changed':
        return typeof data.title === 'string'
          ? [this.event(raw, 'session.renamed', { title: data.title })]
          : this.keep(raw)
      case 'assistant.message':
        if (!this.parentOf(raw)) this.tokens.model = asText(data.model) ?? this.tokens.model
        if (!this.parentOf(raw) && !data.chunkIndex) this.tokens.turns++
        for (const request of asList(data.toolRequests).map(asFields))
          remember(this.announced, asText(request.toolCallId) ?? '', request, OPEN_CALLS_LIMIT)
        return [...super.translate(raw), ...this.#usage(raw, usageOfMessage(this.tokens, data))]
      case 'session.usage_record':
        return [this.event(raw, 'usage.recorded', usageOfCall(this.tokens, asFields(data.usage)))]
      case 'session.usage_checkpoint':
        return [...this.keep(raw), ...this.#usage(raw, usageAtCheckpoint(this.tokens, data))]
      case 'session.shutdown':
        return [
          ...this.keep(raw),
          ...usageAtShutdown(this.tokens, data).flatMap((usage, index) => this.#usage(raw, usage, index)),
        ]
      case 'tool.user_requested':
        return [Object.assign(this.startCall(raw), { unstarted: true }).called]
      case 'tool.execution_start':
        return this.#continuesCall(raw) ? this.keep(raw) : super.translate(raw)
      case 'permission.requested':
        return this.#request(raw)
      case 'permission.completed':
        return this.#decide(raw)
      default:
        return super.translate(raw)
    }
  }

  protected override startCall(raw: RawEvent, id = raw.id): LoggedCall {
    const sourceCallId = asText(raw.data.toolCallId) ?? ''
    const { name, arguments: args } = this.announced.get(sourceCallId) ?? {}
    const data = { ...raw.data, toolName: raw.data.toolName ?? name, arguments: raw.data.arguments ?? args }
    this.announced.delete(sourceCallId)
    const call = super.startCall({ ...raw, data }, id)
    call.called.data.mode = this.mode
    return this.#track(call)
  }

  override callFor(raw: RawEvent, ...preferences: ((call: OpenCall) => boolean)[]): LoggedCall | undefined {
    return super.callFor(raw, (call: LoggedCall) => !call.stale, ...preferences)
  }

  protected override beforeResult(call: OpenCall, result: EventData<'tool.result'>, raw: RawEvent): DocketEvent[] {
    const { callId } = result
    this.calls.delete(callId)
    const decided = decisionAtResult(call.called.data, result, asFields(raw.data.error))
    const wasAsked = call.verdict !== undefined || [...this.requests.values()].some((each) => each.callId === callId)
    if (!decided || call.verdict === 'denied' || (decided.allowed && wasAsked)) return []
    const { allowed, ...rest } = decided
    const decision = { callId, scope: 'once', waitedMs: 0, mode: call.called.data.mode, ...rest } as const
    const event = this.event(raw, allowed ? 'permission.granted' : 'permission.denied', decision, `${raw.id}:decision`)
    return [{ ...event, parentId: call.called.parentId } as DocketEvent]
  }

  #track(call: LoggedCall): LoggedCall {
    this.calls.set(call.called.id, call)
    const [oldest] = this.calls.size > OPEN_CALLS_LIMIT ? this.calls.values() : []
    if (oldest) {
      this.calls.delete(oldest.called.id)
      this.openCalls.remove(oldest)
    }
    return call
  }

  #usage(raw: RawEvent, usage: EventData<'usage.recorded'> | undefined, index = 0): DocketEvent[] {
    return usage ? [this.event(raw, 'usage.recorded', usage, `${raw.id}:usage${index || ''}`)] : []
  }

  /** A call that waited through a resume starts a second time, with no new message that asks for it. */
  #continuesCall(raw: RawEvent): boolean {
    const call = this.callFor(raw, (open: LoggedCall) => open.unstarted === true)
    if (!call?.unstarted || this.announced.has(asText(raw.data.toolCallId) ?? '')) return false
    if (call.stale && JSON.stringify(call.called.data.arguments) !== JSON.stringify(raw.data.arguments)) return false
    call.unstarted = call.stale = false
    return true
  }

  #request(raw: RawEvent): DocketEvent[] {
    const request = asFields(raw.data.permissionRequest)
    const toolCallId = asText(request.toolCallId) ?? asText(raw.data.toolCallId)
    const asked = new Set([...this.requests.values()].map(({ callId }) => callId))
    const known = toolCallId
      ? this.callFor({ ...raw, data: { toolCallId } }, (call) => !call.verdict && !asked.has(call.called.id))
      : this.#onlyCallOf(raw)
    // A request whose call is not in the log is still listed, as a call of its own.
    const call = known ?? this.#callOfRequest(raw, request, toolCallId)
    const { callId } = call.called.data
    remember(this.requests, asText(raw.data.requestId) ?? '', { callId, time: Date.parse(raw.timestamp) }, 200)
    const requested = this.event(raw, 'permission.requested', {
      callId,
      action: actionOf(request),
      request: { ...request, diff: asText(request.diff) },
      extra: extraOf(raw.data, ['permissionRequest']),
    })
    return [...(known ? [] : [call.called]), { ...requested, parentId: call.called.parentId }]
  }

  #onlyCallOf({ agentId }: RawEvent): LoggedCall | undefined {
    const calls = [...this.calls.values()].filter((call) => call.agentId === agentId && !call.stale && !call.spawned)
    return calls.length === 1 ? calls[0] : undefined
  }

  #callOfRequest(raw: RawEvent, request: Fields, toolCallId: string | undefined): LoggedCall {
    const described = this.announced.has(toolCallId ?? '')
      ? {}
      : { toolName: request.kind, arguments: { command: request.fullCommandText, description: actionOf(request) } }
    const call = this.startCall({ ...raw, data: { toolCallId, ...described } }, `${raw.id}:call`)
    return Object.assign(call, { unstarted: true, stale: toolCallId === undefined })
  }

  #decide(raw: RawEvent): DocketEvent[] {
    const requestId = asText(raw.data.requestId) ?? ''
    const request = this.requests.get(requestId)
    const call = request ? this.calls.get(request.callId) : this.callFor(raw, (open) => !open.verdict)
    const [callId, decided] = [request?.callId ?? call?.called.id, decisionOf(raw.data)]
    this.requests.delete(requestId)
    if (!decided || callId === undefined) return this.keep({ ...raw, data: { ...raw.data, ...(callId && { callId }) } })
    const { allowed, ...decision } = decided
    if (call) call.verdict = allowed ? 'allowed' : 'denied'
    const waitedMs = request ? Math.max(0, Date.parse(raw.timestamp) - request.time) : 0
    const event = this.event(raw, allowed ? 'permission.granted' : 'permission.denied', {
      callId,
      waitedMs,
      ...decision,
    })
    return [{ ...event, parentId: call ? call.called.parentId : event.parentId } as DocketEvent]
  }
}

export class CopilotLogTranslator implements LogTranslator {
  readonly #events: LogEvents
  #hasHistory?: boolean

  constructor(sessionId: string, recall: Recall, saved?: SavedCopilotLog) {
    this.#events = new LogEvents(sessionId, recall, saved)
    this.#hasHistory = saved?.hasHistory
  }

  translate({ id, timestamp, fields }: LogRecord): DocketEvent[] {
    // A rotated log opens with a checkpoint, which retells the files before it. It counts only where those are missing.
    if (fields.checkpoint && this.#hasHistory) return []
    this.#hasHistory ||= !fields.checkpoint && fields.type !== 'session.journal_link'
    const [type, agentId] = [asText(fields.type) ?? 'unknown', asText(fields.agentId) || undefined]
    if (isFields(fields.data)) return this.#events.translate({ id, type, timestamp, agentId, data: fields.data })
    return [{ id, type: 'engine.event', timestamp, data: { type, data: fields } }]
  }

  save(): SavedCopilotLog {
    const { lineage, calls, requests, announced, tokens, mode } = this.#events
    const open = [...calls.values()].map(({ called, ...rest }) => ({ ...rest, callId: called.id }))
    return {
      lineage,
      calls: open,
      requests,
      announced: [...announced.keys()],
      tokens,
      mode,
      hasHistory: this.#hasHistory,
    }
  }
}
