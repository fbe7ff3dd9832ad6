// Prices each request, and adds it to the usage tables.
import type { DocketEvent } from '../../shared/events/index.ts'
import type { Usage } from '../../shared/usage.ts'
import { MAIN_AGENT } from '../../shared/views.ts'
import { parseObject } from '../agents/logs/reading/salvage.ts'
import { readOwnPrices } from '../config/prices/own.ts'
import { modelOf, Pricing } from '../config/prices/pricing.ts'
import type { Connection } from '../store/connection.ts'
import { seqOf } from '../store/keys.ts'
import { scanLog } from '../store/log.ts'
import { ADD_FIGURES, USAGE_FIGURES } from '../store/migrations/2-usage.ts'
import { PROJECT } from '../store/projects.ts'
import { readingStart } from '../store/readings.ts'
import { basisOf, nextDue, storedBasis } from './due.ts'
import { type Figures, usageOf } from './read.ts'

const BATCH_EVENTS = 500
/** The gate waits for the same lock, so a transaction takes no further batch after this long. */
const HOLD_MS = 20
/** One absurd figure in a log must not swallow the sums that it is added to. */
const MOST = 1e15

const IS_OWN = "summary ->> 'origin' != 'demo' AND session NOT IN (SELECT session FROM received_files)"

interface Batch {
  sums: { place: string[]; figures: number[] }[]
  seq: number
  hasMore: boolean
}

const two = (number: number): string => String(number).padStart(2, '0')

const dayOf = (date: Date): string => `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`

function figuresOf(request: DocketEvent<'usage.recorded'>['data'], dollars: number | undefined): number[] {
  const { inputTokens = 0, cacheReadTokens = 0, cacheWriteTokens = 0, outputTokens = 0, credits = 0 } = request
  const unpriced = dollars === undefined ? inputTokens + outputTokens : 0
  return [
    inputTokens,
    cacheReadTokens,
    cacheWriteTokens,
    outputTokens,
    unpriced,
    (dollars ?? 0) * 1e9,
    credits * 1e9,
  ].map((figure) => Math.max(0, Math.min(Math.round(figure) || 0, MOST)))
}

/** A session's next requests, summed by subagent, day and model. */
function sumRequests(db: Connection, pricing: Pricing, session: number, afterSeq: number, limit: number): Batch {
  const about = db.get<{ model: string | null; startedAt: number }>(
    "SELECT summary ->> 'model' AS model, summary ->> 'startedAt' AS startedAt FROM summaries WHERE session = ?",
    session,
  )
  if (!about) return { sums: [], seq: afterSeq, hasMore: false }
  const after = afterSeq || readingStart(db, session)
  const sums = new Map<string, Batch['sums'][number]>()
  let [seq, count] = [afterSeq, 0]
  for (const { key, body } of scanLog(db, session, { after, type: 'usage.recorded' }).take(limit)) {
    ;[seq, count] = [seqOf(key), count + 1]
    const {
      timestamp,
      parentId = MAIN_AGENT,
      data = {},
    } = (parseObject(String(body)) ?? {}) as Partial<DocketEvent<'usage.recorded'>>
    const [time, model] = [Date.parse(timestamp ?? '') || about.startedAt, modelOf(data, about.model)]
    const figures = figuresOf(data, pricing.costOf(model, time, data))
    if (!figures.some(Boolean)) continue
    const place = [parentId, dayOf(new Date(time)), model]
    const earlier = sums.get(place.join())?.figures
    sums.set(place.join(), { place, figures: figures.map((figure, index) => figure + (earlier?.[index] ?? 0)) })
  }
  return { sums: [...sums.values()], seq, hasMore: count === limit }
}

/** Stores nothing, so it needs no lock. */
export function priceSession(db: Connection, session: number): Usage {
  const { sums } = sumRequests(db, new Pricing(readOwnPrices(db.home)), session, 0, Infinity)
  const total = (index: number): number => sums.reduce((sum, { figures }) => sum + figures[index]!, 0)
  return usageOf(Object.fromEntries(USAGE_FIGURES.map((name, index) => [name, total(index)])) as Figures)
}

function countBatch(db: Connection, pricing: Pricing, session: number): void {
  const [afterSeq = 0] = db.column<number>('SELECT seq FROM usage_progress WHERE session = ?', session)
  if (afterSeq === 0) db.run('DELETE FROM usage WHERE session = ?', session)
  const { sums, seq, hasMore } = sumRequests(db, pricing, session, afterSeq, BATCH_EVENTS)
  for (const { place, figures } of sums)
    db.run(
      `INSERT INTO usage SELECT session, ?, ?, ?, ${PROJECT}, summary ->> 'agent', ${IS_OWN}, ?, ?, ?, ?, ?, ?, ?
       FROM summaries WHERE session = ? ON CONFLICT DO UPDATE SET ${ADD_FIGURES}`,
      [...place, ...figures, session],
    )
  db.run('REPLACE INTO usage_progress VALUES (?, ?, ?)', session, seq, Number(hasMore))
}

/** One short transaction's worth, of one session or of all. Returns whether more is due. */
export function countSome(db: Connection, prices: string, session?: number): boolean {
  const pricing = new Pricing(readOwnPrices(db.home, prices))
  return db.write(() => {
    // Another process has begun again with other prices or in another time zone, so now neither's rows can be kept.
    if (storedBasis(db) !== basisOf(prices)) db.run("DELETE FROM meta WHERE name = 'usage_basis'")
    const deadline = performance.now() + HOLD_MS
    for (let next; (next = nextDue(db, session)) !== undefined;) {
      if (performance.now() > deadline) return true
      countBatch(db, pricing, next)
    }
    return false
  })
}
