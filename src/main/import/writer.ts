import { isAbsolute } from 'node:path'
import type { Dialect } from '../../shared/actions.ts'
import type { DocketEvent } from '../../shared/events/index.ts'
import { asText } from '../../shared/json.ts'
import type { Recall } from '../agents/logs/format.ts'
import { maskEvent } from '../secrets/mask.ts'
import { SecretFiles } from '../secrets/secret-files.ts'
import { appendEvents, appendPrepared, prepareEvents } from '../store/append.ts'
import type { Connection } from '../store/connection.ts'
import { asidePrefix, readingStart } from '../store/readings.ts'
import { writeSoon } from './commits.ts'
import { asLoggedCall, type HookMerge } from './hook-merge.ts'
import { nameGivenHere } from './reread.ts'
import { listErasedIds } from './queries.ts'
import { eventWithId, keyOfEvent, recordIdOf, seqOfEvent, shortId } from '../store/event-ids.ts'
import { sessionKey } from '../store/keys.ts'
import { readHead } from '../store/log.ts'
import { readSession } from '../store/sessions.ts'
import { system } from '../platform/system.ts'

/** The first batch is small, so that the session can be read at once. */
const FIRST_BATCH_EVENTS = 200
const BATCH_EVENTS = 600
const BATCH_CHARACTERS = 1_000_000
const IDS_IN_MEMORY = 100_000

const projects = new Map<string, { files: SecretFiles; learntAt: number }>()

/** A log's project may be on this machine, and its secret files then say what else to mask. */
function learnSecretFiles(folder: string | null | undefined, asOf: number): void {
  if (!folder || !isAbsolute(folder) || /^[\\/]{2}/.test(folder)) return
  const { files = new SecretFiles(folder), learntAt = 0 } = projects.get(folder) ?? {}
  if (learntAt > asOf) return
  projects.set(folder, { files, learntAt: Date.now() })
  files.learn()
}

/** Agents give their shell tool one name on every system, so a log's folder tells which shell ran a command. */
function dialectIn(folder?: string | null): Dialect | undefined {
  if (/^([a-z]:[\\/]|\\\\)/i.test(folder ?? '')) return 'powershell'
  return system.name === 'win32' && folder ? 'bash' : undefined
}

const isUnplacedRewind = (event: DocketEvent): boolean => event.type === 'session.rewound' && event.data.toSeq === 0

/** Stores one session's events in short transactions. */
export class SessionWriter {
  added = 0
  readonly #db: Connection
  readonly #sessionId: string
  readonly #session: number
  readonly #checkpointSeq: number
  readonly #startSeq: number
  readonly #readingStart: number
  /** The ids of the records that an earlier reading had erased events of. */
  readonly #erased: Set<string>
  readonly #secretsAsOf: number
  readonly #merge?: HookMerge
  #dialect?: Dialect
  #lastSeq = 0
  #batchLimit = FIRST_BATCH_EVENTS
  #pending: DocketEvent[] = []
  #characters = 0
  #ids = new Set<string>()
  #idsAreInStore: boolean

