import { statSync } from 'node:fs'
import { dirname } from 'node:path'
import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Cancellation } from '../platform/threads/protocol.ts'
import { formatOf } from '../agents/registry.ts'
import { type FileVersion, isSameVersion, type Log, unreadFile } from './log.ts'
import { type Probe, probe, safeId } from './probe.ts'
import type { Scan } from './scan.ts'
import { splitPath } from './sources.ts'

export interface PlannedLog extends Log {
  /** Of its first file, when that is new. */
  probe?: Probe
  /** An earlier log whose files this one takes over, or whose path now holds this other session. */
  replaces?: Log
}

/** Those that earlier imports left. */
export interface KnownLogs {
  logs: Log[]
  /** Those that have no file in the scan, and matter only if a new file belongs to one. */
  others?: () => Log[]
}

export const keyOf = (source: string, id: string): string => `${source}:${id}`

/** What a fork shares with its parent, and a copy with its original. */
export const familyOf = (log: PlannedLog): unknown =>
  log.probe?.root?.id ?? (log.probe ? keyOf(log.source, log.sourceId) : log)

/** That of the session, and those of its subagents. */
const idsOf = ({ source, sourceId, files }: Log): string[] =>
  [sourceId, ...files.flatMap(({ subagent }) => (subagent ? safeId(subagent.id) : []))].map((id) => keyOf(source, id))

/** Groups files into logs, starting from those that earlier imports left. */
class Planner {
  readonly touched = new Set<PlannedLog>()
  readonly #byPath = new Map<string, PlannedLog>()
  readonly #known: KnownLogs
  #ids?: Map<string, PlannedLog>

  constructor(known: KnownLogs) {
    this.#known = known
    for (const log of known.logs) for (const { path } of log.files) this.#byPath.set(path, log)
  }

  /** Only a new file is looked up by id, and most looks find none. */
  get #byId(): Map<string, PlannedLog> {
    if (!this.#ids) {
      this.#ids = new Map()
      // Of a session's copies, the one that was read last is the one that goes on.
      const all = [...(this.#known.others?.() ?? []), ...this.#known.logs]
      for (const log of all.sort((one, other) => (one.row ?? 0) - (other.row ?? 0))) this.#index(log)
    }
    return this.#ids
  }

  logAt(path: string): PlannedLog | undefined {
    return this.#byPath.get(path)
  }

  addMain(path: string, found: Probe, time: number): PlannedLog {
    const { source, sourceId } = found
    const sameSession = this.#byId.get(keyOf(source, sourceId))
    const orphans = sameSession?.files.every(({ subagent, part }) => subagent ?? part) ? sameSession : undefined
    const adopted = orphans?.files.map((file) => unreadFile(file.path, 0, file)) ?? []
    const log = { path, source, sourceId, files: [unreadFile(path, time), ...adopted] }
    return this.#index({ ...log, probe: found, replaces: this.logAt(path) ?? orphans })
  }

  /** Adds a subagent's file, or a part of the main conversation. */
  addOther(path: string, found: Probe, time: number): PlannedLog {
    const { source, sourceId, subagent } = found
    const log = this.#parentOf(found) ?? { path, source, sourceId, files: [], probe: found }
    log.files.push(unreadFile(path, time, found))
    this.#byPath.set(path, log)
    if (subagent) this.#byId.set(keyOf(log.source, safeId(subagent.id)), log)
    return log.files.length === 1 ? this.#index(log) : log
  }

  /** The log that it lies beside, since two copies of a session have one id. */
  #parentOf({ source, sourceId, mainPath = '' }: Probe): PlannedLog | undefined {
    // Asked first, since it also brings in the paths of the logs that were set aside.
    const sameSession = this.#byId.get(keyOf(source, sourceId))
    return this.logAt(mainPath) ?? sameSession
  }

  #index(log: PlannedLog): PlannedLog {
    for (const id of idsOf(log)) this.#byId.set(id, log)
    for (const { path } of log.files) this.#byPath.set(path, log)
    return log
  }
}

