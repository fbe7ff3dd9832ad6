// The tables that hold the projection. They can always be made again from the events, so they are never migrated.
import { project, type ProjectionState } from '../../shared/projection/project.ts'
import { emptySummary } from '../../shared/projection/summary.ts'
import { type Agent, type Call, isUnderWay, type SessionSummary } from '../../shared/views.ts'
import { BufferedTable } from './buffered-table.ts'
import { CALLS_SCHEMA, saveCall } from './calls-table.ts'
import type { Connection } from './connection.ts'
import { EDITS_SCHEMA, EDITS_TABLES } from './edits.ts'
import { eventKey, rangeOf } from './keys.ts'
import { readEvents, readHead } from './log.ts'
import { traitsOf } from './traits.ts'
import { type Change, HISTORY_SCHEMA, HISTORY_TABLES, isLandmark, recordHistory } from './timeline/record.ts'
import { recordWrites, recordWritesAgain, WRITES_SCHEMA } from './writes.ts'
import type { DocketEvent } from '../../shared/events/index.ts'
import { describeCall } from '../agents/registry.ts'

/** Raise it whenever the projection, these tables, the findings or an adapter's description of stored calls change. */
export const DERIVED_VERSION = 13

export const DERIVED_TABLES = [
  'summaries',
  'calls',
  'agents',
  'transcript',
  'writes',
  ...EDITS_TABLES,
  ...HISTORY_TABLES,
]

export const DERIVED_SCHEMA = `
  CREATE TABLE summaries (
    session    INTEGER PRIMARY KEY,
    id         TEXT NOT NULL,
    revision   INTEGER NOT NULL,  -- Rises with every change, so that other processes can notice.
    updated_at INTEGER NOT NULL,
    status     TEXT NOT NULL,
    folder     TEXT,
    traits     INTEGER NOT NULL DEFAULT 0,  -- See traits.ts.
    summary    TEXT NOT NULL
  );
  CREATE INDEX summaries_by_time ON summaries (updated_at, id);
  CREATE INDEX summaries_by_revision ON summaries (revision);
  CREATE INDEX summaries_by_traits ON summaries (updated_at, traits) WHERE traits != 0;
  CREATE INDEX summaries_active ON summaries (updated_at) WHERE status IN ('running', 'waiting');

  CREATE TABLE agents (
    session INTEGER NOT NULL,
    id      TEXT NOT NULL,
    seq     INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    agent   TEXT NOT NULL,
    PRIMARY KEY (session, id)
  ) WITHOUT ROWID;
  CREATE INDEX agents_in_order ON agents (session, seq);
  CREATE INDEX agents_running ON agents (session) WHERE outcome = 'running';

  CREATE TABLE transcript (
    session  INTEGER NOT NULL,
    agent_id TEXT NOT NULL,
    key      INTEGER NOT NULL,
    PRIMARY KEY (session, agent_id, key)
  ) WITHOUT ROWID;
${CALLS_SCHEMA}${WRITES_SCHEMA}${EDITS_SCHEMA}${HISTORY_SCHEMA}`

export const readCall = (db: Connection, session: number, callId: string): Call | undefined =>
  db.documents<Call>(
    'SELECT call FROM calls WHERE session = ? AND call_id = ? ORDER BY key DESC LIMIT 1',
    session,
    callId,
  )[0]

export const readAgent = (db: Connection, session: number, id: string): Agent | undefined =>
  db.documents<Agent>('SELECT agent FROM agents WHERE session = ? AND id = ?', session, id)[0]

/** These agents and their ancestors, in the order they started. */
export function readFamily(db: Connection, session: number, ids: string[]): Agent[] {
  const wanted = new Set(ids)
  const agents = []
  for (const id of wanted) {
    const agent = readAgent(db, session, id)
    if (!agent) continue
    agents.push(agent)
    if (agent.parentId !== null) wanted.add(agent.parentId)
  }
  return agents.sort((a, b) => a.seq - b.seq)
}

/** A session's projection for the length of one transaction. */
export class StoredProjection implements ProjectionState {
  readonly summary: SessionSummary
  readonly calls: BufferedTable<Call>
  readonly agents: BufferedTable<Agent>
  readonly describe = describeCall
  readonly #db: Connection
  readonly #session: number
  #savedEvents: number
  readonly #savedFolder: string | null
  readonly #changes: Change[] = []

