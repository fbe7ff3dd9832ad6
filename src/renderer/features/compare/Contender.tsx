import type { ReactNode } from 'react'
import type { ChangedFile } from '../../../shared/api/changes.ts'
import { MAIN_AGENT, type SessionEntry } from '../../../shared/views.ts'
import { CallLine } from '../../components/calls/CallLine.tsx'
import { DiffView } from '../../components/content/DiffView.tsx'
import { AgentMark } from '../../components/session/AgentMark.tsx'
import { messages as sessionMessages } from '../../components/session/messages.ts'
import { isBusy, statusOf } from '../../components/session/status.ts'
import { amountOf, costHint, costMessages, creditsOf } from '../../components/usage/cost.ts'
import { useSessionUsage } from '../../components/usage/session-usage.ts'
import { attempt, useApi } from '../../data/api.ts'
import { useAgentName } from '../../data/launchers.ts'
import { openSession } from '../../data/navigation.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { dotted, formatCompact, formatCount, formatDuration } from '../../ui/format.ts'
import { Banner, Pending } from '../../ui/states.tsx'
import { FileLabel } from '../changes/FileLabel.tsx'
import { QuestionBar } from '../questions/QuestionBar.tsx'
import { RequestBar } from '../requests/RequestBar.tsx'
import { messages } from './messages.ts'

const FILES_SHOWN = 12
const ROWS_SEARCHED = 20

type Props = { session: SessionEntry }

function Section({ title, children }: { title: ReactNode; children: ReactNode }): ReactNode {
  return (
    <section className="flex min-w-0 flex-col gap-1.5 border-t border-line p-3">
      <h3 className="text-xs font-medium text-muted">{title}</h3>
      {children}
    </section>
  )
}

const Nothing = ({ session }: Props): ReactNode => (
  <p className="text-muted">{isBusy(session) ? messages.noneYet : messages.none}</p>
)

function Figures({ session }: Props): ReactNode {
  const { id: sessionId, tokens, toolCalls, decisions } = session
  const usage = useSessionUsage(session)?.total
  const timeline = useApi('timeline.view', { sessionId, span: 1 }).data
  const figures = [
    [messages.time, formatDuration(timeline ? timeline.length - timeline.totals.waiting : null), messages.timeHint],
    [
      messages.calls,
      dotted(formatCount(toolCalls), decisions.denied > 0 && messages.denied(formatCount(decisions.denied))),
    ],
    [messages.tokensIn, tokens.input === null ? '–' : formatCompact(tokens.input)],
    [messages.tokensOut, tokens.output === null ? '–' : formatCompact(tokens.output)],
    [costMessages.cost, dotted(amountOf(usage), creditsOf(usage)) || '–', costHint(usage)],
  ]
  return (
    <dl className="grid grid-cols-2 gap-2 border-t border-line p-3">
      {figures.map(([name, value, hint]) => (
        <div key={name} title={hint}>
          <dt className="text-xs text-muted">{name}</dt>
          <dd className="font-semibold tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  )
}

function Reply({ session }: Props): ReactNode {
  const page = { sessionId: session.id, agentId: MAIN_AGENT, before: ROWS_SEARCHED, after: 0 }
  const replies = useApi('transcript.page', page).data?.items.flatMap(({ event: { type, data } }) =>
    type === 'assistant.message_completed' && data.content ? data.content : [],
  )
  const reply = replies?.at(-1)
  return (
    <Section title={messages.reply}>
      {reply ? (
        <p className="line-clamp-6 wrap-anywhere whitespace-pre-wrap">{reply}</p>
      ) : (
        <Nothing session={session} />
      )}
    </Section>
  )
}

function Commands({ session }: Props): ReactNode {
  const { id: sessionId, folder } = session
  const query = useApi('trials.commands', { sessionId })
  return (
    <Section title={messages.commands}>
      {!query.data && <Pending query={query} />}
      {query.data?.length === 0 && <Nothing session={session} />}
      <div className="@container -mx-3 max-h-56 overflow-y-auto">
        {query.data?.map((call) => (
          <CallLine
            key={call.callId}
            call={call}
            folder={folder}
            onSelect={() => openSession(sessionId, { tab: 'tools', callId: call.callId, seq: call.seq })}
          />
        ))}
      </div>
    </Section>
  )
}

function FileDiff({ sessionId, file }: { sessionId: string; file: ChangedFile }): ReactNode {
  const enabled = !file.recordedOnly && !file.omitted
  const diff = useApi('diffs.get', { sessionId, version: file.version }, { enabled, followEvents: false }).data
  return (
    <div className="overflow-hidden rounded-lg border border-line">
      <div className="flex bg-panel px-2 py-1">
        <FileLabel file={file} />
      </div>
      {diff && <DiffView diff={diff} />}
    </div>
  )
}

function Changes({ session }: Props): ReactNode {
  const { id: sessionId, eventCounts: counts } = session
  const version = (counts['changes.measured'] ?? 0) + (counts['changes.reverted'] ?? 0) + (counts['run.ended'] ?? 0)
  const query = useApi(
    'changes.list',
    { sessionId, version, limit: FILES_SHOWN },
    { keepPrevious: true, followEvents: false },
  )
  const { files = [], count = 0, linesAdded, linesRemoved } = query.data ?? {}
  return (
    <Section title={dotted(messages.changes, count > 0 && `+${linesAdded} −${linesRemoved}`)}>
      {query.data ? count === 0 && <Nothing session={session} /> : <Pending query={query} />}
      {files.map((file) => (
        <FileDiff key={file.path} sessionId={sessionId} file={file} />
      ))}
      {count > FILES_SHOWN && <p className="text-xs text-muted">{messages.more(count - FILES_SHOWN)}</p>}
    </Section>
  )
}

function Column({ session }: Props): ReactNode {
  const { id: sessionId, status, model, archived, error } = session
  const name = dotted(useAgentName(session.agent), model)
  async function keep(): Promise<void> {
    if (await attempt('trials.keep', { sessionId })) openSession(sessionId, { tab: 'review' })
  }
  return (
    <article
      aria-label={name}
      className="row-span-5 grid min-w-0 grid-cols-1 grid-rows-subgrid rounded-xl border border-line"
    >
      <header className="flex flex-col gap-2 p-3">
        <h2 title={name} className="flex items-center gap-2 text-base font-semibold">
          <AgentMark agent={session.agent} isNamed />
          <span className="truncate">{name}</span>
        </h2>
        <div className="flex flex-wrap items-center gap-1.5">
          <Badge tone={statusOf(session).tone}>{statusOf(session).label}</Badge>
          {session.partlyGated && <Badge tone="warn">{sessionMessages.partlyGated}</Badge>}
          <Button size="small" className="ml-auto" onClick={() => openSession(sessionId)}>
            {messages.open}
          </Button>
          {archived ? (
            <Badge>{messages.dropped}</Badge>
          ) : (
            <Button size="small" variant="primary" onClick={() => void keep()}>
              {messages.keep}
            </Button>
          )}
        </div>
        {status === 'failed' && error && <Banner tone="bad">{error.message}</Banner>}
        <RequestBar sessionId={sessionId} />
        <QuestionBar session={session} />
      </header>
      <Figures session={session} />
      <Reply session={session} />
      <Commands session={session} />
      <Changes session={session} />
    </article>
  )
}

export function Contender({ sessionId }: { sessionId: string }): ReactNode {
  const query = useApi('sessions.get', { sessionId })
  return query.data ? (
    <Column session={query.data} />
  ) : (
    <div className="row-span-5">
      <Pending query={query} />
    </div>
  )
}
