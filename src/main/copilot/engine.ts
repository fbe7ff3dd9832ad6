import { setTimeout as delay } from 'node:timers/promises'
import type { CopilotClient, CopilotSession } from '@github/copilot-sdk'
import { messageOf } from '../../shared/errors.ts'
import type { DocketEvent, RunError } from '../../shared/events/index.ts'
import { privateFolder, scratchFolder } from '../paths.ts'
import { Checkpoint, type CheckpointHost } from './checkpoint.ts'
import { runtimeFolder, startClient } from './client.ts'
import type { RawEvent } from './raw-event.ts'
import { requireSandbox, sandboxProfileOf } from './sandbox.ts'
import { type EngineSetup, sessionConfig } from './session-config.ts'
import { LiveTranslator } from './translate-live.ts'

export interface EngineHost extends CheckpointHost {
  died(error: RunError): void
}

/** A runtime that dies says nothing, so it is asked this often. */
const PULSE_MS = 1000
const SHUTDOWN_PATIENCE_MS = 3000

/** One session on a runtime process of its own, so that a crash or a stop touches no other. */
export class Engine {
  readonly translator = new LiveTranslator()
  readonly #client: CopilotClient
  readonly #host: EngineHost
  readonly #checkpoint: Checkpoint
  #session?: CopilotSession
  #pulse?: NodeJS.Timeout
  /** What the runtime says before the session is on record waits here. */
  #early?: DocketEvent[] = []
  #closed = false

  private constructor(client: CopilotClient, host: EngineHost) {
    this.#client = client
    this.#host = host
    this.#checkpoint = new Checkpoint(this.translator.openCalls, host)
  }

  static async start(setup: EngineSetup, resume: boolean, host: EngineHost): Promise<Engine> {
    const scratch = privateFolder(scratchFolder(setup.home, setup.sessionId))
    // With an endpoint of the user's own, the runtime has no business with GitHub.
    const offline = setup.launch.endpoint ? { COPILOT_OFFLINE: 'true' } : {}
    const client = await startClient({
      baseDirectory: privateFolder(runtimeFolder(setup.home)),
      workingDirectory: scratch,
      env: { ...setup.environment, ...offline, TMPDIR: scratch, TMP: scratch, TEMP: scratch },
    })
    const engine = new Engine(client, host)
    try {
      await engine.#open(setup, resume)
      return engine
    } catch (error) {
      await engine.close()
      throw error
    }
  }

  async version(): Promise<string> {
    return (await this.#client.getStatus()).version
  }

  /** Lets events flow to the host. */
  begin(): void {
    const early = this.#early ?? []
    this.#early = undefined
    this.#host.record(early)
    this.#pulse = setInterval(() => void this.#checkPulse(), PULSE_MS).unref()
  }

  async send(prompt: string, steer = false): Promise<void> {
    await this.#session?.send({ prompt, mode: steer ? 'immediate' : 'enqueue' })
  }

  async abort(): Promise<void> {
    await this.#session?.abort()
  }

  async close(): Promise<void> {
    this.#closed = true
    clearInterval(this.#pulse)
    await Promise.race([
      this.#client.stop().catch(() => undefined),
      delay(SHUTDOWN_PATIENCE_MS, undefined, { ref: false }),
    ])
    await this.#client.forceStop()
  }

  async #open(setup: EngineSetup, resume: boolean): Promise<void> {
    await requireSandbox(this.#client, sandboxProfileOf(setup.launch))
    const config = {
      ...sessionConfig(setup),
      onEvent: (event: unknown) => this.#receive(event as RawEvent),
      hooks: { onPreToolUse: this.#checkpoint.beforeTool.bind(this.#checkpoint) },
      onPermissionRequest: this.#checkpoint.answerRequest.bind(this.#checkpoint),
    }
    this.#session = resume
      ? await this.#client.resumeSession(setup.sessionId, config)
      : // A name makes the runtime write its log at once, so that even a run that fails early can be resumed.
        await this.#client.createSession({
          ...config,
          sessionId: setup.sessionId,
          name: 'Docket',
          trustWorkingDirectory: setup.integrations.trusted ? 'session' : undefined,
        })
  }

  #receive(raw: RawEvent): void {
    if (this.#closed) return
    const events = this.translator.translate(raw)
    if (this.#early) this.#early.push(...events)
    else if (events.length > 0) this.#host.record(events)
    if (raw.type === 'tool.execution_start') this.#checkpoint.announce()
  }

  async #checkPulse(): Promise<void> {
    try {
      await this.#client.ping()
    } catch (error) {
      clearInterval(this.#pulse)
      if (!this.#closed)
        this.#host.died({ kind: 'runtime', message: `The Copilot runtime ended unexpectedly: ${messageOf(error)}` })
    }
  }
}
