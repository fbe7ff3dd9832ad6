import { type ReactNode, useMemo, useState } from 'react'
import { isFromAuditFile } from '../../../shared/audit/record.ts'
import type { EventLine, SessionEntry } from '../../../shared/views.ts'
import { LongText } from '../../components/content/progressive.tsx'
import { CopyButton } from '../../components/CopyButton.tsx'
import { PagedList } from '../../components/paging/PagedList.tsx'
import { useUnfolded } from '../../components/paging/unfolded.ts'
import { attempt, invoke, useApi } from '../../data/api.ts'
import { openSession, useNavigation } from '../../data/navigation.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { Check } from '../../ui/Check.tsx'
import { counted, Filter } from '../../ui/Filter.tsx'
import { formatBytes, formatTime } from '../../ui/format.ts'
import { Empty, Pending } from '../../ui/states.tsx'
import { eraseEvents } from '../audit/actions.ts'
import { messages as auditMessages } from '../audit/messages.ts'
import { useWithholding } from '../audit/withheld.ts'
import { messages } from './messages.ts'

function EventActions({ sessionId, seq }: { sessionId: string; seq: number }): ReactNode {
  const isWithheld = useWithholding(sessionId).withhold.includes(seq)
  return (
    <div className="mx-3 mb-2 flex items-center justify-between gap-2">
      <Check
        label={messages.withhold}
        checked={isWithheld}
        onChange={(on) => void attempt('withheld.change', { sessionId, [on ? 'add' : 'remove']: [seq] })}
      />
      <Button variant="danger" size="small" onClick={() => void eraseEvents(sessionId, [seq])}>
        {auditMessages.erase}
      </Button>
    </div>
  )
}

function WholeEvent({ sessionId, seq }: { sessionId: string; seq: number }): ReactNode {
  const query = useApi('events.get', { sessionId, seq }, { settled: () => true })
  const json = useMemo(() => query.data && JSON.stringify(query.data.event, null, 2), [query.data])
  if (json === undefined) return <Pending query={query} />
  if (json === null) return <p className="px-3 pb-2 text-muted">{messages.withheld}</p>
  return (
    <div className="relative mx-3 mb-2 rounded-lg border border-line bg-panel py-2 pr-9 pl-3">
      <CopyButton className="absolute top-1 right-1" text={() => json} />
      <LongText className="terminal" text={json} />
    </div>
  )
}

function EventRow({ sessionId, line }: { sessionId: string; line: EventLine }): ReactNode {
  const [open, toggle] = useUnfolded(line.seq)
  const isWithheld = useWithholding(sessionId).withhold.includes(line.seq)
  const isGone = line.bytes === 0
  return (
    <div className="mx-3 border-b border-line">
      <button
        type="button"
        aria-expanded={open}
        onClick={toggle}
        className="flex h-7 w-full items-center gap-3 px-3 text-left text-xs text-muted tabular-nums hover:bg-panel"
      >
        <span className="min-w-7 shrink-0 text-right">{line.seq}</span>
        <span className="hidden shrink-0 @xl:block">{formatTime(Date.parse(line.timestamp ?? ''))}</span>
        <span className="w-50 shrink-0 truncate font-mono text-code text-ink">{line.type}</span>
        <span className="flex-1 truncate font-mono">{line.excerpt}</span>
        {isWithheld && !isGone && <Badge tone="warn">{messages.toWithhold}</Badge>}
        {isGone ? <Badge>{messages.gone}</Badge> : <span className="shrink-0">{formatBytes(line.bytes)}</span>}
      </button>
      {open && <WholeEvent sessionId={sessionId} seq={line.seq} />}
      {open && !isGone && !isFromAuditFile({ id: sessionId }) && <EventActions sessionId={sessionId} seq={line.seq} />}
    </div>
  )
}

export function EventsTab({ session }: { session: SessionEntry }): ReactNode {
  const sessionId = session.id
  const target = useNavigation((now) => now.target)
  const [chosen, choose] = useState<string>()
  // A jump to an event must find it whatever its type.
  const type = target ? undefined : chosen
  return (
    <>
      <div className="flex shrink-0 items-center justify-between gap-3 border-b border-line px-6 py-2">
        <Filter
          label={messages.type}
          all={messages.allTypes}
          value={type}
          options={Object.keys(session.eventCounts)
            .sort()
            .map((name) => counted(name, session.eventCounts[name] ?? 0))}
          onChange={(next) => {
            choose(next)
            openSession(sessionId)
          }}
        />
        <p className="shrink-0 text-muted">{messages.total(session.events)}</p>
      </div>
      <PagedList
        key={type}
        session={session}
        label={messages.list}
        target={target}
        rowHeight={29}
        source={{ load: (page) => invoke('events.page', { sessionId, type, ...page }) }}
        renderRow={(line) => <EventRow sessionId={sessionId} line={line} />}
        empty={<Empty title={messages.none} />}
      />
    </>
  )
}
