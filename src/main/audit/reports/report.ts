// Every report is made from the events as they pass verification, and never from the derived tables.
import type { ExportOptions, Verification } from '../../../shared/audit/record.ts'
import { type MarkedCall, MARKS, type Tally, type TallyKind } from '../../../shared/audit/review.ts'
import type { DocketEvent, SessionContext, StoredEvent } from '../../../shared/events/index.ts'
import { MemoryProjection } from '../../../shared/projection/memory.ts'
import type { Agent, Call, SessionSummary } from '../../../shared/views.ts'
import { analyseCall } from '../../permissions/findings.ts'
import { readReceived } from '../../store/audit/seals.ts'
import type { Connection } from '../../store/connection.ts'
import { sessionKey } from '../../store/keys.ts'
import { countEvents } from '../../store/sessions.ts'
import { half, type Tick } from '../progress.ts'
import { EventScreen } from '../received/screen.ts'
import {
  type Analysis,
  changesByCommands,
  type CommandChanges,
  reviewCall,
  RUN_BOUNDS,
  type TallyEntry,
} from '../review.ts'
import { checkedRecords, requireIntact } from '../verify/stored.ts'
import { withholder } from '../withholding.ts'

export interface Report {
  record: Verification
  summary: SessionSummary
  /** How it started. */
  context?: SessionContext
  /** In order, by `callId`. */
  calls: Map<string, MarkedCall>
  agents: Map<string, Agent>
  /** The gravest first. */
  marked: MarkedCall[]
  tallies: Record<TallyKind, Tally[]>
  /** A second pass, for what is too large to keep. It throws unless it finds the same chain. */
  events(): Generator<StoredEvent>
}

interface Source {
  db: Connection
  sessionId: string
  options: ExportOptions
}

/** With `earlier`, only as far as that pass went. */
function* verifiedEvents(
  { db, sessionId, options }: Source,
  tick: Tick,
  earlier?: Verification,
): Generator<StoredEvent, Verification> {
  const isWithheld = withholder(options, countEvents(db, sessionId))
  const chosen = new Set(options.withhold)
  const screen = readReceived(db, sessionKey(db, sessionId)) && new EventScreen()
  const records = checkedRecords(db, sessionId, { receipt: earlier?.receipt ?? undefined }, tick)
  const withheld: number[] = []
  for (let next = records.next(); ; next = records.next()) {
    if (next.done) return { ...requireIntact(next.value), withheld }
    const { seq, content } = next.value
    if (earlier && seq > earlier.events) return earlier
    const event =
      content && (screen?.pass(seq, content.event, content.body) ?? (content.event as unknown as DocketEvent))
    if (event && !isWithheld(seq, event.type)) {
      yield { seq, event }
      continue
    }
    withheld.push(seq)
    // Without its output, a result still says how the call ended.
    if (event?.type === 'tool.result' && !chosen.has(seq)) {
      const { callId, outcome, exitCode, diff } = event.data
      yield {
        seq,
        event: { ...event, data: { callId, outcome, exitCode, result: '', diff: earlier ? undefined : diff } },
      }
    }
  }
}

function addTo(tally: Map<string, Tally>, { name, linesAdded, linesRemoved }: TallyEntry, last: Call): void {
  const sum = tally.get(name) ?? { calls: 0, linesAdded: 0, linesRemoved: 0, last }
  tally.set(name, {
    name,
    last: sum.last.seq > last.seq ? sum.last : last,
    calls: sum.calls + 1,
    linesAdded: sum.linesAdded + linesAdded,
    linesRemoved: sum.linesRemoved + linesRemoved,
  })
}

const gravity = ({ marks: [gravest] }: MarkedCall): number => MARKS.findIndex((mark) => mark === gravest)

export async function buildReport(
  db: Connection,
  sessionId: string,
  options: ExportOptions,
  tick: Tick,
): Promise<Report> {
  const source = { db, sessionId, options }
  const projection = new MemoryProjection(sessionId)
  const { summary } = projection
  const analyses = new Map<string, Analysis>()
  const diffs = new Map<string, string>()
  const commandChanges: CommandChanges[] = []
  let runCallIds: string[] = []
  let context: SessionContext | undefined
  const events = verifiedEvents(source, half(tick, 0))
  let next = events.next()
  for (; !next.done; next = events.next()) {
    const { seq, event } = next.value
    projection.add(event, seq)
    if (event.type === 'session.started') context ??= event.data
    if (event.type === 'tool.called') analyses.set(event.data.callId, await analyseCall(event.data, summary.folder))
    if (event.type === 'tool.result' && event.data.diff) diffs.set(event.data.callId, event.data.diff)
    if (event.type === 'tool.called') runCallIds.push(event.data.callId)
    if (event.type === 'changes.measured') {
      const runCalls = runCallIds.flatMap((callId) => projection.calls.get(callId) ?? [])
      commandChanges.push(changesByCommands(event.data.files, runCalls, summary.folder))
    }
    if (RUN_BOUNDS.includes(event.type)) runCallIds = []
  }
  const record = next.value
  summary.id = record.sessionId ?? sessionId

  const calls = new Map<string, MarkedCall>()
  const tallies = { file: new Map<string, Tally>(), command: new Map<string, Tally>(), host: new Map<string, Tally>() }
  for (const [callId, call] of projection.calls) {
    const { marks, entries } = reviewCall(call, analyses.get(callId) as Analysis, diffs.get(callId), summary)
    calls.set(callId, { call, marks })
    for (const entry of entries) addTo(tallies[entry.kind], entry, call)
  }
  for (const { suspects, entries } of commandChanges)
    for (const entry of entries) addTo(tallies.file, entry, suspects.at(-1) as Call)
  return {
    record,
    summary,
    context,
    calls,
    agents: projection.agents,
    marked: [...calls.values()].filter(({ marks }) => marks.length > 0).sort((a, b) => gravity(a) - gravity(b)),
    tallies: {
      file: [...tallies.file.values()],
      command: [...tallies.command.values()],
      host: [...tallies.host.values()],
    },
    events: () => verifiedEvents(source, half(tick, 1), record),
  }
}
