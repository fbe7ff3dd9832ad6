// How the data of single runtime events reads in Docket's terms.
import type { EventData, RunError } from '../../../shared/events/index.ts'
import { asFields, asNumber, asText, extraOf, type Fields } from '../../../shared/json.ts'
import type { OpenCall } from '../live/open-calls.ts'
import { isLeftRunning } from './background-commands.ts'

const REFUSAL_CODES = ['denied', 'rejected']

/** For a field that should be text and is not: it is kept as JSON. */
const asJson = (value: unknown): string => (value === undefined || value === null ? '' : JSON.stringify(value))

export const isRefusal = (data: Fields): boolean => REFUSAL_CODES.includes(asText(asFields(data.error).code) ?? '')

/** A subagent's brief and the runtime's own nudges also arrive as user messages. */
export function isFromPerson(data: Fields): boolean {
  const source = asText(data.source)
  return (source === undefined || !/^(agent-|system|skill-|schedule-)/.test(source)) && !data.isAutopilotContinuation
}

export function promptOf(data: Fields): EventData<'user.message_submitted'> {
  const delivery = data.delivery === 'queued' || data.delivery === 'steering' ? data.delivery : undefined
  return {
    content: asText(data.content) ?? asJson(data.content),
    delivery,
    extra: extraOf(data, ['content', 'delivery']),
  }
}

/** Tool requests are left out because each is recorded as a call, and encrypted reasoning because only its provider can read it. */
const MESSAGE_FIELDS = [
  'messageId',
  'content',
  'reasoningText',
  'toolRequests',
  'reasoningOpaque',
  'reasoningBlocks',
  'encryptedContent',
]

export function messageOf(data: Fields, fallbackId: string): EventData<'assistant.message_completed'> {
  return {
    messageId: asText(data.messageId) ?? fallbackId,
    content: asText(data.content) ?? asJson(data.content),
    reasoning: asText(data.reasoningText) || undefined,
    extra: extraOf(data, MESSAGE_FIELDS),
  }
}

export function callOf(data: Fields, callId: string): EventData<'tool.called'> {
  const [server, tool] = [asText(data.mcpServerName), asText(data.mcpToolName)]
  return {
    callId,
    sourceCallId: asText(data.toolCallId),
    toolName: asText(data.toolName) ?? 'unknown',
    arguments: data.arguments,
    mcp: server === undefined || tool === undefined ? undefined : { server, tool },
    extra: extraOf(data, ['toolCallId', 'toolName', 'arguments', 'mcpServerName', 'mcpToolName']),
  }
}

function outcomeOf(data: Fields, exitCode: number | undefined): EventData<'tool.result'>['outcome'] {
  if (isRefusal(data)) return 'denied'
  if (asFields(data.error).code === 'interrupted' || isLeftRunning(data)) return 'unknown'
  const failed = data.success === false || (data.success !== true && Boolean(data.error))
  return failed || (exitCode ?? 0) !== 0 ? 'failed' : 'succeeded'
}

const EXIT_NOTE = /<(?:shellId: \S+ completed|exited) with exit code (-?\d+)>\s*$/

export const withoutExitNote = (result: string): string => result.replace(EXIT_NOTE, '')

/** Older runtimes give the exit code only in the text. */
export const exitCodeIn = (result: string): number | undefined =>
  asNumber(Number(EXIT_NOTE.exec(result.slice(-200))?.[1]))

export function resultOf(data: Fields, { called, output }: OpenCall): EventData<'tool.result'> {
  const { callId, toolName } = called.data
  const fields = asFields(data.result)
  const result =
    asText(fields.content) ??
    asText(data.result) ??
    asText(asFields(data.error).message) ??
    asText(data.error) ??
    asJson(data.result)
  const exitCode =
    asNumber(asFields(data.shellExecution).exitCode) ??
    (/bash|powershell/.test(toolName) ? exitCodeIn(result) : undefined)
  const detail = asText(fields.detailedContent)
  // `view` returns the file that it read in the form of a diff, though it changed nothing.
  const isDiff = detail?.trimStart().startsWith('diff --git')
  const streamed = output?.read()
  return {
    callId,
    result,
    outcome: outcomeOf(data, exitCode),
    exitCode,
    ...(streamed && !result.includes(streamed.output.trimEnd()) ? streamed : undefined),
    diff: isDiff && ['create', 'edit', 'apply_patch', 'str_replace_editor'].includes(toolName) ? detail : undefined,
    extra: extraOf({ ...data, detail: isDiff || detail === result ? undefined : detail }, [
      'toolCallId',
      'result',
      'success',
      'shellExecution',
      'toolTelemetry',
    ]),
  }
}

export const compactionOf = (data: Fields): EventData<'context.compacted'> => ({
  tokensRemoved: asNumber(data.tokensRemoved),
  summary: asText(data.summaryContent),
  extra: extraOf(data, ['success', 'tokensRemoved', 'summaryContent']),
})

export function usageOf(data: Fields): EventData<'usage.recorded'> {
  return {
    model: asText(data.model),
    inputTokens: asNumber(data.inputTokens),
    outputTokens: asNumber(data.outputTokens),
    cacheReadTokens: asNumber(data.cacheReadTokens),
    cacheWriteTokens: asNumber(data.cacheWriteTokens),
    // With the user's own endpoint the runtime reports 0 for a cost that it does not know.
    cost: data.isByok ? undefined : asNumber(data.cost),
    credits: creditsOf(asFields(data.copilotUsage)),
    durationMs: asNumber(data.duration),
  }
}

/** Copilot counts in billionths of an AI credit, and reports 0 for the user's own endpoint. */
export const creditsOf = ({ totalNanoAiu }: Fields): number | undefined =>
  Math.max(0, asNumber(totalNanoAiu) ?? 0) / 1e9 || undefined

/** Where the runtime names a remedy or passes on the provider's code, that says more than its own category. */
const ERROR_KINDS = new Map<unknown, string>([
  ['sign_in', 'authentication'],
  ['switch_account', 'authorization'],
  ['DeploymentNotFound', 'deployment'],
  ['insufficient_quota', 'quota'],
  ['context_length_exceeded', 'context_limit'],
])

export const errorOf = (data: Fields): RunError => ({
  kind:
    ERROR_KINDS.get(data.providerErrorCode) ?? ERROR_KINDS.get(data.remediation) ?? asText(data.errorType) ?? 'unknown',
  // The runtime names variables of its own, which Docket does not read.
  message: (asText(data.message) ?? '').replace(/\s*Check your COPILOT_PROVIDER_[^\n]*/, ''),
  statusCode: asNumber(data.statusCode),
})
