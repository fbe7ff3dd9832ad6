// A call's fields are stored as columns, which take a third of the room of JSON with their names. Readers select `call`,
// which SQLite puts together from them.
import { decisionClass } from '../../shared/projection/calls.ts'
import type { Call } from '../../shared/views.ts'
import type { Connection } from './connection.ts'
import { eventKey, LAST_SEQ } from './keys.ts'
import { reachOf } from './timeline/reach.ts'
import type { Step } from './timeline/record.ts'

const TEXTS =
  'callId sourceCallId agentId agentName spawnedBy childAgentId toolName kind target outcome verdict by rule changed'
const NUMBERS =
  'promptSeq requestSeq decisionSeq resultSeq calledAt requestedAt decidedAt endedAt waitedMs exitCode linesAdded linesRemoved'

/** The fields that every call has, and that are a text, a number or null. */
const PLAIN = `${TEXTS} ${NUMBERS}`.split(' ') as (keyof Call)[]
/** The optional texts that most calls have. */
const USUAL = ['dialect', 'mode'] as const
const NAMED = new Set<string>([...PLAIN, ...USUAL, 'seq', 'paths', 'reason', 'bypassed'])

const columnOf = (field: string): string => `"${field.replace(/[A-Z]/g, '_$&').toLowerCase()}"`

const columns = (fields: string, type: string): string =>
  fields
    .split(' ')
    .map((field) => `${columnOf(field)} ${type}`)
    .join()

/**
 * `key` is that of the call's `tool.called` event. `steps` has the events that changed it, as JSON pairs with commas between
 * them, and `reach` is that of those events. `paths` is null when the target is the one path. `others` has the other
 * optional fields, as JSON without its braces. Verifying compares this text with the stored one, so any edit needs a new
 * `DERIVED_VERSION`.
 */
export const CALLS_SCHEMA = `
  CREATE TABLE calls (
    key      INTEGER PRIMARY KEY,
    session  INTEGER NOT NULL,
    decision TEXT NOT NULL,
    reach    INTEGER NOT NULL,
    ${columns(TEXTS, 'TEXT')},
    ${columns(NUMBERS, 'INTEGER')},
    ${columns(USUAL.join(' '), 'TEXT')},
    bypassed INTEGER NOT NULL,
    paths    TEXT,
    reason   TEXT,
    others   TEXT NOT NULL,
    steps    TEXT NOT NULL,
    call     TEXT AS (
      rtrim(json_object(${PLAIN.map((field) => `'${field}', ${columnOf(field)}`).join()}, 'seq', key & ${LAST_SEQ}), '}')
      || ',"bypassed":' || iif(bypassed, 'true', 'false') || ',"paths":' || coalesce(paths, json_array(target))
      || ${USUAL.map((field) => `iif(${field} IS NULL, '', ',"${field}":' || json_quote(${field}))`).join(' || ')}
      || ',"reason":' || coalesce(reason, 'null') || iif(others = '', '}', ',' || others || '}')
    )
  );
  CREATE INDEX calls_by_id ON calls (session, call_id);
  CREATE INDEX calls_by_agent ON calls (session, agent_id);
  CREATE INDEX calls_by_tool ON calls (session, tool_name);
  CREATE INDEX calls_by_outcome ON calls (session, outcome);
  CREATE INDEX calls_by_decision ON calls (session, decision);
  CREATE INDEX calls_by_reach ON calls (reach) WHERE reach > 0;
`

/** The fields that the indexes hold and that never change, so that an update leaves those indexes alone. */
const LASTING = new Set(['callId', 'agentId', 'toolName'])
const UPDATED = [
  ...PLAIN.filter((field) => !LASTING.has(field)),
  ...USUAL,
  'decision',
  'reach',
  'bypassed',
  'reason',
  'others',
]

const SAVE = `INSERT INTO calls VALUES (?, ?, ?, ?, ${[...PLAIN, ...USUAL].map(() => '?').join()}, ?, ?, ?, ?, ?)
  ON CONFLICT DO UPDATE SET steps = steps || ',' || excluded.steps,
    ${UPDATED.map(columnOf)
      .map((column) => `${column} = excluded.${column}`)
      .join()}`

/** `steps` are those that the stored row does not have yet. */
export function saveCall(db: Connection, session: number, call: Call, steps: Step[]): void {
  const { seq, target, paths, reason, bypassed } = call
  const others: Record<string, unknown> = {}
  for (const field in call) if (!NAMED.has(field)) others[field] = call[field as keyof Call]
  db.run(
    SAVE,
    eventKey(session, seq),
    session,
    decisionClass(call),
    reachOf((steps.at(-1)?.[0] ?? seq) - seq),
    ...PLAIN.map((field) => call[field]),
    ...USUAL.map((field) => call[field] ?? null),
    Number(bypassed),
    paths.length === 1 && paths[0] === target ? null : JSON.stringify(paths),
    reason && JSON.stringify(reason),
    JSON.stringify(others).slice(1, -1),
    JSON.stringify(steps).slice(1, -1),
  )
}
