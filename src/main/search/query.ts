import type { SearchHit, SearchPage, SearchPlace, SearchQuery } from '../../shared/search.ts'
import { MAIN_AGENT, type SessionSummary } from '../../shared/views.ts'
import { snippetOf } from './snippet.ts'
import { matchExpressions, type Term, termsOf } from './terms.ts'
import { textsOf } from './words.ts'
import type { Connection } from '../store/connection.ts'
import { readCall } from '../store/derived.ts'
import { eventKey, sessionKey } from '../store/keys.ts'
import { eventAt } from '../store/log.ts'
import { type Place, wordTable } from './index-file.ts'

interface Shard {
  shard: number
  first: number
  last: number
  /** JSON, when only some of its sessions are wanted. */
  slots: string | null
}

interface Match {
  slot: number
  seq: number
}

const END: SearchPlace = [2 ** 31 - 1, 0, 0]

/** The keys of the sessions that pass the filters, or nothing when there are no filters. */
function sessionsFor(db: Connection, { sessionId, sources, agent, folder, since }: SearchQuery): number[] | undefined {
  if (!sources?.length && [sessionId, agent, folder, since].every((each) => each === undefined)) return undefined
  return db.column<number>(
    `SELECT session FROM summaries
     WHERE ${sessionId === undefined ? ':session IS NULL' : 'session = :session'} AND updated_at >= :since
       AND (:sources = '[]' OR summary ->> 'source' IN (SELECT value FROM json_each(:sources)))
       AND (:agent IS NULL OR summary ->> 'agent' = :agent)
       AND (:folder IS NULL OR instr(replace(folder, '\\', '/') || '/', :folder) = 1
         OR session IN (SELECT session FROM session_projects WHERE project = :project))`,
    {
      session: sessionId === undefined ? null : sessionKey(db, sessionId),
      since: since ?? 0,
      agent: agent ?? null,
      project: folder ?? null,
      sources: JSON.stringify(sources ?? []),
      folder: folder?.replaceAll('\\', '/').replace(/\/?$/, '/') ?? null,
    },
  )
}

/** Three seeks for each shard, where grouping would read a row for each session. */
const ALL_SHARDS = `
  WITH RECURSIVE shards (number) AS (
    SELECT min(shard) FROM indexed UNION ALL
    SELECT (SELECT min(shard) FROM indexed WHERE shard > number) FROM shards WHERE number NOT NULL
  )
  SELECT number AS shard, (SELECT min(slot) FROM indexed WHERE shard = number) AS first,
    (SELECT max(slot) FROM indexed WHERE shard = number) AS last, NULL AS slots
  FROM shards WHERE number NOT NULL ORDER BY last DESC`

const shardsFor = (index: Connection, sessions: number[] | undefined): Shard[] =>
  sessions
    ? index.all(
        `SELECT shard, min(slot) AS first, max(slot) AS last, json_group_array(slot) AS slots FROM indexed
         WHERE session IN (SELECT value FROM json_each(?)) GROUP BY shard ORDER BY last DESC`,
        JSON.stringify(sessions),
      )
    : index.all(ALL_SHARDS)

/** The first `limit` matches below a place, of those with dense rowids. These are in no order of time, so all are read. */
function denseMatches(index: Connection, { shard, slots }: Shard, match: string, below: Match, limit: number): Match[] {
  const rowIds = index.column<number>(`SELECT rowid FROM ${wordTable(shard)} (?) WHERE rowid < (1 << 32)`, match)
  if (rowIds.length === 0) return []
  const places = index.all<Place>(
    `SELECT slot, base, dense FROM indexed WHERE shard = :shard AND slot <= :slot
       AND (:slots IS NULL OR slot IN (SELECT value FROM json_each(:slots))) ORDER BY slot DESC`,
    { shard, slots, slot: below.slot },
  )
  const [found, matches]: [Set<number>, Match[]] = [new Set(rowIds), []]
  for (const { slot, base, dense } of places)
    for (let seq = slot === below.slot ? Math.min(dense, below.seq - 1) : dense; seq > 0; seq--)
      if (found.has(base + seq) && matches.push({ slot, seq }) === limit) return matches
  return matches
}

