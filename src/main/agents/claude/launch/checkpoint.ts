import { dirname, join, resolve } from 'node:path'
import type { Action, Narrowed, ToolCall } from '../../../../shared/actions.ts'
import { asFields, asList, asText, type Fields } from '../../../../shared/json.ts'
import { realPath } from '../../../policy/places.ts'
import { madeIn, withOwnResult } from '../../clearance.ts'
import type { AgentHost } from '../../launch.ts'
import { answerForm, answerTo } from '../../live/questions.ts'
import { beforeCall, denying, GATE_PATIENCE_SECONDS, matches, objection, runHook } from '../../live/relayed-hooks.ts'
import type { Transcript } from '../../live/transcript.ts'
import { stemOf } from '../../logs/format.ts'
import { bookkeeping, otherTool, texts } from '../../tools.ts'
import { callOf } from '../hooks.ts'
import { claude } from '../index.ts'
import type { Options } from './options.ts'

const GATE = 'gate'

/** Answers Claude Code's requests: its callback before each call, which is the gate, and what it asks after that. */
export class Checkpoint {
  /** Whether Claude Code is in its plan mode. */
  planning = false
  /** The main agent's last words, which are its plan if it wrote no plan file. */
  lastReply = ''
  /** What the hooks at the session's start have for the model. */
  #opening: unknown[] = []
  readonly #transcript: Transcript
  readonly #ask: AgentHost['ask']
  readonly #options: Options

  constructor(transcript: Transcript, host: AgentHost, options: Options) {
    this.#transcript = transcript
    this.#ask = (question) => host.ask(question)
    this.#options = options
  }

  /** For the `initialize` request. A relayed hook's callback is named by its place in the list. */
  callbacks(): Fields {
    const gate = { hookCallbackIds: [GATE], timeout: GATE_PATIENCE_SECONDS, onFailure: 'block' }
    const byEvent: Record<string, Fields[]> = { PreToolUse: [gate] }
    for (const [index, { event, matcher }] of this.#options.hooks.entries()) {
      if (event !== 'PreToolUse') (byEvent[event] ??= []).push({ matcher, hookCallbackIds: [String(index)] })
    }
    return byEvent
  }

  /** Claude Code starts its session before it has any callbacks, so those hooks are run from here. */
  async begin(sessionId: string, resumed: boolean): Promise<void> {
    const source = resumed ? 'resume' : 'startup'
    const input = { hook_event_name: 'SessionStart', source, session_id: sessionId, cwd: this.#options.hookPlace.cwd }
    const answers = this.#options.hooks.flatMap(({ event, matcher }, index) =>
      event === 'SessionStart' && matches(matcher, [source]) ? this.#relay(index, input) : [],
    )
    this.#opening = (await Promise.all(answers)).map((each) => asFields(each.hookSpecificOutput).additionalContext)
  }

  withOpening(preface?: string): string {
    return texts([...this.#opening.splice(0), preface]).join('\n\n')
  }

  async answer(request: Fields): Promise<Fields> {
    const { subtype, callback_id: callback, input, message, url } = request
    if (subtype === 'can_use_tool') return this.#confirm(request)
    if (subtype === 'elicitation')
      return answerForm({ message, url, server: request.mcp_server_name, schema: request.requested_schema }, this.#ask)
    if (subtype !== 'hook_callback') throw new Error('Docket does not answer this request.')
    return callback === GATE ? this.#judge(asFields(input)) : this.#relay(Number(callback), asFields(input))
  }

  async #judge(input: Fields): Promise<Fields> {
    const made = callOf(input)
    if (!made) throw new Error('This is no call.')
    const call = this.#transcript.startCall(String(input.tool_use_id), made, asText(input.agent_id))
    const { hooks, hookPlace } = this.#options
    const guards = hooks.filter(({ event }) => event === 'PreToolUse')
    const refusal = await objection(guards, [made.toolName], input, hookPlace)
    if (refusal) {
      this.#transcript.refusedByAgent(call, refusal)
      return denying(refusal)
    }

    const changedArguments = (narrowed?: Narrowed): unknown => narrowed && { ...asFields(made.arguments), ...narrowed }
    const clearance = await this.#transcript.clear(call, this.#actionOf(made, input), { changedArguments })
    return clearance.allowed
      ? beforeCall('allow', { updatedInput: changedArguments(clearance.narrowed), additionalContext: clearance.note })
      : denying(clearance.message)
  }

  /** Claude Code's shell stays where a `cd` left it, and its searches start there too. */
  #actionOf(call: ToolCall, input: Fields): Action {
    const results = join(stemOf(String(input.transcript_path)), 'tool-results')
    const action = withOwnResult(claude.describe(call), (path) => dirname(path) === realPath(results))
    const { hookPlace, configFolder } = this.#options
    const cwd = asText(input.cwd) ?? hookPlace.cwd
    const isPlan = (path: string): boolean =>
      path.endsWith('.md') && dirname(resolve(cwd, path)) === join(configFolder, 'plans')
    if (this.planning && action.kind === 'write' && action.paths.length === 1 && action.paths.every(isPlan))
      return { ...bookkeeping({}), tool: action.tool }
    // Claude Code makes the worktree itself, outside the sandbox, and Docket measures changes in one folder.
    if (action.kind === 'agent' && asFields(call.arguments).isolation)
      return { ...otherTool({ description: action.target }), tool: action.tool }
    return cwd === hookPlace.cwd ? action : madeIn(action, cwd)
  }

  async #relay(index: number, input: Fields): Promise<Fields> {
    const { hooks, hookPlace } = this.#options
    const { event: hookEventName, ...hook } = hooks[index]!
    const { text, decision, reason, hookSpecificOutput } = await runHook(hook, input, hookPlace)
    const printed = ['SessionStart', 'UserPromptSubmit'].includes(hookEventName) ? text : undefined
    const additionalContext = asText(asFields(hookSpecificOutput).additionalContext ?? printed)
    return {
      ...(decision === 'block' && { decision, reason }),
      ...(additionalContext && { hookSpecificOutput: { hookEventName, additionalContext } }),
    }
  }

  /** Claude Code still asks about questions, plans and its own settings. Only a call that the gate allowed goes on. */
  async #confirm({ tool_name: tool, tool_use_id: id, input: given }: Fields): Promise<Fields> {
    const input = asFields(given)
    if (!this.#transcript.calls.withId(String(id)).some(({ verdict }) => verdict === 'allowed'))
      return { behavior: 'deny', message: 'No decision on record covers this request. Make it as a call of its own.' }
    if (tool === 'AskUserQuestion') {
      const answers: Record<string, string> = {}
      for (const each of asList(input.questions).map(asFields))
        answers[String(each.question)] = await answerTo(each, this.#ask)
      return { behavior: 'allow', updatedInput: { ...input, answers } }
    }
    if (tool === 'ExitPlanMode') {
      const { accepted, text } = await this.#ask({ kind: 'plan', text: asText(input.plan) || this.lastReply })
      if (!accepted) return { behavior: 'deny', message: `The user did not approve the plan. ${text ?? ''}`.trim() }
    }
    return { behavior: 'allow', updatedInput: input }
  }
}
