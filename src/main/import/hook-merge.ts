// Joins a log with what hooks recorded of the same session, and marks the calls that got past them.
import type { ToolCall } from '../../shared/actions.ts'
import { type Decision, type DocketEvent, type EventData, newEvent } from '../../shared/events/index.ts'
import { clip } from '../../shared/text.ts'
import { type Call, TARGET_LIMIT } from '../../shared/views.ts'
import { describeCall, findAdapter } from '../agents/registry.ts'
import { attachedOptions } from '../config/attachments.ts'
import { personIn } from '../git/identity.ts'
import { below, realPath } from '../policy/places.ts'
import { maskText } from '../secrets/mask.ts'
import { appendEvents } from '../store/append.ts'
import { DENIAL, HOOKED, isBusy, launchedAs, readAttached, UNREACHABLE } from '../store/attached.ts'
import type { Connection } from '../store/connection.ts'
import { readCall } from '../store/derived.ts'
import { eventWithId } from '../store/event-ids.ts'
import { eventKey, LAST_SEQ, sessionKey } from '../store/keys.ts'
import { readEvent, readHead } from '../store/log.ts'
import { readEventsOfTypes } from '../store/lookups.ts'
import { readSession } from '../store/sessions.ts'
import type { Log } from './log.ts'
import { splitPath } from './sources.ts'

/** A log can have a call before its hook fires, so the call is kept in this form until its end shows whether one did. */
const LOGGED_CALL = 'docket.logged_call'

const RECENT_CALLS = 200
const RECENT_PROMPTS = 50
/** An agent may log a prompt in other words than its hook was given, but does so at about the same time. */
const SAME_MOMENT_MS = 3000
/** Allows for a host that had to be started. */
const JUST_NOW_MS = 20_000

const NO_HOST: Partial<Decision> = { by: 'system', reason: { code: 'gate-error' } }

/** A prompt whose hook is waiting. It is recorded after the log's earlier part, which may hold it already. */
export interface ComingPrompt {
  id: string
  text: string
}

type Decided = DocketEvent<'permission.granted' | 'permission.denied'>

const kept = (event: DocketEvent, type: string = event.type): DocketEvent => ({
  ...event,
  type: 'engine.event',
  data: { type, data: event.data },
})

export function asLoggedCall(event: DocketEvent | undefined): DocketEvent<'tool.called'> | undefined {
  if (event?.type === 'tool.called') return event
  if (event?.type !== 'engine.event' || event.data.type !== LOGGED_CALL) return undefined
  return { ...event, type: 'tool.called', data: event.data.data as EventData<'tool.called'> }
}

/** A call that the agent refused by itself, as for a bad argument, fails too, and meets no hook. */
const hasRun = ({ outcome, exitCode, result }: EventData<'tool.result'>): boolean =>
  (outcome === 'succeeded' || exitCode !== undefined) && outcome !== 'denied' && !result.includes(DENIAL)

const gapAt = ({ data: { callId }, timestamp, parentId }: DocketEvent<'tool.result'>): DocketEvent => ({
  id: `not-gated:${callId}`,
  type: 'permission.bypassed',
  timestamp,
  parentId,
  data: { callId },
})

export class HookMerge {
  readonly #db: Connection
  readonly #sessionId: string
  readonly #session: number
  readonly #agent: string
  readonly #since: number
  /** False when no hook ever fired in the session, so that there are only gaps to mark. */
  readonly #isAttached: boolean
  readonly #coming?: ComingPrompt
  #wasBusy: boolean
  #due: DocketEvent[] = []
  #seqs: (number | null)[] = []

  constructor(
    db: Connection,
    sessionId: string,
    agent: string,
    since: number,
    isAttached: boolean,
    coming?: ComingPrompt,
  ) {
    this.#coming = coming
    this.#db = db
    this.#sessionId = sessionId
    this.#session = sessionKey(db, sessionId)
    this.#agent = agent
    this.#since = since
    this.#isAttached = isAttached
    this.#wasBusy = this.#isBusy()
  }