/** The first `limit` matches below a place. Shards that hold only older sessions are never read. */
function matchesBelow(index: Connection, shards: Shard[], match: string, below: SearchPlace, limit: number): Match[] {
  let matches: Match[] = []
  for (const each of shards) {
    const { shard, first, last, slots } = each
    if (matches.length === limit && last < (matches.at(-1)?.slot ?? 0)) break
    const [slot, seq] = last < below[0] ? [last + 1, 0] : below
    const more = index.all<Match>(
      `SELECT rowid >> 32 AS slot, rowid & 0xffffffff AS seq FROM ${wordTable(shard)} (:match)
       WHERE rowid >= (:first << 32) AND rowid < ((:slot << 32) | :seq)
         AND (:slots IS NULL OR rowid >> 32 IN (SELECT value FROM json_each(:slots)))
       ORDER BY rowid DESC LIMIT :limit`,
      { match, first, slot, seq, slots, limit },
    )
    matches = [...matches, ...more, ...denseMatches(index, each, match, { slot, seq }, limit)]
      .sort((one, other) => other.slot - one.slot || other.seq - one.seq)
      .slice(0, limit)
  }
  return matches
}

const isRenamedAfter = (db: Connection, session: number, seq: number): boolean =>
  db.get(
    "SELECT 1 FROM events INDEXED BY events_by_type WHERE session = ? AND type = 'session.renamed' AND key > ?",
    session,
    eventKey(session, seq),
  ) !== undefined

/** The text comes from the event log, so an entry that outlived its event shows nothing. */
function hitAt(db: Connection, session: number, seq: number, terms: Term[], query: SearchQuery): SearchHit | undefined {
  const event = eventAt(db, eventKey(session, seq))?.event
  const [summary] = db.documents<SessionSummary>('SELECT summary FROM summaries WHERE session = ?', session)
  const found =
    event && summary && snippetOf(textsOf(event, summary.agent), terms, query.kinds?.length ? query.kinds : undefined)
  if (!event || !found || !summary || (found.kind === 'title' && isRenamedAfter(db, session, seq))) return undefined
  const call = 'callId' in event.data ? readCall(db, session, event.data.callId ?? '') : undefined
  return {
    sessionId: summary.id,
    eventId: event.id,
    ...found,
    seq,
    timestamp: event.timestamp,
    title: summary.title,
    source: summary.source,
    agent: summary.agent,
    agentId: call?.agentId ?? event.parentId ?? MAIN_AGENT,
    rowSeq: call?.seq ?? seq,
    callId: call?.callId,
    toolName: call?.toolName,
  }
}

export function searchIndex(db: Connection, index: Connection, query: SearchQuery): SearchPage {
  const [terms, sessions] = [termsOf(query.text), sessionsFor(db, query)]
  if (terms.length === 0) return { hits: [] }
  return index.read(() => {
    const shards = shardsFor(index, sessions)
    const hits: SearchHit[] = []
    // The index knows little of punctuation, so the text decides the order within a page.
    const page = (): SearchHit[] => hits.sort((one, other) => Number(other.literal) - Number(one.literal))
    let last = query.after ?? END
    for (const [pass, match] of matchExpressions(terms, query.kinds).entries()) {
      if (pass < last[2]) continue
      // One more than is wanted tells whether there is another page. Rounds repeat only when matches fail their check.
      for (let limit = query.limit + 1 - hits.length; ; limit = Math.min(limit * 2, 10_000)) {
        const matches = matchesBelow(index, shards, match, pass === last[2] ? last : END, limit)
        for (const { slot, seq } of matches) {
          const [session = 0] = index.column<number>('SELECT session FROM indexed WHERE slot = ?', slot)
          const hit = hitAt(db, session, seq, terms, query)
          if (hit && hits.length === query.limit) return { hits: page(), next: last }
          if (hit) hits.push(hit)
          last = [slot, seq, pass]
        }
        if (matches.length < limit) break
      }
    }
    return { hits: page() }
  })
}