  /**
   * `checkpointSeq` is where an earlier read of the same files ended, or 0 when they are read from the start. The
   * project's secret files are not looked at again if that was done after `secretsAsOf`.
   */
  constructor(db: Connection, sessionId: string, checkpointSeq: number, secretsAsOf: number, merge?: HookMerge) {
    this.#secretsAsOf = secretsAsOf
    this.#merge = merge
    this.#db = db
    this.#sessionId = sessionId
    this.#session = sessionKey(db, sessionId)
    this.#checkpointSeq = checkpointSeq
    this.#startSeq = readHead(db, sessionId).count
    this.#idsAreInStore = checkpointSeq > 0
    this.#readingStart = readingStart(db, this.#session)
    const erased = this.#readingStart > 0 ? listErasedIds(db, this.#session, this.#readingStart) : []
    this.#erased = new Set(erased.flatMap((id) => [id, recordIdOf(id)]))
    if (this.#startSeq > 0) this.#enter(readSession(db, sessionId).folder)
  }

  get isFull(): boolean {
    return this.#pending.length >= this.#batchLimit || this.#characters >= BATCH_CHARACTERS
  }

  /** Whether these files have had a record with this id before. Stored events from any other read do not count. */
  isRepeat(id: string): boolean {
    if (this.#ids.size === this.#ids.add(id).size) return true
    const seq = this.#idsAreInStore ? seqOfEvent(this.#db, this.#session, id) : undefined
    return seq !== undefined && (seq <= this.#checkpointSeq || (seq > this.#startSeq && seq <= this.#lastSeq))
  }

  add(events: DocketEvent[], characters: number): void {
    for (const event of events) {
      if (event.type === 'session.started' || event.type === 'session.context_changed') this.#enter(event.data.folder)
      if (event.type === 'tool.called' && this.#dialect) event.data.dialect = this.#dialect
      // A name given in Docket outranks the log's.
      if (event.type === 'session.renamed' && this.#startSeq > 0 && nameGivenHere(this.#db, this.#sessionId)) continue
      this.#pending.push(event)
    }
    this.#characters += characters
  }

  /** A record that is stored already stays as it was read, also when an older reader read it. */
  addRecord(id: string, events: DocketEvent[], characters: number): void {
    const mayBeStored = this.#checkpointSeq === 0 && this.#startSeq > this.#readingStart
    const seq = mayBeStored ? seqOfEvent(this.#db, this.#session, id) : undefined
    if (seq !== undefined && seq > this.#readingStart && seq <= this.#startSeq) return
    const wasErased =
      this.#erased.size > 0 &&
      [id, ...events.map((event) => event.id)].some((each) => this.#erased.has(each) || this.#erased.has(shortId(each)))
    this.add(wasErased ? events.flatMap((event) => this.#withoutErased(event)) : events, characters)
  }

  readonly recall = ((wanted: string, type: string = 'tool.called'): DocketEvent | undefined => {
    const event =
      this.#pending.findLast(({ id }) => id === wanted) ?? eventWithId(this.#db, this.#session, wanted)?.event
    return type === 'tool.called' ? asLoggedCall(event) : event?.type === type ? event : undefined
  }) as Recall

  /** `alsoWrite` is done in the transaction that stores the last event. */
  async flush(alsoWrite?: () => void): Promise<void> {
    // A rewind names an event by its `seq`, so all before it is stored first.
    for (let at; (at = this.#pending.findIndex(isUnplacedRewind)) !== -1;) {
      await this.#store(this.#pending.splice(0, at))
      const rewind = this.#pending.shift() as DocketEvent<'session.rewound'>
      const toSeq = seqOfEvent(this.#db, this.#session, asText(rewind.data.extra?.toEventId) ?? '')
      const unplaced = { ...rewind, type: 'engine.event', data: { type: 'rewind', data: rewind.data.extra } } as const
      this.#pending.unshift(toSeq ? { ...rewind, data: { toSeq } } : unplaced)
    }
    await this.#store(this.#pending.splice(0), alsoWrite)
  }

  /** Stores the rest, then the accounts of what was read if anything was added, and does `alsoWrite` in that commit. */
  finish(accounts: DocketEvent[], alsoWrite: () => void): Promise<void> {
    // A new session is sure to gain events, and one append costs much less than two.
    const early = this.#startSeq === 0 && !this.#merge ? accounts.splice(0) : []
    this.#pending.push(...early)
    return this.flush(() => {
      this.added -= early.length
      this.#merge?.finish()
      if (this.added > 0 && accounts.length > 0) appendEvents(this.#db, this.#sessionId, accounts.map(maskEvent))
      alsoWrite()
    })
  }

  #enter(folder?: string | null): void {
    learnSecretFiles(folder, this.#secretsAsOf)
    this.#dialect = dialectIn(folder) ?? this.#dialect
  }

  /** A newer reader may put an erased record's text into an event that the older one did not make. */
  #withoutErased(event: DocketEvent): DocketEvent[] {
    if (event.type === 'permission.granted' || event.type === 'permission.denied')
      return [{ ...event, data: { ...event.data, feedback: undefined, extra: undefined } }]
    const wasStored = keyOfEvent(this.#db, this.#session, event.id, asidePrefix(this.#readingStart)) !== undefined
    return wasStored || event.type === 'usage.recorded' ? [event] : []
  }

  async #store(events: DocketEvent[], alsoWrite?: () => void): Promise<void> {
    const masked = events.map((event) => maskEvent(event))
    const prepared = prepareEvents(this.#db, this.#merge ? [] : masked)
    const seqs = await writeSoon(this.#db, () => {
      const all = this.#merge?.append(masked) ?? appendPrepared(this.#db, this.#sessionId, prepared)
      const appended = all.filter((seq) => seq !== null)
      this.added += appended.length
      alsoWrite?.()
      return appended
    })
    this.#lastSeq = seqs.at(-1) ?? this.#lastSeq
    this.#characters = 0
    this.#batchLimit = BATCH_EVENTS
    if (this.#ids.size < IDS_IN_MEMORY) return
    this.#ids.clear()
    this.#idsAreInStore = true
  }
}
