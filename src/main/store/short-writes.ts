// Long changes go in short transactions, so that other processes can go on recording.
import type { Connection } from './connection.ts'

/** How long a transaction goes on taking steps, and the pause after it. SQLite keeps no queue for its lock. */
const BESIDE_AN_AGENT = { holdMs: 3, pauseMs: 12 }
const ALONE = { holdMs: 100, pauseMs: 10 }

export const blockFor = (ms: number): void => void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms)

export const isAgentAtWork = (db: Connection): boolean =>
  db.get("SELECT 1 FROM summaries WHERE status IN ('running', 'waiting')") !== undefined

/** One transaction of steps, and its pause. Like `step`, it returns whether there is more to do. */
export function writeBriefly(db: Connection, step: () => boolean): boolean {
  const { holdMs, pauseMs } = isAgentAtWork(db) ? BESIDE_AN_AGENT : ALONE
  const isMore = db.write(() => {
    const deadline = performance.now() + holdMs
    while (step()) if (performance.now() > deadline) return true
    return false
  })
  const resumeAt = performance.now() + pauseMs
  // Otherwise the commit that fills the log, which may be the gate's, has to copy these pages into the file.
  db.sqlite.pragma('wal_checkpoint(PASSIVE)')
  if (isMore) blockFor(resumeAt - performance.now())
  return isMore
}

export function inShortWrites(db: Connection, step: () => boolean): void {
  while (writeBriefly(db, step));
}
