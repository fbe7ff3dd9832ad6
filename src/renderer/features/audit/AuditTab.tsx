import type { ReactNode } from 'react'
import { type Overview, TALLY_KINDS } from '../../../shared/audit/review.ts'
import { words } from '../../../shared/audit/words.ts'
import { DECISION_CLASSES, type SessionEntry } from '../../../shared/views.ts'
import { decisionName } from '../../components/calls/wording.ts'
import { useApi } from '../../data/api.ts'
import { formatCount } from '../../ui/format.ts'
import { Pending } from '../../ui/states.tsx'
import { AgentWork } from './AgentWork.tsx'
import { Tallies, WorthALook } from './lists.tsx'
import { messages } from './messages.ts'
import { RecordBanner } from './RecordBanner.tsx'

function Totals({ session, overview }: { session: SessionEntry; overview?: Overview }): ReactNode {
  const classes = DECISION_CLASSES.filter((name) => name === 'denied' || session.decisions[name] > 0)
  const files = overview?.progress === 1 ? overview.tallies.file : overview?.tallies.file || undefined
  const figures = [
    { label: words.toolCalls(session.toolCalls), value: session.toolCalls },
    ...classes.map((name) => ({ label: decisionName(name).toLowerCase(), value: session.decisions[name] })),
    { label: words.filesChanged(files), value: files },
  ]
  return (
    <dl className="grid grid-cols-[repeat(auto-fit,minmax(6.5rem,1fr))] gap-2.5">
      {figures.map(({ label, value }) => (
        <div key={label} className="flex flex-col-reverse justify-end rounded-lg border border-line px-3 py-2">
          <dt className="text-muted">{label}</dt>
          <dd className="text-xl font-semibold tabular-nums">{value === undefined ? '…' : formatCount(value)}</dd>
        </div>
      ))}
    </dl>
  )
}

/** Below this many events, the review finishes too quickly to be worth a progress note. */
const LONG_SESSION = 2000

export function AuditTab({ session }: { session: SessionEntry }): ReactNode {
  const query = useApi('review.overview', { sessionId: session.id })
  const overview = query.data
  const isFarBehind = overview && (1 - overview.progress) * session.events > LONG_SESSION && overview.progress < 0.99
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="column flex flex-col gap-4 py-4">
        <RecordBanner session={session} overview={overview} />
        <Totals session={session} overview={overview} />
        {isFarBehind && <output className="text-muted">{messages.reading(Math.floor(overview.progress * 100))}</output>}
        {overview && !query.error ? <WorthALook session={session} overview={overview} /> : <Pending query={query} />}
        <AgentWork session={session} />
        {overview &&
          TALLY_KINDS.map((kind) => <Tallies key={kind} session={session} kind={kind} overview={overview} />)}
      </div>
    </div>
  )
}
