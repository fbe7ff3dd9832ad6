import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { CopilotClient, CopilotSession } from '@github/copilot-sdk'
import { DocketError, messageOf } from '../../../shared/errors.ts'
import { type DocketEvent, newEvent } from '../../../shared/events/index.ts'
import { asFields } from '../../../shared/json.ts'
import { sandboxProfileOf } from '../../../shared/launch.ts'
import { oneLine } from '../../../shared/text.ts'
import { privateFolder } from '../../platform/paths.ts'
import { SDK_VERSION } from '../../platform/version.ts'
import { ceilingFor } from '../../policy/sandbox-bounds.ts'
import { maskText } from '../../secrets/mask.ts'
import type { AgentConnection, AgentHost, AgentSetup, Message } from '../launch.ts'
import { imagesIn } from '../live/images.ts'
import { sandboxEnvironment } from '../live/sandbox-environment.ts'
import { StallWatch, type Wait } from '../live/stall-watch.ts'
import { todosOf } from '../tools.ts'
import { commandOf } from './background-commands.ts'
import { Checkpoint } from './checkpoint.ts'
import { startClient } from './client.ts'
import { runtimeFolder } from './folders.ts'
import { resumeConversation } from './conversation.ts'
import { Endings } from './endings.ts'
import { lastingFailure } from './failures.ts'
import { Idling } from './idling.ts'
import { integrationsFor } from './integrations.ts'
import { LateAnswers } from './late-answers.ts'
import { text } from './messages.ts'
import { withEffortFitted } from './model-options.ts'
import { pace } from './pace.ts'
import { questionHandlers } from './question-handlers.ts'
import type { RawEvent } from './raw-event.ts'
import { requireSandbox, Sandbox } from './sandbox.ts'
import { type EngineSetup, sessionConfig } from './session-config.ts'
import { LiveTranslator } from './translate-live.ts'

/** The SDK does not report a runtime that has died, so it is pinged this often. */
const PULSE_MS = 1000
const SHUTDOWN_PATIENCE_MS = 3000

const WAIT_STARTS = ['model.call_start', 'assistant.turn_start']
const WAIT_ENDS = [
  'model.call_finished',
  'assistant.message',
  'assistant.turn_end',
  'tool.execution_start',
  'session.error',
  'subagent.completed',
  'subagent.failed',
]

function waitOf({ type, agentId }: RawEvent): Wait | undefined {
  if (type === 'session.idle' && !agentId) return 'idle'
  return WAIT_ENDS.includes(type) ? 'ends' : WAIT_STARTS.includes(type) ? 'starts' : undefined
}

/** The runtime saves large output for the agent to search. It is unmasked and has no limit, so it is removed as the runtime ends. */
async function removeSpilledOutput(scratch: string): Promise<void> {
  const names = (await readdir(scratch).catch(() => [])).filter((name) => name.includes('copilot-tool-output'))
  await Promise.allSettled(names.map((name) => rm(join(scratch, name))))
}

/** One session on a runtime process of its own, so that a crash or a stop touches no other. */
export class Engine implements AgentConnection {
  readonly nativeId: string
  readonly #client: CopilotClient
  readonly #setup: EngineSetup
  readonly #host: AgentHost
  readonly #checkpoint: Checkpoint
  readonly #sandbox: Sandbox
  readonly #translator = new LiveTranslator()
  readonly #stalls = new StallWatch()
  readonly #endings = new Endings()
  readonly #lateAnswers = new LateAnswers((raw) => this.#receive(raw))
  readonly #idling: Idling
  #session!: CopilotSession
  #pulse?: NodeJS.Timeout
  #closing?: Promise<void>