/** A fork's copy of its parent counts in the session that is imported first, so of logs that start alike, the oldest goes first. */
function originalsFirst(logs: PlannedLog[]): PlannedLog[] {
  const bornAt = ({ path }: Log): number => statSync(splitPath(path).file, { throwIfNoEntry: false })?.birthtimeMs ?? 0
  const families = Map.groupBy(logs, familyOf)
  return [...families.values()].flatMap((family) =>
    family.sort((one, other) => (one.probe?.time ?? 0) - (other.probe?.time ?? 0) || bornAt(one) - bornAt(other)),
  )
}

/**
 * The logs that the scanned files belong to, newest first. `passedOver` has the files that an earlier round of a
 * watch found to be of no use, and gains those that this one does. Files last changed before `since` are left out.
 */
export async function planImport(
  scan: Scan,
  known: KnownLogs,
  passedOver: Map<string, FileVersion>,
  signal: Cancellation,
  since = -Infinity,
): Promise<PlannedLog[]> {
  const planner = new Planner(known)
  const others: [path: string, found: Probe, time: number][] = []
  let looked = 0
  // The map grows as subagents' folders are added, and the loop takes those in.
  for (const [path, version] of scan.files) {
    // Nothing here waits for the disk, and a request to stop, or a call of an agent, must get its turn.
    if (++looked % 500 === 0) await nextTurn()
    if (signal.aborted) return []
    if (version.modifiedAt < since || isSameVersion(passedOver.get(path), version)) continue
    let log = planner.logAt(path)
    const file = log?.files.find((each) => each.path === path)
    if (!file || (!file.subagent && !file.part && !isSameVersion(file.version, version))) {
      try {
        const found = await probe(path)
        const time = found.time ?? Math.round(version.modifiedAt)
        if ((found.subagent ?? found.part) && !log) others.push([path, found, time])
        else if (log?.sourceId !== found.sourceId) log = planner.addMain(path, found, time)
        else log.probe = found
      } catch (error) {
        // A known file that no longer reads as a log has been rewound, which its import notes.
        if (!log) {
          passedOver.set(path, version)
          scan.report(path, error)
        }
      }
    }
    if (!log) continue
    planner.touched.add(log)
    if (path !== log.path || scan.coversAround(path)) continue
    const format = formatOf(log.source)
    const folder = format?.subagentFolder?.(path, log.sourceId)
    if (folder && !scan.covers(folder)) scan.addFolder(folder)
    if (!scan.covers(dirname(path))) for (const part of format?.partsOf?.(path) ?? []) scan.addFile(part)
  }
  // By time, so that a subagent's own subagents find it.
  for (const found of others.sort((one, other) => one[2] - other[2])) planner.touched.add(planner.addOther(...found))
  const current = [...planner.touched].filter((log) => planner.logAt(log.path) === log)
  const dated = current.map((log) => ({ log, time: scan.files.get(log.path)?.modifiedAt ?? 0 }))
  return originalsFirst(dated.sort((one, other) => other.time - one.time).map(({ log }) => log))
}

const DAY_MS = 86_400_000

/**
 * The logs of the last week of work, planned without opening the whole history. What one of them copies or belongs to
 * was still being written when it starts, so only files changed since then can bear on the plan.
 */
export async function planRecent(scan: Scan, plan: (since: number) => Promise<PlannedLog[]>): Promise<PlannedLog[]> {
  const newest = scan.files.values().reduce((latest, { modifiedAt }) => Math.max(latest, modifiedAt), 0)
  const since = Math.min(newest, Date.now()) - 7 * DAY_MS
  const start = (await plan(since))
    .flatMap(({ files, probe: found }) => [found?.root?.time ?? since, ...files.map(({ time }) => time)])
    .reduce((earliest, time) => Math.min(earliest, time), since)
  // A day allows for clocks that differ.
  const logs = await plan(start - DAY_MS)
  return logs.slice(0, 1 + logs.findLastIndex(({ path }) => (scan.files.get(path)?.modifiedAt ?? 0) >= since))
}
