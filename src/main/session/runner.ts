import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../shared/errors.ts'
import { type DocketEvent, newEvent, type RunError } from '../../shared/events/index.ts'
import type { Launch } from '../../shared/launch.ts'
import type { Mode } from '../../shared/permissions.ts'
import { sandboxProfileOf } from '../copilot/sandbox.ts'
import { whyUnreachable } from '../models/probe.ts'
import { scratchFolder } from '../paths.ts'
import { attach, type Attached } from './attach.ts'
import type { Core } from './core.ts'
import { Gate } from './gate.ts'
import { givenRules, type SessionOptions } from './options.ts'
import { Recorder } from './recorder.ts'
import { Rulebook } from './rulebook.ts'
import { Run, type RunResult } from './run.ts'

const ABORT_PATIENCE_MS = 3000

/** Takes a session through one run at a time, starting and releasing its runtime as needed. */
export class Runner {
  readonly recorder: Recorder
  launch: Launch
  attached?: Attached
  run?: Run
  /** Hears of a run that the runtime began by itself, as when a background command ends. */
  onWake?: (finish: () => Promise<RunResult>) => void
  readonly #core: Core
  readonly #id: string
  readonly #options: SessionOptions
  readonly #rulebook: Rulebook
  readonly #gate: Gate
  readonly #agentNames = new Map<string, string>()
  #released = Promise.resolve()

  constructor(core: Core, id: string, launch: Launch, options: SessionOptions) {
    this.#core = core
    this.#id = id
    this.#options = options
    this.launch = launch
    this.recorder = new Recorder(core, id)
    this.#rulebook = new Rulebook(
      core.store,
      this.recorder,
      { sessionId: id, project: launch.project },
      givenRules(options),
    )
    const { home } = core.store
    this.#gate = new Gate({
      sessionId: id,
      recorder: this.recorder,
      rulebook: this.#rulebook,
      ask: options.onPermissionRequest,
      policy: () => ({
        folder: launch.folder,
        dataFolder: home,
        scratchFolder: scratchFolder(home, id),
        mode: this.launch.mode,
        sandboxed: this.confined,
      }),
      agentName: (agentId) => this.#agentNames.get(agentId) ?? 'subagent',
      allowEdits: () => this.setMode('allow-edits'),
      stop: () => void this.stop(),
    })
  }

  /** Whether the runtime that is up now is fit for autonomous work. */
  get confined(): boolean {
    return this.attached !== undefined && sandboxProfileOf(this.attached.launch) === 'closed'
  }

  async execute(prompt: string): Promise<RunResult> {
    const run = (this.run = new Run())
    try {
      if (this.attached && sandboxProfileOf(this.attached.launch) !== sandboxProfileOf(this.launch))
        await this.release()
      await this.#released
      this.attached ??= await this.#attach()
    } catch (error) {
      this.run = undefined
      throw error
    }
    await this.#send(run, this.attached, prompt)
    return this.#finish(run, prompt)
  }

  async stop(): Promise<void> {
    const { run } = this
    run?.stop()
    if (run) await this.#abort(run)
  }

  async setMode(mode: Mode): Promise<void> {
    if (mode === this.launch.mode) return
    await this.#core.store.write.saveLaunch(this.#id, { ...this.launch, mode })
    this.launch = { ...this.launch, mode }
    if ((await this.#core.store.write.countEvents(this.#id)) > 0)
      await this.recorder.commit(newEvent('session.mode_changed', { mode }))
    this.#gate.reconsider()
  }

  /** Records what has changed in the rules, and judges waiting requests again. */
  async rulesChanged(): Promise<void> {
    if (this.attached) await this.#rulebook.current()
    this.#gate.reconsider()
  }

  release(): Promise<void> {
    const { attached } = this
    this.attached = undefined
    return (this.#released = attached?.release() ?? this.#released)
  }

  #attach(): Promise<Attached> {
    return attach({
      core: this.#core,
      sessionId: this.#id,
      launch: this.launch,
      options: this.#options,
      recorder: this.recorder,
      rulebook: this.#rulebook,
      host: {
        record: (events) => this.#receive(events),
        clear: (call, args) => this.#gate.clear(call, args, this.run?.signal ?? AbortSignal.abort()),
        died: (error) => (this.run ? this.#failNow(this.run, error) : void this.release()),
      },
    })
  }

  async #send(run: Run, { engine, launch: { endpoint } }: Attached, prompt: string): Promise<void> {
    const cause = endpoint && (await whyUnreachable(endpoint.baseUrl))
    if (cause)
      return this.#failNow(run, { kind: 'unreachable', message: `Nothing answers at ${endpoint.baseUrl} (${cause}).` })
    if (run.signal.aborted) return run.end()
    await engine
      .send(prompt)
      .catch((error: unknown) => this.#failNow(run, { kind: 'runtime', message: messageOf(error) }))
  }

  #failNow(run: Run, error: RunError): void {
    run.fail(error)
    run.end()
  }

  async #abort(run: Run): Promise<void> {
    this.attached?.engine.abort().catch(() => run.end())
    await Promise.race([run.idle, delay(ABORT_PATIENCE_MS, undefined, { ref: false })])
    run.end()
  }

  #receive(events: DocketEvent[]): void {
    for (const event of events) {
      if (event.type === 'subagent.started') this.#agentNames.set(event.id, event.data.agentName)
      const isActivity =
        event.type === 'user.message_submitted' ||
        (event.type === 'engine.event' && event.data.type === 'assistant.turn_start')
      if (isActivity && !this.run) {
        const woken = (this.run = new Run())
        this.onWake?.(() => this.#finish(woken))
      }
      const { run } = this
      run?.observe(event)
      // Idle is announced last, once the run is closed and sealed.
      if (event.type !== 'session.idle') this.recorder.record([event])
      if (event.type === 'permission.bypassed' && run) {
        run.fail({
          kind: 'bypassed',
          message: 'A call succeeded with no decision on record, so Docket stopped the run.',
        })
        void this.#abort(run)
      }
    }
  }

  async #finish(run: Run, prompt?: string): Promise<RunResult> {
    await run.idle
    // Calls that were still at the gate record their refusals now.
    await nextTurn()
    const unsent =
      prompt !== undefined && !run.promptRecorded ? [newEvent('user.message_submitted', { content: prompt })] : []
    const unfinished = this.attached?.engine.translator.endRun() ?? []
    // Ending the runtime ends its background commands, before the record says that the run is over.
    if (run.broken) await this.attached?.engine.close()
    this.run = undefined
    this.recorder.record([...unsent, ...unfinished, ...run.closingEvents()])
    await this.recorder.inTurn(() => Promise.allSettled([this.#core.seal(this.#id), this.#rulebook.saveUses()]))
    if (run.broken) await this.release()
    await this.recorder.commit(newEvent('session.idle', {}))
    return run.result
  }
}
