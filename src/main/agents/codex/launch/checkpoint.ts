import type { Narrowed } from '../../../../shared/actions.ts'
import { asFields, asList, asText, type Fields } from '../../../../shared/json.ts'
import type { AgentHost, AgentSetup } from '../../launch.ts'
import type { OpenCall } from '../../live/open-calls.ts'
import { answerForm, answerTo } from '../../live/questions.ts'
import { beforeCall, type CommandHook, denying, objection } from '../../live/relayed-hooks.ts'
import type { Transcript } from '../../live/transcript.ts'
import { hooks } from '../hooks.ts'
import { codex } from '../index.ts'
import { system } from '../../../platform/system.ts'

const isAllowed = ({ verdict }: OpenCall): boolean => verdict === 'allowed'

/** A command that only applies a patch is judged as an edit, and gets no sandbox. So no shell may expand its text. */
const asLiteralPatch = ({ tool_input: given }: Fields): Narrowed => ({
  command: String(asFields(given).command).replace(/<<\s*['"]?(\w+)['"]?/, "<<'$1'"),
})

/** Answers Codex's hook before each call, which is the gate, and the requests that Codex makes after that. */
export class Checkpoint {
  readonly #transcript: Transcript
  readonly #ask: AgentHost['ask']
  readonly #setup: AgentSetup
  readonly #guards: CommandHook[]

  constructor(transcript: Transcript, host: AgentHost, setup: AgentSetup, guards: CommandHook[]) {
    this.#transcript = transcript
    this.#ask = (question) => host.ask(question)
    this.#setup = setup
    this.#guards = guards
  }

  async judge(input: Fields): Promise<Fields> {
    const { launch, environment: env } = this.#setup
    const event = hooks.decode('PreToolUse', input)
    if (event?.type !== 'before-tool') throw new Error('This is no call.')
    const { sourceCallId = '', ...made } = event.call
    const name = String(input.tool_name)
    // The hook gives a command's working folder as its own, and does not say which shell will read it.
    const workdir = input.cwd === launch.folder ? undefined : input.cwd
    const shell = system.shell === 'powershell' ? system.shell : undefined
    if (name === 'Bash') made.arguments = { ...asFields(made.arguments), workdir, shell }
    // A patch inside a command meets the hook again, and Codex reports its result as the command's.
    const id = asText(input.parent_tool_use_id) ?? sourceCallId
    const call = this.#transcript.startCall(id, made, asText(input.agent_id))

    const names = name === 'apply_patch' ? [name, 'Edit', 'Write'] : [name]
    const refusal = await objection(this.#guards, names, input, { cwd: launch.folder, env })
    if (refusal) {
      this.#transcript.refusedByAgent(call, refusal)
      return this.#deny(call, refusal)
    }
    const changedArguments = (narrowed?: Narrowed): unknown =>
      narrowed && 'command' in narrowed ? { ...asFields(made.arguments), cmd: narrowed.command } : undefined
    const action = codex.describe(made)
    const clearance = await this.#transcript.clear(call, action, { changedArguments })
    if (!clearance.allowed) return this.#deny(call, clearance.message)
    // Codex takes an `allow` that rewrites nothing for a failed hook.
    const { narrowed, note: additionalContext } = clearance
    const updatedInput = narrowed ?? (name === 'Bash' && action.kind === 'write' ? asLiteralPatch(input) : undefined)
    return updatedInput ? beforeCall('allow', { updatedInput, additionalContext }) : {}
  }

  /** The gate judges a call as if no sandbox held it, so its grant also covers leaving Codex's. */
  async answer(method: unknown, params: Fields): Promise<Fields> {
    const { calls } = this.#transcript
    if (method === 'item/commandExecution/requestApproval' || method === 'item/fileChange/requestApproval')
      return { decision: calls.withId(String(params.itemId)).some(isAllowed) ? 'accept' : 'decline' }
    if (method === 'item/permissions/requestApproval') return { permissions: {}, scope: 'turn' }
    if (method === 'item/tool/requestUserInput') {
      const answers: Fields = {}
      for (const each of asList(params.questions).map(asFields))
        answers[String(each.id)] = { answers: [await answerTo(each, this.#ask)] }
      return { answers }
    }
    if (method !== 'mcpServer/elicitation/request') throw new Error('Docket does not answer this request.')
    const { message, url, serverName: server, requestedSchema: schema, _meta: meta } = params
    if (asFields(meta).codex_approval_kind !== 'mcp_tool_call')
      return answerForm({ message, url, server, schema }, this.#ask)
    const isCovered = calls.all().some((call) => isAllowed(call) && call.called.data.mcp)
    return isCovered ? { action: 'accept', content: {} } : { action: 'decline' }
  }

  /** Codex reports no result for a call that its hook denied. A run that has ended has closed its calls already. */
  #deny(call: OpenCall, result: string): Fields {
    if (this.#transcript.calls.all().includes(call)) this.#transcript.endCall(call, { result, outcome: 'denied' })
    return denying(result)
  }
}
