import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import type { EventType, FileChange } from '../../shared/events/index.ts'
import type { Launch } from '../../shared/launch.ts'
import type { Store } from '../store/store.ts'
import { Snapshots, type Version } from '../workspace/snapshots.ts'

/** A file as the session found it and as it left it. */
interface Touched {
  first: Version
  last: Version
  /** When the snapshot that `first` comes from was taken. */
  foundAt: number
  /** After a crash, what was written later than this may be a person's. */
  crashedAt?: number
}

interface Span {
  before: string
  after?: string
  at: number
  /** Its run never measured it, and was last heard of at this time. */
  crashedAt?: number
}

const SPAN_EVENTS: EventType[] = ['changes.baseline', 'changes.measured', 'changes.reverted', 'run.ended']
const SPAN_LIMIT = 100_000
/** The clock that dates files ticks more coarsely than the one that dates events. */
const CLOCK_SLACK_MS = 20

/** Only what happened during a session's runs counts as its change, and not what a person did between them. */
async function spansOf(store: Store, sessionId: string, afterSeq: number): Promise<Span[]> {
  const spans: Span[] = []
  for (const { seq, event } of await store.read.readEventsOfTypes(sessionId, SPAN_EVENTS, SPAN_LIMIT, afterSeq)) {
    const [open, at] = [spans.at(-1), Date.parse(event.timestamp)]
    if (open && open.after === undefined) {
      if (event.type === 'changes.measured') open.after = event.data.after
      if (event.type === 'run.ended')
        open.crashedAt ??= Date.parse((await store.read.readEvent(sessionId, seq - 1))?.event.timestamp ?? '') || 0
    }
    if (event.type !== 'changes.baseline' && event.type !== 'changes.reverted') continue
    const next: Span = event.type === 'changes.baseline' ? { before: event.data.snapshot, at } : { ...event.data, at }
    // For a run that was never measured, the next snapshot stands in.
    if (open) open.after ??= next.before
    spans.push(next)
  }
  return spans
}

/** The net effect of a session, or of its later part, on its folder. */
export class NetChanges {
  readonly snapshots: Snapshots
  readonly #touched: Map<string, Touched>
  /** Two snapshots that differ by just that effect. */
  readonly #pair: [string, string]

  private constructor(snapshots: Snapshots, touched: Map<string, Touched>, pair: [string, string]) {
    this.snapshots = snapshots
    this.#touched = touched
    this.#pair = pair
  }

  /** Undefined if no snapshot was taken. */
  static async of(store: Store, sessionId: string, launch: Launch, afterSeq = 0): Promise<NetChanges | undefined> {
    const snapshots = new Snapshots(store.home, launch)
    const spans = await spansOf(store, sessionId, afterSeq)
    const last = spans.at(-1)
    if (!last) return undefined
    const latest = last.after ?? (await snapshots.take())
    const touched = new Map<string, Touched>()
    const changed = spans.filter(({ before, after = latest }) => before !== after)
    for (const { path, before, after, pair } of await snapshots.differences(
      changed.map((span) => [span.before, span.after ?? latest]),
    )) {
      const { at = 0, crashedAt } = changed[pair] ?? {}
      const known = touched.get(path)
      touched.set(path, { first: before, foundAt: at, ...known, last: after, crashedAt: known?.crashedAt ?? crashedAt })
    }
    const side = (which: 'first' | 'last'): Promise<string> =>
      snapshots.compose(latest, new Map(Array.from(touched, ([path, file]) => [path, file[which]])))
    return new NetChanges(
      snapshots,
      touched,
      touched.size > 0 ? await Promise.all([side('first'), side('last')]) : [latest, latest],
    )
  }

  /** Whether it changed at some point, even if it is now as it was. */
  touched(path: string): boolean {
    return this.#touched.has(path)
  }

  files(): Promise<FileChange[]> {
    return this.snapshots.changes(...this.#pair)
  }

  versionOf(path: string): string {
    const { first, last } = this.#touched.get(path) ?? {}
    return [first, last].map((version) => version?.split(' ')[1]).join(':')
  }

  /** The files that cannot be put back without losing something that is not the session's. `now` is a fresh snapshot. */
  async blocked(now: string): Promise<Set<string>> {
    const blocked = new Set((await this.snapshots.differences([[this.#pair[1], now]])).map(({ path }) => path))
    // A renamed file is as old as ever, and its content comes back under its first name.
    const returning = new Set(Array.from(this.#touched.values(), ({ first }) => first))
    for (const [path, { first, last, foundAt, crashedAt = Infinity }] of this.#touched) {
      const found = await lstat(join(this.snapshots.folder, path)).catch(() => undefined)
      // An ignored or oversized file can be in the way, or look new only because it is no longer ignored.
      const inTheWay = last === null && found !== undefined
      const olderThanItLooks =
        first === null &&
        found !== undefined &&
        !returning.has(last) &&
        (found.birthtimeMs || found.ctimeMs) < foundAt - CLOCK_SLACK_MS
      if (inTheWay || olderThanItLooks || (found && (!Snapshots.holds(found) || found.ctimeMs > crashedAt)))
        blocked.add(path)
    }
    return blocked
  }

  restore(paths: string[]): Promise<void> {
    return this.snapshots.restore(new Map(paths.map((path) => [path, this.#touched.get(path)?.first ?? null])))
  }
}