  constructor(db: Connection, session: number, sessionId: string) {
    this.#db = db
    this.#session = session
    this.summary =
      db.documents<SessionSummary>('SELECT summary FROM summaries WHERE session = ?', session)[0] ??
      emptySummary(sessionId)
    this.#savedEvents = this.summary.events
    this.#savedFolder = this.summary.folder
    this.calls = new BufferedTable(
      (id) => readCall(db, session, id),
      () =>
        db.column(
          "SELECT call_id FROM calls INDEXED BY calls_by_outcome WHERE session = ? AND outcome = 'running'",
          session,
        ),
      (call) => this.#changes.push({ seq: this.summary.events, call }),
    )
    this.agents = new BufferedTable(
      (id) => readAgent(db, session, id),
      () =>
        db.column("SELECT id FROM agents INDEXED BY agents_running WHERE session = ? AND outcome = 'running'", session),
      // An agent whose start is not on record is made before the summary counts the event that names it.
      (agent) => this.#changes.push({ seq: Math.max(this.summary.events, agent.seq), agent }),
    )
  }

  addRow(agentId: string, seq: number): void {
    this.#db.run(
      'INSERT OR IGNORE INTO transcript VALUES (?, ?, ?)',
      this.#session,
      agentId,
      eventKey(this.#session, seq),
    )
  }

  addEvent(seq: number, event: DocketEvent): void {
    if (isLandmark(event)) this.#changes.push({ seq, event })
  }

  restart(seq: number): void {
    deleteProjection(this.#db, this.#session)
    this.calls.clear()
    this.agents.clear()
    this.#changes.length = 0
    this.#savedEvents = seq - 1
  }

  save(): void {
    const [db, session, summary] = [this.#db, this.#session, this.summary]
    const newSteps = recordHistory(db, session, summary, this.#changes)
    for (const call of this.calls.changed.values()) saveCall(db, session, call, newSteps.get(call.seq) ?? [])
    if (summary.folder === this.#savedFolder || this.#savedEvents === 0)
      recordWrites(db, session, summary, this.#savedEvents, this.calls.changed.values())
    else recordWritesAgain(db, session, summary)
    for (const agent of this.agents.changed.values()) {
      db.run(
        'REPLACE INTO agents VALUES (?, ?, ?, ?, ?)',
        session,
        agent.id,
        agent.seq,
        agent.outcome,
        JSON.stringify(agent),
      )
    }
    db.run(
      'REPLACE INTO summaries VALUES (?, ?, max(?, coalesce((SELECT max(revision) + 1 FROM summaries), 0)), ?, ?, ?, ?, ?)',
      // Starting from the clock keeps revisions rising when the latest session is deleted.
      session,
      summary.id,
      Date.now() * 1000,
      summary.updatedAt,
      summary.status,
      summary.folder,
      traitsOf(summary),
      JSON.stringify(summary),
    )
  }
}

export function deleteLedger(db: Connection, session: number): void {
  for (const table of ['ledger', 'ledger_files'])
    db.run(`DELETE FROM ${table} WHERE key BETWEEN ? AND ?`, ...rangeOf(session))
  for (const table of ['ledger_progress', 'ledger_totals', 'ledger_tallies'])
    db.run(`DELETE FROM ${table} WHERE session = ?`, session)
}

function deleteProjection(db: Connection, session: number): void {
  for (const table of DERIVED_TABLES) db.run(`DELETE FROM ${table} WHERE session = ?`, session)
}

/** A file may end in the middle of a run, and nothing of that run is going on here. */
export function closeReceivedRun(db: Connection, session: number, sessionId: string): void {
  const state = new StoredProjection(db, session, sessionId)
  const { summary } = state
  // Withheld events at the file's end count too.
  summary.events = readHead(db, sessionId).count
  const { status, events, eventCounts, updatedAt } = structuredClone(summary)
  const timestamp = new Date(updatedAt).toISOString()
  const ending: DocketEvent = { id: '', type: 'run.ended', timestamp, data: { outcome: 'interrupted' } }
  project(
    { summary, calls: state.calls, agents: state.agents, describe: describeCall, addRow: () => {}, restart: () => {} },
    events,
    ending,
  )
  Object.assign(summary, { eventCounts }, isUnderWay(status) ? {} : { status })
  state.save()
}

export function rebuildProjection(db: Connection, session: number, sessionId: string): void {
  deleteProjection(db, session)
  for (let after = 0, batch; (batch = readEvents(db, sessionId, after, 2000)).length > 0;) {
    const state = new StoredProjection(db, session, sessionId)
    for (const { seq, event } of batch) project(state, (after = seq), event)
    state.save()
  }
  if (db.get('SELECT 1 FROM received_files WHERE session = ?', session)) closeReceivedRun(db, session, sessionId)
}
