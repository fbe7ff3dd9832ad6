// Every report is made from the events as they pass verification, and never from the derived tables.
import type { ExportOptions, Verification } from '../../../shared/audit/record.ts'
import { type MarkedCall, MARKS, type Tally, type TallyKind } from '../../../shared/audit/review.ts'
import type { DocketEvent, SessionContext, StoredEvent } from '../../../shared/events/index.ts'
import { MemoryProjection } from '../../../shared/projection/memory.ts'
import { type Agent, type Call, type SessionSummary, TARGET_LIMIT } from '../../../shared/views.ts'
import { Reviews } from '../../ledger/reviews.ts'
import { analyseCall } from '../../policy/findings/analyse.ts'
import { holdsMask } from '../../secrets/mask.ts'
import type { Connection } from '../../store/connection.ts'
import { half, type Tick } from '../../platform/progress.ts'
import {
  type Analysis,
  changesByCommands,
  type CommandChanges,
  auditCall,
  RUN_BOUNDS,
  type TallyEntry,
  withCredential,
} from '../../ledger/call-audit.ts'
import { verifiedEvents } from './events.ts'
import { describeCall } from '../../agents/registry.ts'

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
  /** By `callId`, the targets that a `Call` has only the start of. */
  longTargets: Map<string, string>
  /** Each prompt, the main agent's last words before the next, and the ends of runs. */
  exchanges: DocketEvent[]
  /** Reads the events again, for content too large to keep in memory. Throws if the chain has changed. */
  events(): Generator<StoredEvent>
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

function addExchange(exchanges: DocketEvent[], event: DocketEvent): void {
  const isReply = event.type === 'assistant.message_completed' && event.data.content.trim() !== ''
  if (event.parentId || !(isReply || event.type === 'user.message_submitted' || event.type === 'run.ended')) return
  if (isReply && exchanges.at(-1)?.type === event.type) exchanges.pop()
  exchanges.push(event)
}

const gravity = ({ marks: [gravest] }: MarkedCall): number => MARKS.findIndex((mark) => mark === gravest)

export async function buildReport(
  db: Connection,
  sessionId: string,
  options: ExportOptions,
  tick: Tick,
): Promise<Report> {
  const source = { db, sessionId, options }
  const projection = new MemoryProjection(sessionId, describeCall)
  const { summary } = projection
  const analyses = new Map<string, Analysis>()
  const reviews = new Reviews()
  const diffs = new Map<string, string>()
  const commandChanges: CommandChanges[] = []
  const longTargets = new Map<string, string>()
  const exchanges: DocketEvent[] = []
  let runCallIds: string[] = []
  let context: SessionContext | undefined
  const events = verifiedEvents(source, options.format === 'csv' || options.format === 'md' ? tick : half(tick, 0))
  let next = events.next()
  for (; !next.done; next = events.next()) {
    const { seq, event } = next.value
    projection.add(event, seq)
    if (event.type === 'session.started') context ??= event.data
    if (event.type === 'finding.reviewed') reviews.add(event)
    addExchange(exchanges, event)
    if (event.type === 'tool.called') {
      const { callId } = event.data
      const action = describeCall(summary.agent, event.data)
      if (action.target.length > TARGET_LIMIT) longTargets.set(callId, action.target)
      analyses.set(callId, await analyseCall(action, summary.folder))
      runCallIds.push(callId)
    }
    if ((event.type === 'tool.called' || event.type === 'tool.result') && holdsMask(JSON.stringify(event.data))) {
      const analysis = analyses.get(event.data.callId)
      if (analysis) analyses.set(event.data.callId, withCredential(analysis))
    }
    if (event.type === 'tool.result' && event.data.diff) diffs.set(event.data.callId, event.data.diff)
    if (event.type === 'changes.measured') {
      const runCalls = (event.data.callIds ?? runCallIds).flatMap((callId) => projection.calls.get(callId) ?? [])
      commandChanges.push(changesByCommands(event.data.files, runCalls, summary.folder))
    }
    if (RUN_BOUNDS.includes(event.type)) runCallIds = []
  }
  const record = next.value
  summary.id = record.sessionId ?? sessionId

  const calls = new Map<string, MarkedCall>()
  const tallies = { file: new Map<string, Tally>(), command: new Map<string, Tally>(), host: new Map<string, Tally>() }
  for (const [callId, call] of projection.calls) {
    const { marks, entries } = auditCall(call, analyses.get(callId) as Analysis, diffs.get(callId), summary)
    calls.set(callId, { call, marks, review: reviews.of(call, marks) })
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
    longTargets,
    exchanges,
    events: () => verifiedEvents(source, half(tick, 1), record),
  }
}
