import { setTimeout as delay } from 'node:timers/promises'
import { RequestError, type RequestPermissionRequest } from '@agentclientprotocol/sdk'
import type { Action, ToolCall } from '../../../../shared/actions.ts'
import { asFields, asList, asText, type Fields } from '../../../../shared/json.ts'
import { resultOf } from '../../acp/calls.ts'
import { BARE_MESSAGE } from '../../acp/client.ts'
import { ProtocolReporter } from '../../acp/reporter.ts'
import type { GatedCall } from '../../clearance.ts'
import { bounded } from '../../live/output-buffer.ts'
import type { CallResult, Transcript } from '../../live/transcript.ts'
import { exitCodeIn, usageOf } from '../../logs/genai.ts'
import { inexactPathIn } from '../hook-checks.ts'
import { gemini } from '../index.ts'
import { mcpToolOf } from '../tools.ts'
import { ChatLog } from './chat-log.ts'
import { text } from './messages.ts'

const RESULT_TRIES = 25
const RETRY = /^\[Retry (\d+)\/\d+\] (.*)\. Retrying in/s
const NOT_IN_LOG = 'unknown'

const callFrom = ({ name, args }: Fields): ToolCall => ({
  toolName: String(name),
  arguments: args,
  mcp: mcpToolOf(String(name)),
})

/** Docket cannot narrow its searches. Judged as one of all files, ignored ones too, a search asks only if it could show a secret. */
function describe(call: ToolCall): Action {
  const action = gemini.describe(call)
  return action.kind === 'search' && !action.namesOnly && !action.glob ? { ...action, glob: '*' } : action
}

/** Gemini CLI reports neither a call's arguments nor a reply's tokens. It logs both before the call asks. */
export class GeminiReporter extends ProtocolReporter {
  readonly #folder: string
  readonly #project: string
  readonly #proof: () => Promise<void>
  #log!: ChatLog
  /** Calls that are in the log and have not been reported, in the order in which they run. */
  #scheduled: Fields[] = []
  #current?: Fields
  readonly #results = new Map<unknown, unknown>()
  readonly #counted = new Set<unknown>()
  readonly #listed = new Set<unknown>()

  constructor(transcript: Transcript, geminiFolder: string, project: string, proof: () => Promise<void>) {
    super(transcript, { ...gemini, describe })
    this.#folder = geminiFolder
    this.#project = project
    this.#proof = proof
  }

  async open(nativeId: string): Promise<void> {
    await this.#proof()
    this.#log = new ChatLog(this.#folder, nativeId)
    for (const { id } of await this.#log.read()) for (const seen of [this.#counted, this.#listed]) seen.add(id)
    if (!this.#log.isFound) throw new Error(text.noLog)
  }

  protected override async callOf({ toolCallId, title, _meta: meta }: Fields): Promise<ToolCall> {
    if (!this.#current || this.#current.id !== toolCallId) {
      await this.#catchUp()
      const at = this.#scheduled.findIndex(({ id }) => id === toolCallId)
      this.#refuse(this.#scheduled.splice(0, at))
      this.#current = at < 0 ? undefined : this.#scheduled.shift()
    }
    if (!this.#current) return { toolName: NOT_IN_LOG, arguments: { description: title } }
    const { server_name: server, tool_name: tool } = asFields(asFields(asFields(meta)['gemini-cli']).mcp)
    return {
      ...callFrom(this.#current),
      ...(asText(server) && { mcp: { server: String(server), tool: String(tool) } }),
    }
  }

  /** A request's title is the command that will run, so it must be the one that was judged. */
  protected override refusalOf(call: ToolCall, request: RequestPermissionRequest): GatedCall['refusal'] {
    const { kind, target } = gemini.describe(call)
    const isSame = call.toolName !== NOT_IN_LOG && (kind !== 'shell' || target === request.toolCall.title)
    return isSame
      ? (inexactPathIn(call, this.#project) ?? super.refusalOf(call, request))
      : { code: 'gate-error', subject: "Gemini CLI's log does not have this call" }
  }

  /** A plain rejection has no reason, but the message of a failed request reaches the model. */
  protected override deny(_request: RequestPermissionRequest, reason: string): never {
    throw new RequestError(BARE_MESSAGE, reason)
  }

  /** Every call must ask, so one that ran without asking is left to count as having bypassed the gate. */
  protected override unasked(): void {}

  /** What the model was given is logged just after the report. */
  protected override async resultOf(reported: Fields): Promise<CallResult> {
    const id = reported.toolCallId
    for (let tries = 0; this.#current && tries < RESULT_TRIES; tries++) {
      await this.#catchUp()
      if (this.#results.has(id)) break
      await delay(tries)
    }
    const returned = this.#results.get(id)
    const { output, error } = asFields(asFields(asFields(asList(returned)[0]).functionResponse).response)
    const [told, isCommand] = [asText(output ?? error), this.#current?.name === 'run_shell_command']
    this.#results.clear()
    this.#current = undefined
    const result = { ...resultOf(reported), ...(told !== undefined && bounded(told)), returned }
    if (!isCommand || output === undefined) return result
    const exitCode = exitCodeIn(told ?? '') ?? 0
    return { ...result, exitCode, outcome: exitCode === 0 ? result.outcome : 'failed' }
  }

  protected override async recordUsage(): Promise<void> {
    await this.#catchUp()
    this.#refuse(this.#scheduled.splice(0))
    this.#current = undefined
  }

  protected override async take(update: Fields): Promise<void> {
    const thought = update.sessionUpdate === 'agent_thought_chunk' ? asText(asFields(update.content).text) : undefined
    if (thought === undefined) return super.take(update)
    const [, attempt, reason = ''] = RETRY.exec(thought) ?? []
    if (attempt || asFields(update._meta).retry) this.transcript.retrying(Number(attempt ?? 1) + 1, reason)
    else this.transcript.streamReasoning(`${thought.replace(/^\*{4}\n/, '')}\n\n`)
  }

  /** Gemini CLI does not report a call of a tool that it lacks, or that the policy has taken away. */
  #refuse(calls: Fields[]): void {
    for (const call of calls)
      this.transcript.endCall(this.transcript.startCall(String(call.id), callFrom(call)), {
        result: '',
        outcome: 'failed',
      })
  }

  async #catchUp(): Promise<void> {
    for (const { id, model, tokens, toolCalls } of await this.#log.read()) {
      if (tokens && !this.#counted.has(id)) {
        this.#counted.add(id)
        this.transcript.add('usage.recorded', { ...usageOf(model, asFields(tokens)), context: this.context })
      }
      const calls = asList(toolCalls).map(asFields)
      if (calls.length > 0 && !this.#listed.has(id)) {
        this.#listed.add(id)
        this.#scheduled.push(...calls)
      }
      for (const { id: callId, result } of calls) if (result) this.#results.set(callId, result)
    }
  }
}