  private constructor(client: CopilotClient, setup: EngineSetup, host: AgentHost) {
    this.nativeId = setup.sessionId
    this.#client = client
    this.#setup = setup
    this.#host = host
    this.#idling = new Idling(host.background ? undefined : (idle) => this.#leaveCommands(idle))
    pace(client, () => host.caughtUp())
    this.#sandbox = new Sandbox(setup)
    this.#checkpoint = new Checkpoint(this.#translator.openCalls, host, (bounds) =>
      this.#sandbox.enclose(this.#session, bounds),
    )
  }

  static async start(setup: AgentSetup, host: AgentHost): Promise<Engine> {
    const { home, launch, scratch, environment, fit } = setup
    const integrations = await integrationsFor(launch, fit)
    // With an endpoint of the user's own, the runtime has no business with GitHub.
    const offline = launch.endpoint ? { COPILOT_OFFLINE: 'true' } : {}
    const client = await startClient({
      baseDirectory: privateFolder(runtimeFolder(home)),
      workingDirectory: scratch,
      env: { ...(await sandboxEnvironment(launch)), ...environment, ...(await ceilingFor(launch.folder)), ...offline },
    })
    const engine = new Engine(client, { ...setup, integrations }, host)
    try {
      await engine.#open()
      return engine
    } catch (error) {
      await engine.close()
      throw error
    }
  }

  async context(): ReturnType<AgentConnection['context']> {
    const { version } = await this.#client.getStatus()
    return { ...this.#setup.integrations.context, versions: { sdk: SDK_VERSION, runtime: version } }
  }

  send({ content, preface, attachments, plan }: Message, steer = false): Promise<string> {
    return this.#session.send({
      ...(preface ? { prompt: `${preface}\n\n${content}`, displayPrompt: content } : { prompt: content }),
      attachments: attachments.length > 0 ? attachments : undefined,
      ...(steer ? { mode: 'immediate' } : { agentMode: plan ? 'plan' : 'interactive' }),
    })
  }

  steer(message: Message): Promise<string> {
    return this.send(message, true)
  }

  async compact(): Promise<void> {
    await this.#session.rpc.history.compact().catch((error: unknown) => {
      throw new DocketError('history', text.historyFailed(messageOf(error)))
    })
  }

  streaming(): DocketEvent[] {
    return this.#translator.streaming()
  }

  endRun(): DocketEvent[] {
    return this.#translator.endRun()
  }

  abort(): Promise<void> {
    return this.#session.abort()
  }

  async interrupt(): Promise<void> {
    await this.#session.rpc.cancelAllBackgroundAgents()
    await this.#session.rpc.interruptMainTurn({})
  }

  close(): Promise<void> {
    clearInterval(this.#pulse)
    this.#idling.stopWaiting()
    const patience = (): Promise<void> => delay(SHUTDOWN_PATIENCE_MS, undefined, { ref: false })
    return (this.#closing ??= Promise.race([this.#client.stop().catch(() => undefined), patience()])
      .then(() => this.#client.forceStop())
      .then(() => this.#sandbox.tidy())
      .then(() => removeSpilledOutput(this.#setup.scratch)))
  }

  isAlive(): Promise<boolean> {
    const answered = this.#client.ping().then(
      () => true,
      () => false,
    )
    return Promise.race([answered, delay(PULSE_MS, true, { ref: false })])
  }

  async #open(): Promise<void> {
    const setup = this.#setup
    await requireSandbox(sandboxProfileOf(setup.launch))
    const { subagentEffort } = setup.integrations
    const beforeTool = this.#checkpoint.beforeTool.bind(this.#checkpoint)
    const config = {
      ...sessionConfig(setup),
      ...questionHandlers((question) => this.#host.ask(question)),
      onEvent: (event: unknown) => this.#lateAnswers.take(event as RawEvent),
      hooks: {
        onPreToolUse: subagentEffort ? withEffortFitted(beforeTool, subagentEffort) : beforeTool,
        onPostToolUse: this.#checkpoint.afterTool.bind(this.#checkpoint),
      },
      onPermissionRequest: this.#checkpoint.answerRequest.bind(this.#checkpoint),
    }
    this.#session = setup.resume
      ? await resumeConversation(this.#client, setup.resume, config)
      : // A name makes the runtime write its log at once, so that even a run that fails early can be resumed.
        await this.#client.createSession({ ...config, sessionId: setup.sessionId, name: 'Docket' })
    // The built-in explore agent has an effort of its own, which this model may refuse.
    if (subagentEffort)
      await this.#session.rpc.tools.updateSubagentSettings({
        subagents: { agents: { explore: { effortLevel: subagentEffort('low') } } },
      })
    this.#pulse = setInterval(() => void this.#checkPulse(), PULSE_MS).unref()
  }

  #receive(given: RawEvent): void {
    const raw = !this.#closing && this.#idling.read(given, () => [...this.#translator.leftRunning().values()])
    if (raw) this.#take(raw)
    const earlyIdle = this.#idling.takeEarlyIdle()
    if (earlyIdle) this.#receive(earlyIdle)
  }

  #leaveCommands(idle: RawEvent): void {
    for (const call of this.#translator.leftRunning().values()) {
      const message = text.leftRunning(oneLine(maskText(commandOf(call)), 200))
      if (!asFields(call.called.data.arguments).detach) this.#host.record([newEvent('run.warning', { message })])
    }
    this.#take(idle)
  }

  #take(raw: RawEvent): void {
    const answered = raw.type === 'tool.execution_complete' && this.#translator.callFor(raw)
    this.#stalls.heard(raw.agentId, waitOf(raw))
    const events = this.#endings.judge(raw, this.#translator.translate(raw))
    events.push(...this.#sandbox.blockedServers(raw))
    if (raw.type === 'tool.execution_complete' || raw.type === 'system.notification') this.#listBackground()
    if (raw.type === 'session.todos_changed' && !raw.agentId) this.#recordTodos().catch(() => undefined)
    const lasting = lastingFailure(raw)
    if (lasting) this.#host.died(lasting)
    if (events.length === 0) return
    if (raw.type === 'assistant.turn_start') this.#host.working()
    this.#host.record(events)
    const images = answered ? imagesIn(raw.data.result) : []
    if (answered && images.length > 0) this.#host.showImages(answered.called, Promise.resolve(images))
    if (events.some(({ type }) => type === 'tool.called')) this.#checkpoint.announce()
  }

  /** The agent keeps its list in a table, which it changes with SQL. */
  async #recordTodos(): Promise<void> {
    const { rows } = await this.#session.rpc.plan.readSqlTodos()
    if (!this.#closing) this.#host.record([newEvent('todos.updated', { todos: todosOf(rows) })])
  }

  #listBackground(): void {
    const { background } = this.#host
    if (!background) return
    const running = this.#translator.leftRunning()
    for (const { id } of background.list()) if (!running.has(id)) background.remove(id)
    for (const [id, call] of running)
      background.add(id, call, commandOf(call), async () => {
        await this.#session.rpc.tasks.cancel({ id })
        this.#host.record(this.#translator.cancelled(id))
      })
  }

  async #checkPulse(): Promise<void> {
    this.#host.pulse(this.#stalls.silentMs())
    try {
      await this.#stalls.untilAnswered(() => this.#client.ping())
    } catch (error) {
      clearInterval(this.#pulse)
      if (!this.#closing)
        this.#host.died({ kind: 'runtime', message: `The Copilot runtime ended unexpectedly: ${messageOf(error)}` })
    }
  }
}
