// The model and the branch of a call. Only events up to its result count, so the answer is the same whenever it is asked.
import type { DocketEvent } from '../../shared/events/index.ts'
import { type Call, MAIN_AGENT } from '../../shared/views.ts'
import type { Connection } from '../store/connection.ts'
import { eventKey } from '../store/keys.ts'
import { scanLog } from '../store/log.ts'

export interface CallContext {
  model: string
  branch: string
}

/** How many events before a call its request's usage is looked for. */
const REACH = 500

function lastModel(db: Connection, session: number, agentId: string, from: number, upTo: number): string | undefined {
  const after = Math.max(0, from - 1)
  for (const { body } of scanLog(db, session, { after, upTo, type: 'usage.recorded', newestFirst: true })) {
    const { parentId = MAIN_AGENT, data } = JSON.parse(String(body)) as DocketEvent<'usage.recorded'>
    if (parentId === agentId && data.model !== undefined) return data.model
  }
  return undefined
}

export function contextReader(db: Connection, session: number): (call: Call) => CallContext {
  const contexts = db.all<{ key: number; model: string | null; branch: string | null }>(
    `SELECT key, body ->> '$.data.model' AS model, body ->> '$.data.git.branch' AS branch
     FROM events INDEXED BY events_by_type WHERE session = ?
       AND type IN ('session.started', 'session.resumed', 'session.context_changed') ORDER BY +key`,
    session,
  )
  return ({ seq, resultSeq, agentId }) => {
    const called = eventKey(session, seq)
    const latest = (name: keyof CallContext): string =>
      contexts.findLast((context) => context.key < called && context[name])?.[name] ?? ''
    // Agents report a request's usage either just before its calls or just after them.
    const model = lastModel(db, session, agentId, seq - REACH, Math.min(resultSeq ?? seq, seq + REACH))
    return { model: model ?? latest('model'), branch: latest('branch') }
  }
}
