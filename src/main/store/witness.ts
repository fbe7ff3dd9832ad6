// Remembers which events each connection appended since its last seal. A seal lists all others as `late`: they lay
// unsigned in the database, where anyone could have written them.
import type { SeqRange } from '../../shared/audit/record.ts'
import type { Connection } from './connection.ts'
import { chainAt, type ChainHead, headOf } from './log.ts'

interface Witnessed {
  ranges: SeqRange[]
  /** The chain's head after the last range. */
  head: ChainHead
}

const witnessedByConnection = new WeakMap<Connection, Map<number, Witnessed | undefined>>()

function witnessedBy(db: Connection): Map<number, Witnessed | undefined> {
  if (!witnessedByConnection.has(db)) witnessedByConnection.set(db, new Map())
  return witnessedByConnection.get(db)!
}

function remember(db: Connection, session: number, witnessed: Witnessed): void {
  const before = witnessedBy(db).get(session)
  db.onRollback(() => witnessedBy(db).set(session, before))
  witnessedBy(db).set(session, witnessed)
}

export function forgetWitnessed(db: Connection, session: number): void {
  witnessedBy(db).delete(session)
}

/** The head that this connection wrote, if the database no longer has it. */
export function lostHead(db: Connection, session: number): ChainHead | undefined {
  const head = witnessedBy(db).get(session)?.head
  if (!head || headOf(db, session)?.chain === head.chain) return undefined
  return chainAt(db, session, head.count) === head.chain ? undefined : head
}

/** Call it in the transaction that took the chain from `before` to `head`. */
export function witnessAppend(db: Connection, session: number, before: ChainHead, head: ChainHead): void {
  const { ranges = [], head: last } = witnessedBy(db).get(session) ?? {}
  if (last?.chain === before.chain)
    remember(db, session, { ranges: ranges.with(-1, [ranges.at(-1)![0], head.count]), head })
  else if (!lostHead(db, session)) remember(db, session, { ranges: [...ranges, [before.count + 1, head.count]], head })
}

/** The events from `first` to `last` that this connection did not write. */
export function unwitnessed(db: Connection, session: number, first: number, last: number): SeqRange[] {
  const gaps: SeqRange[] = []
  let next = first
  for (const [from, to] of witnessedBy(db).get(session)?.ranges ?? []) {
    if (from > next) gaps.push([next, from - 1])
    next = Math.max(next, to + 1)
  }
  return next <= last ? [...gaps, [next, last]] : gaps
}