  /** Undefined for a log that no hook should have seen. */
  static for(
    db: Connection,
    sessionId: string,
    { source, sourceId, path }: Log,
    coming?: ComingPrompt,
  ): HookMerge | undefined {
    const attached = readAttached(db, sessionId)
    if (attached) return new HookMerge(db, sessionId, source, attached.since, true, coming)
    const options = findAdapter(source) && attachedOptions(db.home, source)
    const isOwn = options?.logFolders.some((folder) => below(realPath(folder), splitPath(path).file) !== undefined)
    return options && isOwn && !launchedAs(db, source, sourceId)
      ? new HookMerge(db, sessionId, source, options.since, false)
      : undefined
  }

  /** Inside a write. The events are masked already. */
  append(events: DocketEvent[]): (number | null)[] {
    const hooks = findAdapter(this.#agent)?.hooks
    const withCalls = events.flatMap((event) => [
      event,
      ...((event.type === 'engine.event' && hooks?.eventsIn?.(event)) || []),
    ])
    for (const event of withCalls) {
      const merged = this.#isAttached ? this.#merge(event, events) : this.#withGap(event)
      this.#due.push(...merged)
    }
    this.#store()
    return this.#seqs.splice(0)
  }

  /** No hook will end a run that only the log told of. */
  finish(): void {
    if (this.#isAttached && !this.#wasBusy && this.#isBusy())
      appendEvents(this.#db, this.#sessionId, [newEvent('run.ended', { outcome: 'completed' })])
  }

  #store(): void {
    if (this.#due.length > 0) this.#seqs.push(...appendEvents(this.#db, this.#sessionId, this.#due.splice(0)))
  }

  #isBusy(): boolean {
    return readHead(this.#db, this.#sessionId).count > 0 && isBusy(readSession(this.#db, this.#sessionId))
  }

  #logged(callId: string): DocketEvent<'tool.called'> | undefined {
    this.#store()
    return asLoggedCall(eventWithId(this.#db, this.#session, callId)?.event)
  }

  #needsHook({ data }: DocketEvent<'tool.called'>): boolean {
    return !findAdapter(this.#agent)?.hooks?.needsNoHook?.(data)
  }

  #withGap(event: DocketEvent): DocketEvent[] {
    if (event.type !== 'tool.result' || Date.parse(event.timestamp) < this.#since) return [event]
    const [called, call] = [this.#logged(event.data.callId), readCall(this.#db, this.#session, event.data.callId)]
    if (!called || !call || call.calledAt < this.#since || call.resultSeq !== null) return [event]
    const ran = call.verdict === 'allowed' || hasRun(event.data)
    return ran && this.#needsHook(called) ? [gapAt(event), event] : [event]
  }

  #merge(event: DocketEvent, batch: DocketEvent[]): DocketEvent[] {
    switch (event.type) {
      case 'session.started':
      case 'session.resumed':
      case 'permission.requested':
        return event.id === 'import:started' ? [] : [kept(event)]
      case 'user.message_submitted':
        return event.parentId ? [event] : this.#mergePrompt(event)
      case 'run.ended':
        return this.#endsRun(event) ? [event] : [kept(event)]
      case 'tool.called':
        return [kept(event, LOGGED_CALL)]
      case 'subagent.started':
      case 'subagent.completed': {
        const callId = event.data.callId && this.#callFor(event.data.callId)?.callId
        return [{ ...event, data: { ...event.data, callId } } as DocketEvent]
      }
      case 'permission.granted':
      case 'permission.denied':
        return this.#mergeDecision(event, batch)
      case 'tool.result':
        return this.#mergeResult(event)
      default:
        return [event]
    }
  }

  #endsRun({ timestamp }: DocketEvent): boolean {
    this.#store()
    if (!this.#isBusy()) return false
    const { promptSeq } = readSession(this.#db, this.#sessionId)
    return timestamp >= (readEvent(this.#db, this.#sessionId, promptSeq ?? 0)?.event.timestamp ?? '')
  }

  #linkOf(loggedId: string): string | undefined {
    const select = 'SELECT hooked_id FROM log_links WHERE session = ? AND logged_id = ?'
    return this.#db.column<string>(select, this.#session, loggedId)[0]
  }

  /** False if that one of the hooks' is taken already. */
  #link(loggedId: string, hookedId: string): boolean {
    return (
      this.#db.run('INSERT OR IGNORE INTO log_links VALUES (?, ?, ?)', this.#session, loggedId, hookedId).changes > 0
    )
  }

  #mergePrompt(event: DocketEvent<'user.message_submitted'>): DocketEvent[] {
    if (this.#linkPrompt(event)) return [kept(event)]
    const { id, text } = this.#coming ?? {}
    const isNow = Date.now() - Date.parse(event.timestamp) < JUST_NOW_MS
    if (!id || !isNow || maskText(text ?? '').trim() !== event.data.content.trim()) return [event]
    this.#wasBusy = true
    return this.#link(event.id, id) ? [{ ...event, id }] : [event]
  }

  #linkPrompt({ id, timestamp, data }: DocketEvent<'user.message_submitted'>): boolean {
    if (this.#linkOf(id)) return true
    const time = Date.parse(timestamp)
    const hooked = readEventsOfTypes(this.#db, this.#sessionId, ['user.message_submitted'], RECENT_PROMPTS)
      .map(({ event }) => event as DocketEvent<'user.message_submitted'>)
      .filter((each) => each.id.startsWith(HOOKED) && Date.parse(each.timestamp) < time + SAME_MOMENT_MS)
    const same = hooked.filter((each) => each.data.content.trim() === data.content.trim())
    const near = hooked.filter((each) => Date.parse(each.timestamp) > time - SAME_MOMENT_MS)
    return [...same, ...near].some((each) => this.#link(id, each.id))
  }

  /** The hooks' calls that no call of the log has been matched with, oldest first. */
  #unlinked(amongLatest: number): Call[] {
    return this.#db.documents<Call>(
      `SELECT call FROM (SELECT key, session, call_id, call FROM calls WHERE key BETWEEN ? AND ? ORDER BY key DESC LIMIT ?) AS latest
       WHERE call_id GLOB '${HOOKED}*'
         AND NOT EXISTS (SELECT 1 FROM log_links WHERE log_links.session = latest.session AND hooked_id = call_id)
       ORDER BY key`,
      eventKey(this.#session, 0),
      eventKey(this.#session, LAST_SEQ),
      amongLatest,
    )
  }

  #hookedLike({ data, timestamp }: DocketEvent<'tool.called'>): Call | undefined {
    if (Date.parse(timestamp) < this.#since && data.sourceCallId === undefined) return undefined
    const { kind, target } = describeCall(this.#agent, data)
    const isSame = (call: Call): boolean =>
      call.sourceCallId === null
        ? call.kind === kind &&
          call.target === clip(target, TARGET_LIMIT) &&
          (kind !== 'tool' || call.toolName === data.toolName)
        : call.sourceCallId === data.sourceCallId
    return this.#unlinked(RECENT_CALLS).find(isSame) ?? (this.#wasBusy ? undefined : this.#unlinked(-1).find(isSame))
  }

  /** Joins a hook's call with the oldest like it that the log has and no hook has told of. Returns who made that. */
  parentOf(call: ToolCall, hookedId: string): string | undefined {
    const { kind, target } = describeCall(this.#agent, call)
    const logged = readEventsOfTypes(this.#db, this.#sessionId, ['engine.event'], RECENT_CALLS)
      .flatMap(({ event }) => asLoggedCall(event) ?? [])
      .find(({ id, data }) => {
        const action = describeCall(this.#agent, data)
        if (action.kind !== kind || action.target !== target || data.toolName !== call.toolName) return false
        return (this.#linkOf(id) ?? hookedId) === hookedId && !readCall(this.#db, this.#session, id)
      })
    if (logged) this.#link(logged.id, hookedId)
    return logged?.parentId
  }

  /** The session's call for one of the log's. One that no hook told of becomes a call now. */
  #callFor(loggedId: string): Call | undefined {
    const logged = this.#logged(loggedId)
    const known = readCall(this.#db, this.#session, this.#linkOf(loggedId) ?? loggedId)
    if (known || !logged) return known
    const hooked = this.#hookedLike(logged)
    if (hooked && this.#link(loggedId, hooked.callId)) return hooked
    if (!this.#needsHook(logged)) return undefined
    this.#due.push({ ...logged, id: `call:${loggedId}` })
    this.#store()
    return readCall(this.#db, this.#session, loggedId)
  }

  #decision(call: Call, event: DocketEvent, allowed: boolean, data: Partial<Decision>): DocketEvent {
    const waitedMs = call.verdict === 'unanswered' ? Math.max(0, Date.parse(event.timestamp) - call.requestedAt!) : 0
    const via = data.by === 'user' ? 'terminal' : undefined
    const person = via && personIn(readSession(this.#db, this.#sessionId).folder ?? this.#db.home)
    return {
      id: `answer:${event.id}`,
      type: allowed ? 'permission.granted' : 'permission.denied',
      timestamp: event.timestamp,
      parentId: event.parentId,
      data: { callId: call.callId, by: null, scope: 'once', mode: call.mode, waitedMs, via, person, ...data },
    }
  }

  /** The log knows what became of a call after Docket had left it to the agent. */
  #mergeDecision(event: Decided, batch: DocketEvent[]): DocketEvent[] {
    const call = this.#callFor(event.data.callId)
    if (!call) return [kept(event)]
    const [allowed, isOpen] = [
      event.type === 'permission.granted',
      call.verdict === 'unanswered' || call.verdict === 'none',
    ]
    const byPerson = event.data.by === 'user' || (event.data.by === null && call.verdict === 'unanswered')
    const isNews = allowed ? isOpen || (byPerson && call.by === 'agent') : call.verdict !== 'denied'
    if (!isNews || call.resultSeq !== null) return [kept(event)]
    const wasUnreachable = batch.some(
      ({ type, data }) =>
        type === 'tool.result' && data.callId === event.data.callId && data.result.includes(UNREACHABLE),
    )
    const who: Partial<Decision> =
      wasUnreachable && !allowed ? NO_HOST : { by: byPerson ? 'user' : 'agent', feedback: event.data.feedback }
    return [this.#decision(call, event, allowed, who)]
  }

  #mergeResult(event: DocketEvent<'tool.result'>): DocketEvent[] {
    const call = this.#callFor(event.data.callId)
    if (!call) return [kept(event)]
    const { callId, verdict } = call
    const wasDenied = verdict !== 'allowed' && event.data.result.includes(DENIAL)
    const data = { ...event.data, callId, outcome: wasDenied ? 'denied' : event.data.outcome }
    const [result, ran] = [{ ...event, data }, hasRun(data)]
    // With no hook and no effect, it was stopped before the hook's turn: by the agent, or for want of a host.
    if (verdict === 'none' && !ran && data.outcome !== 'unknown' && call.calledAt >= this.#since)
      return [
        this.#decision(call, event, false, wasDenied ? NO_HOST : { by: 'agent', reason: { code: 'runtime-refused' } }),
        result,
      ]
    if (!callId.startsWith(HOOKED)) return this.#withGap(result)
    if (verdict === 'unanswered' && !wasDenied && (ran || data.outcome === 'denied'))
      return [this.#decision(call, event, ran, { by: 'user' }), result]
    if (verdict === 'allowed' && data.outcome === 'denied')
      return [this.#decision(call, event, false, { by: 'agent' }), result]
    return verdict !== 'allowed' && data.outcome === 'succeeded' ? [gapAt(result), result] : [result]
  }
}
