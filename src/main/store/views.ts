// The tool log, the agent tree and the raw events.
import { describeCall } from '../../shared/actions.ts'
import type { InputOf } from '../../shared/api/index.ts'
import type { AgentList, CallDetail } from '../../shared/api/views.ts'
import { DocketError } from '../../shared/errors.ts'
import { type Agent, type Call, type EventLine, MAIN_AGENT, type Page, TARGET_LIMIT } from '../../shared/views.ts'
import type { Connection } from './connection.ts'
import { readAgent, readCall } from './derived.ts'
import { eventKey, seqOf, sessionKey } from './keys.ts'
import { eventAt, readEvent } from './log.ts'
import { text } from './messages.ts'
import { readPage } from './paging.ts'

export function readCalls(db: Connection, request: InputOf<'calls.page'>): Page<Call> {
  const session = sessionKey(db, request.sessionId)
  const { agentId, toolName, outcome, decision } = request
  const filters = Object.entries({ agent_id: agentId, tool_name: toolName, outcome, decision }).filter(
    ([, value]) => value !== undefined,
  )
  // Without a filter, the key's own order is quicker than any index on the session.
  const conditions = [
    filters.length > 0 ? 'session = ?' : '+session = ?',
    ...filters.map(([column]) => `${column} = ?`),
  ]
  const select = `SELECT call FROM calls WHERE ${conditions.join(' AND ')}`
  const page = readPage<{ call: string }>(db, session, request, select, session, ...filters.map(([, value]) => value))
  return { ...page, items: page.items.map(({ call }) => JSON.parse(call) as Call) }
}

export function readCallDetail(db: Connection, { sessionId, callId }: InputOf<'calls.get'>): CallDetail {
  const session = sessionKey(db, sessionId)
  const call = readCall(db, session, callId)
  if (!call) throw new DocketError('no-call', text.noCall(callId))
  const seqs = [call.seq, call.requestSeq, call.decisionSeq, call.resultSeq].filter((seq) => seq !== null)
  return { call, events: seqs.flatMap((seq) => eventAt(db, eventKey(session, seq)) ?? []) }
}

/** A call's row keeps only the start of a long command. */
export function wholeTarget(db: Connection, sessionId: string, call: Call): string {
  const event = call.target.length < TARGET_LIMIT - 1 ? undefined : readEvent(db, sessionId, call.seq)?.event
  return event?.type === 'tool.called'
    ? describeCall(event.data.toolName, event.data.arguments, event.data.mcp).target
    : call.target
}

export function readAgents(db: Connection, { sessionId, limit }: InputOf<'agents.list'>): AgentList {
  const session = sessionKey(db, sessionId)
  const latest = db.documents<Agent>(
    'SELECT agent FROM agents INDEXED BY agents_in_order WHERE session = ? AND seq > 0 ORDER BY seq DESC LIMIT ?',
    session,
    limit + 1,
  )
  const agents = new Map(latest.slice(0, limit).map((agent) => [agent.id, agent]))
  const wanted = [MAIN_AGENT, ...Array.from(agents.values(), (agent) => agent.parentId)]
  for (const id of wanted) {
    const ancestor = id === null || agents.has(id) ? undefined : readAgent(db, session, id)
    if (!ancestor) continue
    agents.set(ancestor.id, ancestor)
    wanted.push(ancestor.parentId)
  }
  return { agents: [...agents.values()].sort((a, b) => a.seq - b.seq), hasEarlier: latest.length > limit }
}

export function readEventLines(
  db: Connection,
  { sessionId, type, ...request }: InputOf<'events.page'>,
): Page<EventLine> {
  const session = sessionKey(db, sessionId)
  const select = 'SELECT key, type, octet_length(body) AS bytes, substr(body, 1, 500) AS start FROM events WHERE'
  type Row = { key: number; type: string; bytes: number | null; start: string | null }
  const page =
    type === undefined
      ? readPage<Row>(db, session, request, `${select} TRUE`)
      : readPage<Row>(db, session, request, `${select} session = ? AND type = ?`, session, type)
  const items = page.items.map((row) => ({
    seq: seqOf(row.key),
    type: row.type,
    timestamp: row.start?.match(/"timestamp":"([^"]*)"/)?.[1] ?? null,
    bytes: row.bytes ?? 0,
    excerpt: row.start?.match(/"data":(.{0,240})/s)?.[1] ?? '',
  }))
  return { ...page, items }
}
