import { setImmediate as nextTurn, setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../shared/errors.ts'
import { type DocketEvent, newEvent, type RunError } from '../../shared/events/index.ts'
import { sandboxProfileOf } from '../../shared/launch.ts'
import type { Mode } from '../../shared/permissions.ts'
import type { AgentHost, Message } from '../agents/launch.ts'
import type { Background } from '../agents/background.ts'
import { whyUnreachable } from '../config/endpoints/probe.ts'
import { briefingFor } from './briefing.ts'
import { connect, type Connected } from './connect.ts'
import { imagesReturned } from './images.ts'
import { prepared } from './prompt.ts'
import { Run, type RunResult } from './run.ts'
import type { SessionState } from './state.ts'
import { Supervisor } from './supervisor.ts'

const ABORT_PATIENCE_MS = 3000
const STALL_NOTICE_MS = 30_000
const STALL_LIMIT_MS = 600_000

interface Current {
  run: Run
  supervisor: Supervisor
}

/** Takes a session through one run at a time, starting and releasing its runtime as needed. */
export class Runner {
  connected?: Connected
  current?: Current
  /** Hears of a run that the runtime began by itself, as when a background command ends. */
  onWake?: (finish: () => Promise<RunResult>) => void
  /** There once somebody watches the commands that are left running. */
  background?: Background
  /** The record says that the run has ended, and only its seal and tidying are left. */
  windingUp = false
  readonly #state: SessionState
  readonly #agentNames = new Map<string, string>()
  #released = Promise.resolve()
  #stallNotices = 0
  #compacting = false
  /** From a stop until the next prompt, the agent may begin nothing by itself. */
  #halted = false
  #callsHeld?: Promise<unknown>

  constructor(state: SessionState) {
    this.#state = state
    // The lost event may be a call or its decision, so no further call may go ahead.
    state.recorder.onUnstorable = ({ type }) =>
      this.#fail(
        { kind: 'unrecordable', message: `An event (${type}) could not be stored, so Docket stopped the run.` },
        'working',
      )
  }

  /** Whether the runtime that is up now is fit for autonomous work. */
  get confined(): boolean {
    return this.connected !== undefined && sandboxProfileOf(this.connected.launch) === 'closed'
  }

  async ensureConnected(): Promise<Connected> {
    if (this.connected && sandboxProfileOf(this.connected.launch) !== sandboxProfileOf(this.#state.launch))
      await this.release()
    if (this.connected && !(await this.connected.connection.isAlive())) await this.#discard()
    await this.#released
    return (this.connected ??= await connect(this.#state, this.#host(), this.current?.run.signal))
  }

  async execute(message: Message): Promise<RunResult> {
    this.#halted = false
    const current = this.#begin(message.plan)
    const connected = await this.ensureConnected().catch((error: unknown) => {
      this.current = undefined
      throw error
    })
    const sending = this.#send(current.run, connected, message).catch((error: unknown) => {
      if (this.current === current) this.#fail({ kind: 'runtime', message: messageOf(error) }, 'gone')
    })
    // A runtime that hangs never takes the prompt, and a stop or a stall must still end the run.
    await Promise.race([sending, current.run.idle])
    return this.#finish(current, message.content)
  }

  async stop(): Promise<void> {
    const run = this.current?.run
    run?.stop()
    if (run) {
      this.#halted = true
      run.sparing = Boolean(this.background?.size)
      await this.#abort(run)
    }
    // The runtime has no way to break off a compaction whose model has stalled.
    else if (this.#compacting) await this.#discard()
  }

  async compact(): Promise<void> {
    const { connection } = await this.ensureConnected()
    this.#compacting = true
    await connection.compact!().finally(() => (this.#compacting = false))
  }

  async setMode(mode: Mode): Promise<void> {
    const { core, id, launch, recorder } = this.#state
    if (mode === launch.mode) return
    await (this.current ? recorder : core).store.write.saveLaunch(id, { ...launch, mode })
    Object.assign(this.#state, { launch: { ...launch, mode }, storedMode: mode })
    if ((await core.store.write.countEvents(id)) > 0) await recorder.commit(newEvent('session.mode_changed', { mode }))
    this.current?.supervisor.gate.reconsider()
  }

  /** Should a background command wake the agent meanwhile, its calls wait for the work. */
  holdingCalls<Result>(work: () => Promise<Result>): Promise<Result> {
    const working = work().finally(() => (this.#callsHeld = undefined))
    this.#callsHeld = working.catch(() => undefined)
    return working
  }

  release(): Promise<void> {
    const { connected } = this
    const ended = this.background
      ?.list()
      .map(({ callId, command }) => newEvent('background.ended', { callId, command }))
    if (ended?.length) {
      this.#state.recorder.record(ended)
      return this.#discard()
    }
    this.connected = undefined
    return (this.#released = connected?.release() ?? this.#released)
  }

  /** Lets go of a runtime that has died or is stuck, and ends its commands. */
  #discard(): Promise<void> {
    const { connected } = this
    this.connected = undefined
    this.background?.clear()
    return (this.#released = connected?.kill().then(() => connected.release()) ?? this.#released)
  }

  #begin(planning = false): Current {
    const run = new Run()
    const controls = {
      ended: run.signal,
      confined: () => this.confined,
      agentName: (agentId: string) => this.#agentNames.get(agentId),
      allowEdits: () => this.setMode('allow-edits'),
      stop: () => void this.stop(),
    }
    return (this.current = { run, supervisor: new Supervisor(this.#state, controls, planning) })
  }

  /** The run in hand. If the runtime is at work without one, it has begun one by itself. */
  #ensureRun(): Current {
    if (this.current) return this.current
    const woken = this.#begin()
    this.onWake?.(() => this.#finish(woken))
    if (this.#halted) {
      woken.run.sent = woken.run.sparing = true
      woken.run.stop()
      void this.#abort(woken.run)
    }
    return woken
  }

  #working(): void {
    this.#ensureRun().run.sent = true
  }

  #host(): AgentHost {
    return {
      record: (events) => this.#receive(events),
      showImages: (called, images) => {
        const { core, id, recorder } = this.#state
        recorder.recordInTurn(() => imagesReturned(core.store.home, id, called, images)).catch(() => undefined)
      },
      clear: async (call) => {
        const { run, supervisor } = this.#ensureRun()
        if (this.#callsHeld) await this.#callsHeld
        return supervisor.gate.clear(call, run.signal)
      },
      ask: async (question) => this.current?.supervisor.ask(question) ?? { accepted: false },
      working: () => this.#working(),
      caughtUp: () => this.#state.recorder.hold.unlessHeld(this.#state.recorder.commit()),
      pulse: (silentMs) => this.#watchSilence(silentMs),
      died: (error) => (this.current ? this.#fail(error, 'gone') : void this.#discard()),
      background: this.background,
    }
  }

  async #send(run: Run, { connection, launch }: Connected, message: Message): Promise<void> {
    const { endpoint } = launch
    const unreachable = endpoint && (await whyUnreachable(endpoint.baseUrl))
    if (run.signal.aborted) return run.end()
    if (unreachable) return this.#fail({ kind: 'unreachable', message: unreachable }, 'gone')
    const ready = await prepared(this.#state, message, await briefingFor(this.#state))
    if (run.signal.aborted) return run.end()
    run.sent = true
    await connection.send(ready)
  }

  /** `gone`: the runtime is not at work on this run, so it will never say that it is idle. */
  #fail(error: RunError, runtime: 'gone' | 'working'): void {
    const run = this.current?.run
    run?.fail(error)
    if (runtime === 'gone') run?.end()
    else if (run) void this.#abort(run)
  }

  async #abort(run: Run): Promise<void> {
    if (run.sent) {
      const connection = this.connected?.connection
      ;(run.sparing ? connection?.interrupt?.() : connection?.abort())?.catch(() => run.end())
      await Promise.race([run.idle, delay(ABORT_PATIENCE_MS, undefined, { ref: false })])
    }
    run.end()
  }

  #watchSilence(silentMs: number): void {
    const limitMs = this.#state.options.stallMs ?? STALL_LIMIT_MS
    const notices = Math.floor(silentMs / Math.min(STALL_NOTICE_MS, limitMs / 2))
    if (notices > this.#stallNotices)
      this.#state.recorder.record([newEvent('assistant.stalled', { silentMs: Math.round(silentMs) })])
    this.#stallNotices = notices
    if (silentMs < limitMs) return
    this.#fail(
      { kind: 'stalled', message: `The model sent nothing for ${Math.round(silentMs / 1000)} seconds.` },
      'working',
    )
  }

  #receive(events: DocketEvent[]): void {
    for (const event of events) {
      if (event.type === 'subagent.started') this.#agentNames.set(event.id, event.data.agentName)
      if (event.type === 'user.message_submitted') this.#working()
      this.current?.run.observe(event)
      this.current?.supervisor.observe(event)
      // Idle is announced last, once the run is closed and sealed.
      if (event.type !== 'session.idle') this.#state.recorder.record([event])
      if (event.type === 'permission.bypassed') {
        this.#fail(
          { kind: 'bypassed', message: 'A call succeeded with no decision on record, so Docket stopped the run.' },
          'working',
        )
      }
    }
  }

  async #finish({ run, supervisor }: Current, prompt?: string): Promise<RunResult> {
    const { recorder, rulebook } = this.#state
    await run.idle
    // Ending the runtime ends its background commands, before the record says that the run is over.
    const { needsKill } = run
    if (needsKill) await this.connected?.kill()
    // Calls that were still at the gate record their refusals now.
    await nextTurn()
    const unsent =
      prompt !== undefined && !run.promptRecorded ? [newEvent('user.message_submitted', { content: prompt })] : []
    const unfinished = this.connected?.connection.endRun() ?? []
    this.current = undefined
    const totals = supervisor.gate.measuring.finish(this.#state.core.store)
    recorder.record([...unsent, ...unfinished])
    // `run.ended` is queued before its totals are ready, so that a run that wakes meanwhile is recorded after it.
    const closingEvents = async (): Promise<DocketEvent[]> => {
      const events = [...(await totals()), ...run.closingEvents()]
      this.windingUp = true
      return events
    }
    try {
      await recorder.recordInTurn(closingEvents)
      await Promise.allSettled([recorder.seal(), rulebook.saveUses()])
      if (needsKill) await this.release()
      await recorder.commit(newEvent('session.idle', {}))
      return run.result
    } finally {
      this.windingUp = false
    }
  }
}
