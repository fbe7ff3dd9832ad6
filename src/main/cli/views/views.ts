import { words } from '../../../shared/audit/words.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import type { Connection } from '../../store/connection.ts'
import { listMissingSessions } from '../../store/heads.ts'
import { LAST_SEQ } from '../../store/keys.ts'
import { listSessions, readSession, resolveSessionId } from '../../store/sessions.ts'
import { peekUsage, updateUsageIfFree } from '../../usage/due.ts'
import { readCalls, wholeTarget } from '../../views/calls.ts'
import { withDatabase } from '../database.ts'
import { jsonLine, print, printAll, warn } from '../output.ts'
import { callJson, callLine, sessionDetails, sessionJson, sessionLine } from '../formatting.ts'

export interface ViewOptions {
  json?: boolean
}

const BATCH = 500

async function jsonOf(db: Connection, entry: SessionEntry): Promise<string> {
  const { costUsd, unpricedTokens, credits } = await peekUsage(db, entry.id)
  return jsonLine({ ...sessionJson(entry), costUsd, unpricedTokens, credits })
}

export const list = ({ json }: ViewOptions): Promise<void> =>
  withDatabase(async (db) => {
    if (json) await updateUsageIfFree(db)
    let page = listSessions(db, { limit: BATCH })
    if (page.length === 0 && !json)
      warn('No sessions yet. Start one with "docket run", or bring in logs with "docket import".')
    while (
      page.length > 0 &&
      (await printAll(json ? await Promise.all(page.map((entry) => jsonOf(db, entry))) : page.map(sessionLine)))
    ) {
      page = listSessions(db, { limit: BATCH, below: page.at(-1) })
    }
    const missing = listMissingSessions(db).filter(({ accepted }) => !accepted)
    if (missing.length > 0) warn(`${words.missingSessions(missing.length)} "docket verify --all" names them.`)
  })

export const show = (id: string, { json }: ViewOptions): Promise<void> =>
  withDatabase(async (db) => {
    const entry = readSession(db, resolveSessionId(db, id))
    print(json ? await jsonOf(db, entry) : sessionDetails(entry, await peekUsage(db, entry.id)))
  })

export const calls = (id: string, { json }: ViewOptions): Promise<void> =>
  withDatabase(async (db) => {
    const sessionId = resolveSessionId(db, id)
    // The person in a log, or in someone else's audit file, need not be the reader.
    const person = readSession(db, sessionId).resumable ? 'you' : 'a person'
    for (let seq = 1; seq < LAST_SEQ;) {
      const { items, hasAfter } = readCalls(db, { sessionId, seq, before: 0, after: BATCH })
      const lines = items.map((call) =>
        json ? jsonLine(callJson({ ...call, target: wholeTarget(db, sessionId, call) })) : callLine(call, person),
      )
      if (!(await printAll(lines)) || !hasAfter) return
      seq = (items.at(-1)?.seq ?? LAST_SEQ) + 1
    }
  })
