// A large import gives half of its logs to a second thread. Each thread has its own connection, so no event is passed
// between them, and one reads while the other stores.
import { availableParallelism } from 'node:os'
import type { ImportedSession, ImportProblem } from '../../shared/import.ts'
import type { SigningKey } from '../chain/signature.ts'
import type { Cancellation } from '../platform/threads/protocol.ts'
import { onNewThread } from '../platform/threads/thread.ts'
import type { Connection } from '../store/connection.ts'
import { flushHeads } from '../store/heads.ts'
import { sharedTurns, takeTurnsBy } from './commits.ts'
import { tiesOf } from './overlap.ts'
import type { PlannedLog } from './plan.ts'
import { type Reading, readLogs } from './read-logs.ts'
import { Scan } from './scan.ts'

/** For less than this, starting a thread and warming it up would cost more than it saves. */
const LEAST_SHARE_BYTES = 16e6
const CANCEL_CHECK_MS = 20

export interface Share {
  logs: PlannedLog[]
  files: Scan['files']
  named: Scan['named']
  key?: SigningKey
  turns: BigInt64Array
}

export type News =
  | { stored: [sessionId: string, bytes: number] }
  | { session: ImportedSession }
  | { problem: ImportProblem }

interface ShareReader {
  readShare(share: Share, listener: (news: News[]) => void, signal: Cancellation): Promise<void>
}

/** The logs that one thread must read, each group in the order of the plan. */
function tiedGroups(logs: PlannedLog[]): PlannedLog[][] {
  const leaders = new Map<unknown, unknown>()
  function leaderOf(tie: unknown): unknown {
    let leader = tie
    while (leaders.has(leader)) leader = leaders.get(leader)
    if (leader !== tie) leaders.set(tie, leader)
    return leader
  }
  for (const log of logs) {
    const [first, ...others] = new Set([...tiesOf(log), log].map(leaderOf))
    for (const other of others) leaders.set(other, first)
  }
  return [...Map.groupBy(logs, leaderOf).values()]
}

/** About half of the bytes, or nothing when a second thread would not help. */
function secondShare(logs: PlannedLog[], bytesOf: (log: PlannedLog) => number): Set<PlannedLog> {
  const bytesIn = (group: PlannedLog[]): number => group.reduce((sum, log) => sum + bytesOf(log), 0)
  if (availableParallelism() < 2 || bytesIn(logs) < 2 * LEAST_SHARE_BYTES) return new Set()
  const groups = tiedGroups(logs).map((group) => ({ group, bytes: bytesIn(group) }))
  const share = new Set<PlannedLog>()
  let [kept, given] = [0, 0]
  for (const { group, bytes } of groups.sort((one, other) => other.bytes - one.bytes)) {
    if (kept <= given) kept += bytes
    else {
      given += bytes
      for (const log of group) share.add(log)
    }
  }
  return given < LEAST_SHARE_BYTES ? new Set() : share
}

/** The second thread's side. */
export async function readShare(
  db: Connection,
  { logs, files, named, key, turns }: Share,
  tell: (news: News) => void,
  signal: Cancellation,
): Promise<void> {
  takeTurnsBy(turns)
  const scan = new Scan([], true, (problem) => tell({ problem }))
  for (const file of files) scan.files.set(...file)
  for (const path of named) scan.named.add(path)
  await readLogs(logs, {
    db,
    scan,
    key,
    signal,
    watching: false,
    startedAt: Date.now(),
    onStored: (...stored) => tell({ stored }),
    onSession: (session) => tell({ session }),
  }).finally(() => flushHeads(db))
}

export async function readOnTwoThreads(logs: PlannedLog[], reading: Reading): Promise<void> {
  const { db, scan, key, signal } = reading
  const share = secondShare(logs, (log) => scan.bytesDue(log))
  if (share.size === 0) return readLogs(logs, reading)
  const theirs = logs.filter((log) => share.has(log))
  function hear(news: News): void {
    if ('stored' in news) return reading.onStored(...news.stored)
    if ('problem' in news) return scan.onProblem(news.problem)
    reading.onSession(news.session)
  }
  const stop = new AbortController()
  const passCancel = setInterval(() => signal.aborted && stop.abort(), CANCEL_CHECK_MS)
  const given = { logs: theirs, files: scan.files, named: scan.named, key, turns: sharedTurns() }
  const endings = await Promise.allSettled([
    onNewThread<ShareReader>('import')(db, (thread) =>
      thread.readShare(given, (all) => all.forEach(hear), stop.signal),
    ),
    readLogs(
      logs.filter((log) => !share.has(log)),
      reading,
    ),
  ])
  clearInterval(passCancel)
  for (const ending of endings) if (ending.status === 'rejected') throw ending.reason
}
