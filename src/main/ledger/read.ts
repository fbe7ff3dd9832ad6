// The ledger across sessions.
import type {
  LedgerChoices,
  LedgerCursor,
  LedgerDay,
  LedgerFilter,
  LedgerRow,
  LedgerTotals,
} from '../../shared/audit/review.ts'
import { DECISION_CLASSES, type DecisionClass } from '../../shared/views.ts'
import type { Connection } from '../store/connection.ts'
import { isSignedBy, signerReader } from '../store/team.ts'
import { BEHIND } from './due.ts'
import { bitOf, isReviewed, markedCallReader } from './overview.ts'

const NAMING_FILE = 'SELECT key FROM ledger_files WHERE instr(lower(path), lower(@file))'

const PROMPT_CHARACTERS = 200

/** Conditions on the columns that `ledger` and `ledger_totals` share. */
function conditionsOf(db: Connection, filter: LedgerFilter): string {
  const { since, until, agent, subagent, changed, mark, reviewed } = filter
  const isOwn = filter.signer === undefined
  const whose = isOwn ? 'own' : isSignedBy(db, filter)
  const isProgram = agent !== undefined && db.get(`SELECT 1 FROM ledger WHERE ${whose} AND program = ?`, agent)
  return [
    whose,
    isOwn && filter.project !== undefined && 'project = @project',
    ...(['model', 'branch', 'decision'] as const).map(
      (column) => filter[column] !== undefined && `${column} = @${column}`,
    ),
    since !== undefined && 'called_at >= @since',
    until !== undefined && 'called_at < @until',
    agent !== undefined && `${isProgram ? 'program' : 'agent'} = @agent`,
    subagent !== undefined && 'agent = @subagent',
    changed && 'changed',
    mark && `marks != 0 AND marks & ${bitOf(mark)}`,
    reviewed !== undefined && isReviewed(reviewed),
  ]
    .filter(Boolean)
    .join(' AND ')
}

