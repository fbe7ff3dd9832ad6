// Values that change through a session. Each point starts with its position, and holds until the next one.
import { spentAt, type Turn } from '../../../shared/projection/activity.ts'
import type { Agent } from '../../../shared/views.ts'
import type { Connection } from '../connection.ts'

interface Points {
  /** By working time. */
  session: Turn
  lane: Turn
  run: [at: number, time: number, idleMs: number]
  /** By `seq`. */
  clock: [seq: number, at: number, time: number]
  agent: [
    seq: number,
    calls: number,
    inputTokens: number | null,
    outputTokens: number | null,
    outcome: Agent['outcome'],
    endSeq: number | null,
    endedAt: number | null,
  ]
}

/** Points share rows, so that an import writes few of them. */
const POINTS_PER_ROW = 32

const isWhole = Number.isSafeInteger as (value: unknown) => value is number

const holdsTurns = (name: string): boolean => /^(session|lane):/.test(name)

/** A turn as it stands at a later position: the next one starts with these times. */
const carriedTo = (at: unknown, turn: unknown[]): unknown[] => [
  ...turn.slice(0, 3),
  ...spentAt(turn as Turn, at as number),
]

/**
 * A point is stored against the one before it: whole numbers as their difference, and without the values at its end that
 * stayed the same. All of a series' points have one length.
 */
function packPoints(name: string, points: unknown[][]): string {
  const areTurns = holdsTurns(name)
  const packed = points.map((point, at) => {
    const last = points[at - 1]
    if (!last) return point
    const before = areTurns ? carriedTo(point[0], last) : last
    return point
      .slice(0, point.findLastIndex((value, index) => value !== before[index]) + 1)
      .map((value, index) => (isWhole(value) && isWhole(before[index]) ? value - before[index] : value))
  })
  return JSON.stringify(packed)
}

function restored(stored: unknown, before: unknown): unknown {
  if (stored === undefined) return before
  return isWhole(stored) && isWhole(before) ? before + stored : stored
}

export function unpackPoints(name: string, text: string): unknown[][] {
  const [points, areTurns] = [JSON.parse(text) as unknown[][], holdsTurns(name)]
  for (const [at, point] of points.entries()) {
    const last = points[at - 1]
    if (!last) continue
    const before = areTurns ? carriedTo(restored(point[0], last[0]), last) : last
    points[at] = before.map((value, index) => restored(point[index], value))
  }
  return points
}

export class Series<Kind extends keyof Points> {
  readonly #db: Connection
  readonly #where: [session: number, name: string]
  #row: Points[Kind][] = []
  readonly #unsaved: Points[Kind][] = []

  constructor(db: Connection, session: number, kind: Kind, agentId = '') {
    this.#db = db
    this.#where = [session, `${kind}:${agentId}`]
  }

  add(point: Points[Kind]): void {
    if (this.#unsaved.at(-1)?.[0] === point[0]) this.#unsaved.pop()
    this.#unsaved.push(point)
  }

  save(): void {
    for (let start = 0; start < this.#unsaved.length; start += POINTS_PER_ROW) {
      const points = this.#unsaved.slice(start, start + POINTS_PER_ROW)
      this.#db.run(
        'REPLACE INTO series VALUES (?, ?, ?, ?)',
        ...this.#where,
        points[0]?.[0],
        packPoints(this.#where[1], points),
      )
    }
  }

  last(): Points[Kind] | undefined {
    return this.#unsaved.at(-1) ?? this.at(Number.MAX_SAFE_INTEGER)
  }

  /** The saved point that holds at `position`. */
  at(position: number): Points[Kind] | undefined {
    if (position < (this.#row[0]?.[0] ?? Infinity) || position >= (this.#row.at(-1)?.[0] ?? 0)) {
      const [row = '[]'] = this.#db.column<string>(
        'SELECT points FROM series WHERE session = ? AND name = ? AND position <= ? ORDER BY position DESC LIMIT 1',
        ...this.#where,
        position,
      )
      this.#row = unpackPoints(this.#where[1], row) as Points[Kind][]
    }
    return this.#row.findLast((point) => point[0] <= position)
  }

  /** The point that holds at `from`, and those after it up to `to`: at most `limit` in all. */
  between(from: number, to: number, limit: number): Points[Kind][] {
    const first = this.at(from)
    const points = first ? [first] : []
    const rows = this.#db
      .statement<string>(
        'SELECT points FROM series WHERE session = ? AND name = ? AND position BETWEEN ? AND ? ORDER BY position',
      )
      .pluck()
      .iterate(...this.#where, this.#row[0]?.[0] ?? from, to)
    for (const row of rows) {
      for (const point of unpackPoints(this.#where[1], row) as Points[Kind][])
        if (point[0] > from && point[0] <= to) points.push(point)
      if (points.length >= limit) break
    }
    return points.slice(0, limit)
  }
}
