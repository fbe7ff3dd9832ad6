import { Fragment, type ReactNode, useState } from 'react'
import type { LedgerFilter, LedgerRow } from '../../../shared/audit/review.ts'
import { revealHidden } from '../../../shared/text.ts'
import { DecisionBadge } from '../../components/calls/DecisionBadge.tsx'
import { messages as toolMessages } from '../../components/calls/messages.ts'
import { shortTarget } from '../../components/calls/wording.ts'
import { AgentMark } from '../../components/session/AgentMark.tsx'
import { messages as sessionMessages } from '../../components/session/messages.ts'
import { projectName } from '../../components/session/status.ts'
import { nameOfAgent } from '../../components/subagents/subagents.ts'
import { useApi } from '../../data/api.ts'
import { openSession } from '../../data/navigation.ts'
import { Badge } from '../../ui/Badge.tsx'
import { dotted, formatDate, formatTime } from '../../ui/format.ts'
import { common } from '../../ui/messages.ts'
import { Pending } from '../../ui/states.tsx'
import { showCall } from '../audit/actions.ts'
import { Marks, ROW, Target } from '../audit/parts.tsx'
import { Reviewable } from '../audit/reviewing.tsx'
import { messages } from './messages.ts'

const PAGE_ROWS = 100

const groupOf = (row?: LedgerRow): string | undefined => row && `${formatDate(row.call.calledAt)} ${row.session.id}`

const turnOf = (row?: LedgerRow): string => `${groupOf(row)} ${row?.call.promptSeq}`

function Heading({ row: { session, signer, project, branch, call } }: { row: LedgerRow }): ReactNode {
  return (
    <button
      type="button"
      className={`${ROW} bg-panel hover:bg-hover!`}
      onClick={() => openSession(session.id, { tab: 'audit' })}
    >
      <AgentMark agent={session.agent} size="small" />
      <span className="truncate font-semibold">{session.title || sessionMessages.untitled}</span>
      {signer && <Badge tone="accent">{sessionMessages.signedBy(signer.label)}</Badge>}
      {session.source !== 'live' && (
        <Badge tone={session.source === 'demo' ? 'warn' : 'neutral'}>
          {session.source === 'demo' ? sessionMessages.demo : sessionMessages.status.imported}
        </Badge>
      )}
      <span className="ml-auto max-w-[50%] shrink-0 truncate text-xs text-muted">
        {dotted(projectName(project), branch, formatDate(call.calledAt))}
      </span>
    </button>
  )
}

function Prompt({ row: { session, call, prompt } }: { row: LedgerRow }): ReactNode {
  if (!prompt || call.promptSeq === null) return null
  const place = { tab: 'transcript', agentId: null, seq: call.promptSeq }
  return (
    <button type="button" title={prompt} className={`${ROW} text-muted`} onClick={() => openSession(session.id, place)}>
      <span className="shrink-0 text-xs text-accent">{messages.prompt}</span>
      <span className="truncate">{revealHidden(prompt)}</span>
    </button>
  )
}

function Line({ row: { session, signer, call, marks, review } }: { row: LedgerRow }): ReactNode {
  return (
    <button type="button" className={ROW} onClick={() => showCall(session.id, call)}>
      <span className="shrink-0 text-xs text-muted tabular-nums">{formatTime(call.calledAt)}</span>
      <span className="w-11 shrink-0 whitespace-nowrap text-muted">{toolMessages.kinds[call.kind]}</span>
      <Target>{shortTarget(call, session.folder)}</Target>
      {call.agentId && (
        <span className="max-w-24 truncate text-xs text-muted">{nameOfAgent(call.agentId, call.agentName)}</span>
      )}
      {call.outcome === 'failed' && <span className="shrink-0 text-xs text-bad">{toolMessages.outcomes.failed}</span>}
      <Marks
        isReviewed={review !== undefined}
        marks={marks.filter((mark) => mark !== 'denied' || call.verdict !== 'denied')}
      />
      <span className="flex max-w-[30%] shrink-0">
        <DecisionBadge call={call} person={signer && 'a person'} />
      </span>
    </button>
  )
}

/** The page of calls that follows the row `above`, grouped by session, day and prompt. It draws the next on request. */
export function Rows({ filter, above }: { filter: LedgerFilter; above?: LedgerRow }): ReactNode {
  const [wantsMore, setWantsMore] = useState(false)
  const query = useApi('ledger.page', { filter, below: above?.cursor, limit: PAGE_ROWS + 1 }, { keepPrevious: true })
  if (!query.data) return <Pending query={query} />
  const rows = query.data.slice(0, PAGE_ROWS)
  return (
    <>
      {rows.map((row, index) => (
        <Fragment key={row.cursor[1]}>
          {groupOf(row) !== groupOf(rows[index - 1] ?? above) && <Heading row={row} />}
          {turnOf(row) !== turnOf(rows[index - 1] ?? above) && <Prompt row={row} />}
          <Reviewable sessionId={row.session.id} marked={row}>
            <Line row={row} />
          </Reviewable>
        </Fragment>
      ))}
      {query.data.length > PAGE_ROWS &&
        (wantsMore ? (
          <Rows filter={filter} above={rows.at(-1)} />
        ) : (
          <button type="button" className={`${ROW} text-accent`} onClick={() => setWantsMore(true)}>
            {common.more}
          </button>
        ))}
    </>
  )
}
