import { lstat } from 'node:fs/promises'
import { join } from 'node:path'
import type { FileChange } from '../../shared/events/index.ts'
import type { Launch } from '../../shared/launch.ts'
import type { Store } from '../store/store.ts'
import { Snapshots, type Version } from '../workspace/snapshots.ts'

/** A file as the session found it and as it left it. */
interface Touched {
  first: Version
  last: Version
  /** When the snapshot that `first` comes from was taken. */
  foundAt: number
}

interface Span {
  before: string
  after?: string
  at: number
}

const SPAN_LIMIT = 100_000
/** The clock that dates files ticks more coarsely than the one that dates events. */
const CLOCK_SLACK_MS = 20

/** Only what happened during a session's runs counts as its change, and not what a person did between them. */
async function spansOf(store: Store, sessionId: string, afterSeq: number): Promise<Span[]> {
  const spans: Span[] = []
  for (const { event } of await store.read.readEventsOfTypes(
    sessionId,
    ['changes.baseline', 'changes.measured', 'changes.reverted'],
    SPAN_LIMIT,
    afterSeq,
  )) {
    const [open, at] = [spans.at(-1), Date.parse(event.timestamp)]
    if (event.type === 'changes.measured' && open) open.after ??= event.data.after
    const next =
      event.type === 'changes.baseline'
        ? { before: event.data.snapshot, at }
        : event.type === 'changes.reverted'
          ? { ...event.data, at }
          : undefined
    // A run that crashed was never measured; the next snapshot stands in.
    if (next && open) open.after ??= next.before
    if (next) spans.push(next)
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
      touched.set(path, { first: before, foundAt: changed[pair]?.at ?? 0, ...touched.get(path), last: after })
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
    for (const [path, { first, last, foundAt }] of this.#touched) {
      const found = await lstat(join(this.snapshots.folder, path)).catch(() => undefined)
      // An ignored or oversized file can be in the way, or look new only because it is no longer ignored.
      const inTheWay = last === null && found !== undefined
      const olderThanItLooks =
        first === null &&
        found !== undefined &&
        !returning.has(last) &&
        (found.birthtimeMs || found.ctimeMs) < foundAt - CLOCK_SLACK_MS
      if (inTheWay || olderThanItLooks || (found && !Snapshots.holds(found))) blocked.add(path)
    }
    return blocked
  }

  restore(paths: string[]): Promise<void> {
    return this.snapshots.restore(new Map(paths.map((path) => [path, this.#touched.get(path)?.first ?? null])))
  }
}
