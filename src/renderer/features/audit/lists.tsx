import { type ReactNode, useState } from 'react'
import { isFromAuditFile } from '../../../shared/audit/record.ts'
import { isByCommand, type Mark, MARKS, type Overview, type TallyKind } from '../../../shared/audit/review.ts'
import { words } from '../../../shared/audit/words.ts'
import { decisionLabel } from '../../../shared/decisions.ts'
import type { Call, SessionEntry } from '../../../shared/views.ts'
import { messages as toolMessages } from '../../components/calls/messages.ts'
import { describeDecision, shortTarget } from '../../components/calls/wording.ts'
import { nameOfAgent } from '../../components/subagents/subagents.ts'
import { useApi } from '../../data/api.ts'
import { counted, Filter } from '../../ui/Filter.tsx'
import { formatCount } from '../../ui/format.ts'
import { LineCounts } from '../../ui/LineCounts.tsx'
import { Section } from '../../ui/Page.tsx'
import { ErrorBanner } from '../../ui/states.tsx'
import { showCall } from './actions.ts'
import { messages } from './messages.ts'
import { Marks, ROW, Target } from './parts.tsx'
import { Reviewable, ReviewFilter } from './reviewing.tsx'

const FIRST_ROWS = 8
const MORE_ROWS = 100

interface Slice {
  offset: number
  limit: number
}

/** The first few rows of a list, and more on request. */
function Rows({ total, renderSlice }: { total: number; renderSlice: (slice: Slice) => ReactNode }): ReactNode {
  const [slices, setSlices] = useState<Slice[]>([{ offset: 0, limit: FIRST_ROWS }])
  const shown = slices.reduce((sum, { limit }) => sum + limit, 0)
  return (
    <div className="card">
      {slices.map(renderSlice)}
      {shown < total && (
        <button
          type="button"
          className={`${ROW} text-accent`}
          onClick={() => setSlices([...slices, { offset: shown, limit: MORE_ROWS }])}
        >
          {messages.showMore(total - shown)}
        </button>
      )}
    </div>
  )
}

interface CallRowProps {
  session: SessionEntry
  call: Call
  /** In place of the call's decision. */
  note?: string
  children: ReactNode
}

function CallRow({ session, call, note, children }: CallRowProps): ReactNode {
  // Whoever decided in someone else's file was not "you".
  const decision = note ?? (isFromAuditFile(session) ? decisionLabel(call) : describeDecision(call).text)
  return (
    <button type="button" className={ROW} onClick={() => showCall(session.id, call)}>
      {children}
      <span
        title={decision}
        className={`max-w-[35%] shrink-0 truncate ${call.verdict === 'denied' ? 'text-bad' : 'text-muted'}`}
      >
        {decision}
      </span>
    </button>
  )
}

interface MarkFilter {
  mark?: Mark
  reviewed?: boolean
}

function MarkedSlice({ session, ...request }: Slice & MarkFilter & { session: SessionEntry }): ReactNode {
  const { data, error } = useApi('review.marked', { sessionId: session.id, ...request }, { keepPrevious: true })
  if (error) return <ErrorBanner error={error} />
  return data?.map((marked) => {
    const { call, marks, review } = marked
    const row = (
      <CallRow key={call.seq} session={session} call={call}>
        <Marks marks={marks} isReviewed={review !== undefined} />
        <span className="shrink-0 text-muted">{toolMessages.kinds[call.kind]}</span>
        <Target>{shortTarget(call, session.folder)}</Target>
      </CallRow>
    )
    if (isFromAuditFile(session)) return row
    return (
      <Reviewable key={call.seq} sessionId={session.id} marked={marked}>
        {row}
      </Reviewable>
    )
  })
}

export function WorthALook({ session, overview }: { session: SessionEntry; overview: Overview }): ReactNode {
  const [{ mark, reviewed }, setFilter] = useState<MarkFilter>({})
  const { marked } = overview
  const options = MARKS.flatMap((each) =>
    overview.marks[each] ? counted(each, overview.marks[each], words.mark[each]) : [],
  )
  // The overview counts each filter on its own, so choosing one clears the other.
  const filters = (
    <div className="flex gap-2">
      {(overview.reviewed > 0 || reviewed !== undefined) && (
        <ReviewFilter value={reviewed} onChange={(next) => setFilter({ reviewed: next })} />
      )}
      {marked > FIRST_ROWS && (
        <Filter
          label={messages.finding}
          all={messages.allMarks}
          value={mark}
          options={options}
          onChange={(next) => setFilter({ mark: next })}
        />
      )}
    </div>
  )
  const ofReview = reviewed ? overview.reviewed : marked - overview.reviewed
  const total = mark ? (overview.marks[mark] ?? 0) : reviewed === undefined ? marked : ofReview
  return (
    <Section title={messages.findings} action={filters}>
      {total > 0 ? (
        <Rows
          key={`${mark} ${reviewed}`}
          total={total}
          renderSlice={(slice) => (
            <MarkedSlice key={slice.offset} session={session} mark={mark} reviewed={reviewed} {...slice} />
          )}
        />
      ) : (
        <p className="text-muted">
          {overview.progress < 1
            ? '…'
            : session.toolCalls === 0
              ? messages.noCalls
              : marked > 0
                ? words.noneOfThose
                : words.nothingMarked}
        </p>
      )}
    </Section>
  )
}

function TallySlice({ session, ...request }: Slice & { session: SessionEntry; kind: TallyKind }): ReactNode {
  const { data, error } = useApi('review.tallies', { sessionId: session.id, ...request })
  if (error) return <ErrorBanner error={error} />
  return data?.map(({ name, calls, linesAdded, linesRemoved, last }) => (
    <CallRow
      key={name}
      session={session}
      call={last}
      note={isByCommand(request.kind, last) ? words.byCommand : undefined}
    >
      <Target>{name}</Target>
      {calls > 1 && <span className="shrink-0 text-xs text-muted tabular-nums">×{formatCount(calls)}</span>}
      {request.kind === 'command' && calls === 1 && last.outcome === 'failed' && (
        <span className="shrink-0 text-xs text-bad">{toolMessages.outcomes.failed}</span>
      )}
      <LineCounts added={linesAdded} removed={linesRemoved} />
      {last.agentId && (
        <span className="max-w-32 truncate text-xs text-muted">
          {messages.byAgent(nameOfAgent(last.agentId, last.agentName))}
        </span>
      )}
    </CallRow>
  ))
}

export function Tallies({
  session,
  kind,
  overview: { tallies },
}: {
  session: SessionEntry
  kind: TallyKind
  overview: Overview
}): ReactNode {
  const caveat = kind === 'file' && tallies.command > 0 && !session.eventCounts['changes.measured'] && (
    <p className="truncate text-xs text-muted">{messages.shellChanges}</p>
  )
  return (
    tallies[kind] > 0 && (
      <Section title={words.tally[kind]} action={caveat}>
        <Rows
          total={tallies[kind]}
          renderSlice={(slice) => <TallySlice key={slice.offset} session={session} kind={kind} {...slice} />}
        />
      </Section>
    )
  )
}
