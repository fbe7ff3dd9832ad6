import { existsSync } from 'node:fs'
import type { Narrowed } from '../../../shared/actions.ts'
import type { DocketEvent } from '../../../shared/events/index.ts'
import { asFields, asText, type Fields } from '../../../shared/json.ts'
import { hasOption, invocationOf } from '../hook-callers.ts'
import type { HookCall, HookCaller, HookEvent, HookReply, HookSupport } from '../hooks.ts'
import { textsOf } from '../logs/format.ts'
import { exitCodeIn } from '../logs/genai.ts'
import { inexactPathIn } from './hook-checks.ts'
import { hookSettings } from './hook-settings.ts'

const mcpOf = (server: unknown, tool: unknown): HookCall['mcp'] =>
  typeof server === 'string' && typeof tool === 'string' ? { server, tool } : undefined

function callOf({ tool_name: toolName, tool_input: input, mcp_context: context }: Fields): HookCall | undefined {
  const { server_name: server, tool_name: tool } = asFields(context)
  return typeof toolName === 'string' ? { toolName, arguments: input, mcp: mcpOf(server, tool) } : undefined
}

/** A prompt's details do not name the tool, but give enough for a call with the same action. */
function askedCall({ type, command, filePath, serverName, toolName }: Fields): HookCall | undefined {
  if (type === 'exec') return { toolName: 'run_shell_command', arguments: { command } }
  if (type === 'edit') return { toolName: 'write_file', arguments: { file_path: filePath } }
  return type === 'mcp' ? { toolName: 'mcp', arguments: {}, mcp: mcpOf(serverName, toolName) } : undefined
}

function resultOf({ toolName }: HookCall, { llmContent, returnDisplay, error }: Fields) {
  const result = textsOf([llmContent ?? ''].flat()).join('\n')
  const exitCode = toolName === 'run_shell_command' ? exitCodeIn(result) : undefined
  const diff = asText(asFields(returnDisplay).fileDiff)
  return { result, exitCode, diff, outcome: error || exitCode ? 'failed' : 'succeeded' } as const
}

function decode(event: string, payload: Fields): HookEvent | undefined {
  const [sessionId, call] = [asText(payload.session_id), callOf(payload)]
  if (!sessionId) return undefined
  const place = { sessionId, cwd: asText(payload.cwd), logPath: asText(payload.transcript_path) || undefined }
  switch (event) {
    case 'SessionStart':
      return { ...place, type: 'session-start' }
    case 'SessionEnd':
      return { ...place, type: 'session-end' }
    case 'BeforeAgent':
      return { ...place, type: 'prompt', text: asText(payload.prompt) ?? '' }
    case 'AfterAgent':
      return { ...place, type: 'stop' }
    case 'BeforeTool':
      return call && { ...place, type: 'before-tool', call }
    case 'Notification':
      if (payload.notification_type !== 'ToolPermission') return undefined
      return { ...place, type: 'permission', call: askedCall(asFields(payload.details)), shown: true }
    case 'AfterTool':
      return call && { ...place, type: 'after-tool', call, ...resultOf(call, asFields(payload.tool_response)) }
    default:
      return undefined
  }
}

/** With nothing on standard output, Gemini CLI reads the error output as the answer, so a pass is an empty object. */
function encode(event: string, reply: HookReply): string {
  if (event !== 'BeforeTool') return '{}'
  if (!('message' in reply))
    return JSON.stringify(reply.arguments ? { hookSpecificOutput: { tool_input: reply.arguments } } : {})
  const { verdict: decision, message, stop } = reply
  if (decision === 'ask') return JSON.stringify({ decision, systemMessage: message })
  return JSON.stringify({ decision, reason: message, ...(stop && { continue: false }) })
}

/** A turn that the person or a hook ends fires no hook, and leaves only one of these lines in the log. */
const STOPPED = /^(?:Request cancelled\.$|Agent execution stopped: )/

function eventsIn({ id, timestamp, parentId, data }: DocketEvent<'engine.event'>): DocketEvent[] {
  const isStop = !parentId && data.type === 'info' && STOPPED.test(asText(asFields(data.data).content) ?? '')
  return isStop ? [{ id: `${id}:stop`, type: 'run.ended', timestamp, data: { outcome: 'stopped' } }] : []
}

const RIPGREP_PLACES = ['/usr/bin/rg', '/usr/local/bin/rg', '/opt/homebrew/bin/rg']

/** Without the system's ripgrep, Gemini CLI searches with `git grep`, where a glob that excludes would match nothing. */
function narrow(call: HookCall, narrowed: Narrowed): unknown {
  if ('command' in narrowed) return { ...asFields(call.arguments), ...narrowed }
  return RIPGREP_PLACES.some(existsSync) ? { ...asFields(call.arguments), include_pattern: narrowed.glob } : undefined
}

/** It is headless in CI, with `-p`, and when its input or output is no terminal. An `ask` then hangs it for ever. */
async function isAttended(caller: HookCaller): Promise<boolean> {
  if (caller.env.CI === 'true' || caller.env.GITHUB_ACTIONS === 'true') return false
  const started = await invocationOf(caller, 'gemini')
  if (!started?.hasTerminal || hasOption(started, '--prompt', '--acp', '--experimental-acp')) return false
  if (started.words.some((word) => /^-[a-z]*p/.test(word))) return false
  return (await import('../../platform/terminal.ts')).talksToTerminal(started.pid)
}

/** In a terminal the person can change the mode at any time, so only a headless run's is known. */
async function modeOf(caller: HookCaller): Promise<string | undefined> {
  const started = await invocationOf(caller, 'gemini')
  if (!started || !hasOption(started, '-p', '--prompt')) return undefined
  if (hasOption(started, '-y', '--yolo')) return 'yolo'
  return /--approval-mode[ =](\w+)/.exec(started.words.join(' '))?.[1]
}

async function refine(event: HookEvent, caller: HookCaller): Promise<HookEvent> {
  if (event.type === 'prompt') return { ...event, mode: await modeOf(caller) }
  if (event.type !== 'before-tool' || !event.cwd) return event
  return { ...event, call: { ...event.call, refusal: inexactPathIn(event.call, event.cwd) } }
}

export const hooks: HookSupport = {
  ...hookSettings,
  forcesPrompt: true,
  hidesSubagents: true,
  readsErrorOutput: true,
  environment: ['CI', 'GITHUB_ACTIONS'],
  isAttended,
  decode,
  encode,
  eventsIn,
  narrow,
  refine,
}