const valuesOf = (filter: LedgerFilter): object => ({
  ...filter,
  file: filter.file?.replaceAll('\\', '/').replace(/^\.\//, ''),
})

function matching(db: Connection, filter: LedgerFilter): string {
  if (filter.file) return `FROM ledger WHERE ${conditionsOf(db, filter)} AND key IN (${NAMING_FILE})`
  if (filter.signer !== undefined) return `FROM ledger WHERE ${conditionsOf(db, filter)}`
  // Names the index, since the query planner cannot know that marked calls are few.
  return `FROM ledger ${filter.mark || filter.reviewed !== undefined ? 'INDEXED BY ledger_marked_by_time' : ''} WHERE ${conditionsOf(db, filter)}`
}

/** The latest calls first. */
export function readLedger(
  db: Connection,
  { filter, below, limit }: { filter: LedgerFilter; below?: LedgerCursor; limit: number },
): LedgerRow[] {
  const [time, key] = below ?? [Number.MAX_SAFE_INTEGER, 0]
  const markedCall = markedCallReader(db)
  const signerOf = filter.signer === undefined ? undefined : signerReader(db)
  return db
    .all<
      Record<'key' | 'called_at' | 'marks' | 'owner', number> &
        Record<'call' | 'session', string> &
        Pick<LedgerRow, 'project' | 'model' | 'branch' | 'prompt'>
    >(
      `SELECT key, page.called_at, project, model, branch, marks, call, page.session AS owner,
         (SELECT substr(body ->> '$.data.content', 1, ${PROMPT_CHARACTERS}) FROM events
          WHERE events.key = (page.key >> 32 << 32) + prompt_seq) AS prompt,
         json_object('id', id, 'title', summary ->> 'title', 'source', summary ->> 'source',
           'agent', summary ->> 'agent', 'folder', folder) AS session
       FROM (SELECT key, session, called_at, project, model, branch, marks ${matching(db, filter)} AND (called_at, key) < (@time, @key)
             ORDER BY called_at DESC, key DESC LIMIT @limit) AS page
       CROSS JOIN calls USING (key) CROSS JOIN summaries ON summaries.session = page.session
       ORDER BY page.called_at DESC, key DESC`,
      { ...valuesOf(filter), time, key, limit },
    )
    .map((row) => ({
      ...markedCall(row.owner, row.call, row.marks),
      session: JSON.parse(row.session) as LedgerRow['session'],
      project: row.project,
      signer: signerOf?.(row.owner),
      model: row.model,
      branch: row.branch,
      prompt: row.prompt,
      cursor: [row.called_at, row.key],
    }))
}

const midnightOf = (time: number, days = 0): number => new Date(time).setHours(24 * days, 0, 0, 0)

/** A filter on files needs the calls themselves, which are few. So do colleagues' calls, which the index of totals lacks. */
function totalsOfCalls(db: Connection, filter: LedgerFilter): Omit<LedgerTotals, 'calls'> {
  const calls = db.all<{ time: number; decision: DecisionClass; session: number }>(
    `SELECT called_at AS time, decision, session ${matching(db, filter)} ORDER BY +called_at`,
    valuesOf(filter),
  )
  const days = Array.from(
    Map.groupBy(calls, ({ time }) => midnightOf(time)),
    ([day, ofDay]): LedgerDay => {
      const decisions: LedgerDay['decisions'] = {}
      for (const { decision } of ofDay) decisions[decision] = (decisions[decision] ?? 0) + 1
      return { day, decisions }
    },
  )
  return { sessions: new Set(calls.map(({ session }) => session)).size, days }
}

const DAY_SUMS = DECISION_CLASSES.map((name) => `sum(calls) FILTER (WHERE decision = '${name}') AS "${name}"`).join()

/** Sums one local day at a time, as a range of the index, so that nothing is sorted. */
function totalsOfQuarters(db: Connection, filter: LedgerFilter): Omit<LedgerTotals, 'calls'> {
  const { since = Number.MIN_SAFE_INTEGER, until = Number.MAX_SAFE_INTEGER, ...rest } = filter
  const rows = `FROM ledger_totals INDEXED BY ledger_totals_by_time
    WHERE calls > 0 AND ${conditionsOf(db, rest)} AND called_at >= @since AND called_at < @until`
  const [first, sum] = [`SELECT min(called_at) ${rows}`, `SELECT ${DAY_SUMS} ${rows}`]
  const days: LedgerDay[] = []
  for (let from = since, time; typeof (time = db.column(first, { ...rest, since: from, until })[0]) === 'number';) {
    // The last instant that a date can hold has no next midnight.
    from = midnightOf(time, 1) || time + 1
    const sums = db.get<object>(sum, { ...rest, since: time, until: Math.min(from, until) }) ?? {}
    days.push({ day: midnightOf(time), decisions: Object.fromEntries(Object.entries(sums).filter(([, n]) => n)) })
  }
  const [sessions = 0] = db.column<number>(
    `SELECT count(*) FROM (SELECT DISTINCT session FROM ledger_totals WHERE calls > 0 AND ${conditionsOf(db, filter)})`,
    filter,
  )
  return { sessions, days }
}

export function readLedgerTotals(db: Connection, filter: LedgerFilter): LedgerTotals {
  const { sessions, days } = db.read(() =>
    (filter.file || filter.signer !== undefined ? totalsOfCalls : totalsOfQuarters)(db, filter),
  )
  const calls = days.flatMap(({ decisions }) => Object.values(decisions)).reduce((sum, count) => sum + count, 0)
  return { calls, sessions, days }
}

/** Steps from each value of an indexed column to the next, without reading the rows between. */
const distinct = (db: Connection, column: string): string[] =>
  db.column(
    `WITH RECURSIVE found (value) AS (
       SELECT '' UNION ALL
       SELECT (SELECT min(${column}) FROM ledger WHERE own AND ${column} > value) FROM found WHERE value IS NOT NULL
     ) SELECT value FROM found WHERE value != '' LIMIT 1000`,
  )

export const readLedgerChoices = (db: Connection): LedgerChoices => ({
  projects: distinct(db, 'project'),
  agents: distinct(db, 'program'),
  subagents: distinct(db, 'agent'),
  models: distinct(db, 'model'),
  branches: distinct(db, 'branch'),
  behind: db.column<number>(`SELECT count(*) ${BEHIND}`)[0] ?? 0,
})
