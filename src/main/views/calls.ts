// The tool log, the agent tree and the raw events.
import type { InputOf } from '../../shared/api/index.ts'
import type { AgentList, CallDetail } from '../../shared/api/views.ts'
import { DocketError } from '../../shared/errors.ts'
import { decisionClass } from '../../shared/projection/calls.ts'
import { type Call, type EventLine, MAIN_AGENT, type Page, TARGET_LIMIT } from '../../shared/views.ts'
import type { Connection } from '../store/connection.ts'
import { readFamily } from '../store/derived.ts'
import { eventKey, LAST_SEQ, seqOf, sessionKey } from '../store/keys.ts'
import { eventAt, type LogRow, readEvent, scanLog, type Stretch } from '../store/log.ts'
import { text } from '../store/messages.ts'
import { pageOf, readPage } from '../store/paging.ts'
import { type CallRecord, readCallRecord, SessionAt } from './timeline/past.ts'
import { describeCall } from '../agents/registry.ts'
import { readSession } from '../store/sessions.ts'

/** The indexes hold each call's present state, so for a past moment the calls changed since are filtered separately. */
function withUnsettled(page: Page<Call>, unsettled: Call[], request: InputOf<'calls.page'>): Page<Call> {
  const changed = new Set(unsettled.map(({ seq }) => seq))
  const { outcome, decision, agentId, toolName, seq: pivot = LAST_SEQ, before, after } = request
  const matches = (call: Call): boolean =>
    call.outcome === (outcome ?? call.outcome) &&
    decisionClass(call) === (decision ?? decisionClass(call)) &&
    call.agentId === (agentId ?? call.agentId) &&
    call.toolName === (toolName ?? call.toolName)
  const all = [...page.items.filter(({ seq }) => !changed.has(seq)), ...unsettled.filter(matches)].sort(
    (a, b) => a.seq - b.seq,
  )
  const split = all.filter(({ seq }) => seq < pivot).length
  return {
    items: all.slice(Math.max(0, split - before), split + after),
    hasBefore: split > before,
    hasAfter: all.length > split + after,
  }
}

export function readCalls(db: Connection, request: InputOf<'calls.page'>): Page<Call> {
  const { sessionId, asOf, agentId, toolName, outcome, decision } = request
  const at = new SessionAt(db, sessionId, asOf)
  const filters = Object.entries({ agent_id: agentId, tool_name: toolName, outcome, decision }).filter(
    ([, value]) => value !== undefined,
  )
  // Without a filter, the key's own order is quicker than any index on the session.
  const conditions = [
    filters.length > 0 ? 'session = ?' : '+session = ?',
    ...filters.map(([column]) => `${column} = ?`),
  ]
  const select = `SELECT call, steps FROM calls WHERE ${conditions.join(' AND ')}`
  const read = (spare: number): Page<Call> => {
    const wider = { ...request, before: request.before + spare, after: request.after + spare }
    const page = readPage<CallRecord>(db, at.session, wider, select, at.session, ...filters.map(([, value]) => value))
    return { ...page, items: page.items.map((record) => at.call(record)) }
  }
  const unsettled = (outcome ?? decision) ? at.unsettledCalls() : []
  return unsettled.length === 0 ? read(0) : withUnsettled(read(unsettled.length + 1), unsettled, request)
}

export function readCallDetail(db: Connection, { sessionId, callId, asOf }: InputOf<'calls.get'>): CallDetail {
  const at = new SessionAt(db, sessionId, asOf)
  const record = readCallRecord(db, at.session, callId)
  if (!record) throw new DocketError('no-call', text.noCall(callId))
  const call = at.call(record)
  const seqs = [call.seq, call.requestSeq, call.decisionSeq, call.resultSeq].filter((seq) => seq !== null)
  return { call, events: seqs.flatMap((seq) => eventAt(db, eventKey(at.session, seq)) ?? []) }
}

/** A call's row keeps only the start of a long command. */
export function wholeTarget(db: Connection, sessionId: string, call: Call): string {
  const event = call.target.length < TARGET_LIMIT - 1 ? undefined : readEvent(db, sessionId, call.seq)?.event
  return event?.type === 'tool.called' ? describeCall(readSession(db, sessionId).agent, event.data).target : call.target
}

export function readAgents(db: Connection, request: InputOf<'agents.list'>): AgentList {
  const { sessionId, limit, before = LAST_SEQ, agentId = MAIN_AGENT, asOf } = request
  return db.read(() => {
    const at = new SessionAt(db, sessionId, asOf)
    const latest = db.all<{ id: string; seq: number }>(
      'SELECT id, seq FROM agents INDEXED BY agents_in_order WHERE session = ? AND seq BETWEEN 1 AND ? ORDER BY seq DESC LIMIT ?',
      at.session,
      Math.min(before - 1, at.seq),
      limit + 1,
    )
    const family = readFamily(db, at.session, [
      MAIN_AGENT,
      agentId,
      ...latest
        .slice(0, limit)
        .map(({ id }) => id)
        .reverse(),
    ])
    return {
      agents: family.filter(({ seq }) => seq <= at.seq).map((agent) => at.agent(agent)),
      hasEarlier: latest.length > limit,
      firstSeq: latest.slice(0, limit).at(-1)?.seq ?? 0,
    }
  })
}

export function readEventLines(
  db: Connection,
  { sessionId, type, ...request }: InputOf<'events.page'>,
): Page<EventLine> {
  const session = sessionKey(db, sessionId)
  const pivot = Math.max(1, request.seq ?? LAST_SEQ)
  const read = (stretch: Stretch, count: number): LogRow[] => [
    ...scanLog(db, session, { ...stretch, type, withEmpty: true }).take(count + 1),
  ]
  return db.read(() => {
    const earlier = read({ upTo: pivot - 1, newestFirst: true }, request.before)
    const page = pageOf(request, earlier, read({ after: pivot - 1 }, request.after))
    const items = page.items.map((row) => {
      const json = row.body ?? ''
      const start = typeof json === 'string' ? json.slice(0, 500) : json.toString('utf8', 0, 1500)
      return {
        seq: seqOf(row.key),
        type: row.type,
        timestamp: start.match(/"timestamp":"([^"]*)"/)?.[1] ?? null,
        bytes: Buffer.byteLength(json),
        excerpt: start.match(/"data":(.{0,240})/s)?.[1] ?? '',
      }
    })
    return { ...page, items }
  })
}
