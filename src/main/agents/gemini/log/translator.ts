import type { DocketEvent } from '../../../../shared/events/index.ts'
import { asFields, asList, asText, extraOf, type Fields, isFields } from '../../../../shared/json.ts'
import { agentEventId, type LoggedDecision, newConversation, RecordEvents } from '../../logs/conversation.ts'
import {
  type LogRecord,
  type LogTranslator,
  type Recall,
  remember,
  shortHash,
  type SubagentFile,
  timeOf,
} from '../../logs/format.ts'
import { partsOf, resultOf, spokenIn, thoughtIn, usageOf } from '../../logs/genai.ts'
import { type SpawningState, Subagents } from '../../logs/subagents.ts'

export interface GeminiState extends SpawningState {
  /** The ids of the latest events. */
  given: Map<string, true>
}

const SPAWNING_TOOLS: unknown[] = ['invoke_agent', 'delegate_to_agent', 'codebase_investigator']
const ENDINGS: unknown[] = ['success', 'error', 'cancelled']
const NOT_TYPED = /^\s*(<(session_context|hook_context|state_snapshot)>|System: |This is the Gemini CLI\.)/
const ADDED_CONTEXT = /\s*(--- Content from referenced files ---|<hook_context>)/

function promptOf({ content, displayContent }: Fields): string {
  const parts = partsOf(displayContent ?? content)
  if (parts.some(({ functionResponse }) => functionResponse)) return ''
  const typed = spokenIn(parts).filter((text) => !NOT_TYPED.test(text))
  return typed.join('\n').split(ADDED_CONTEXT, 1)[0]?.trim() ?? ''
}

/** The log has no mode and no approvals. A refusal and a plan's fate are the text of the result. */
function decisionOf({ name, status }: Fields, result: string): LoggedDecision | undefined {
  if (name === 'exit_plan_mode' && /^Plan (approved|rejected)/.test(result)) {
    // With no terminal, Gemini CLI approves a plan by itself, in the same words.
    return result.startsWith('Plan approved') ? { allowed: true, by: null } : { allowed: false, by: 'user' }
  }
  if (status === 'success') return undefined
  if (/^\[Operation Cancelled\] Reason: User (denied|did not allow)/.test(result)) return { allowed: false, by: 'user' }
  if (/^(Tool execution blocked|Agent execution stopped by hook)/.test(result))
    return { allowed: false, by: 'agent', rule: 'hook' }
  if (!result.startsWith('Tool execution ')) return undefined
  if (result.includes('denied by policy')) return { allowed: false, by: 'agent', rule: 'policy' }
  return result.includes('requires user confirmation') ? { allowed: false, by: 'unattended' } : undefined
}

/** A message is written again as it gains tokens, calls and results. Events take their ids from it, and are given once. */
export class GeminiTranslator implements LogTranslator {
  readonly #state: GeminiState
  readonly #subagents: Subagents

  constructor(recall: Recall, saved?: GeminiState) {
    this.#state = saved ?? { ...newConversation(), given: new Map() }
    this.#subagents = new Subagents(this.#state, recall)
  }

  save(): GeminiState {
    return this.#state
  }

  translate(record: LogRecord, file?: SubagentFile): DocketEvent[] {
    const { fields } = record
    if (typeof fields.id === 'string' && !fields.$patch) return this.#message(record, fields, file)
    const out = new RecordEvents(record, this.#state)
    const settings = isFields(fields.$set) ? fields.$set : fields
    const messages = asList(settings.messages).flatMap((each) => this.#message(record, asFields(each), file))
    // Patches repeat the history as the model is to see it, and the time is set after every message.
    const rest = extraOf(settings, ['messages', 'lastUpdated', '$patch'])
    if (typeof fields.$rewindTo === 'string' && !file) out.rewindTo(idOf(fields.$rewindTo), '')
    else if (rest) out.keep(fields.$set ? 'settings' : 'session', rest)
    return [...out.events, ...messages]
  }

  #message(record: LogRecord, message: Fields, file?: SubagentFile): DocketEvent[] {
    const id = idOf(asText(message.id) ?? record.id, file)
    const at = (time: unknown, eventId = id): RecordEvents => {
      const timestamp = new Date(timeOf(time) ?? record.timestamp).toISOString()
      const out = new RecordEvents({ id: eventId, timestamp }, this.#state)
      out.parentId = file && agentEventId(file.id)
      return out
    }
    const [out, parts] = [at(message.timestamp), partsOf(message.content)]
    const text = spokenIn(parts).join('')
    if (file) this.#subagents.enter(out, file, () => text)
    const prompt = message.type === 'user' && !file && promptOf(message)
    if (prompt) out.add('user.message_submitted', { content: prompt })
    else if (message.type === 'gemini') this.#reply(out, id, message, text)
    else if (message.type === 'error') out.add('run.error', { error: { kind: 'query', message: text } })
    else if (text.trimStart().startsWith('<state_snapshot>')) out.add('context.compacted', { summary: text })
    // A message with results repeats what the calls have.
    else if (text) out.keep(asText(message.type) ?? 'unknown', { content: text })

    const events = out.events
    for (const [index, call] of asList(message.toolCalls).map(asFields).entries()) {
      const sourceCallId = asText(call.id) ?? `${id}:${index}`
      const callId = `${id}:${shortHash(sourceCallId).slice(0, 8)}`
      const step = at(call.timestamp, callId)
      if (!this.#state.given.has(`${callId}:result`)) this.#call(step, sourceCallId, call)
      events.push(...step.events)
    }
    const fresh = events.filter((event) => !this.#state.given.has(event.id))
    for (const event of fresh) remember(this.#state.given, event.id, true, 1000)
    return fresh
  }

  #reply(out: RecordEvents, messageId: string, message: Fields, content: string): void {
    const thoughts = asList(message.thoughts)
      .map(asFields)
      .map(({ subject, description }) => [asText(subject), asText(description)].filter(Boolean).join('\n'))
    const reasoning = (thoughts.length > 0 ? thoughts : thoughtIn(partsOf(message.content))).join('\n\n') || undefined
    if (content || reasoning) out.add('assistant.message_completed', { messageId, content, reasoning })
    const usage = usageOf(message.model, asFields(message.tokens))
    if (usage) out.add('usage.recorded', usage, 'usage')
  }

  #call(out: RecordEvents, sourceCallId: string, call: Fields): void {
    if (!this.#state.calls.has(sourceCallId)) {
      const known = out.call({ sourceCallId, toolName: asText(call.name) ?? 'unknown', arguments: call.args })
      if (SPAWNING_TOOLS.includes(call.name)) this.#subagents.expect(sourceCallId, known, call.args)
    }
    if (!ENDINGS.includes(call.status)) return
    const responses = partsOf(call.result).map(({ functionResponse }) => asFields(functionResponse))
    const { response } = responses.find(({ id }) => id === call.id) ?? responses[0] ?? {}
    const result = resultOf(call.name === 'run_shell_command', response, call.resultDisplay, call.status)
    const outcome = call.status === 'success' ? 'completed' : 'failed'
    this.#subagents.leave(out, sourceCallId, { agent: asText(call.agentId), outcome })
    out.result(out.closeCall(sourceCallId), result, decisionOf(call, result.result), 'result')
  }
}

/** The opening context has one id in every log. */
function idOf(messageId: string, file?: SubagentFile): string {
  return file || messageId.length > 100 ? shortHash(`${file?.id ?? ''} ${messageId}`) : messageId
}
