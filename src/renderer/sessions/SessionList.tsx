import { memo, type ReactNode, useMemo, useRef } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import type { WaitingRequest } from '../../shared/api/requests.ts'
import type { SessionEntry } from '../../shared/views.ts'
import { useApi } from '../data/api.ts'
import { openSession, useNavigation } from '../navigation.ts'
import { messages as requestMessages } from '../requests/messages.ts'
import { Dot } from '../ui/Badge.tsx'
import { useNow } from '../ui/clock.ts'
import { Elapsed } from '../ui/Elapsed.tsx'
import { baseName, dotted, formatCount } from '../ui/format.ts'
import { rove } from '../ui/roving.ts'
import { ErrorState } from '../ui/states.tsx'
import { groupSessions } from './groups.ts'
import { loadMoreSessions, refreshSessions, useSessionList } from './list.ts'
import { messages, SOURCE_NAMES } from './messages.ts'
import { STATUS_TONES } from './status.ts'

const LOAD_AHEAD_PX = 1200

function describe({ source, status, error, toolCalls, linesAdded, linesRemoved }: SessionEntry): string {
  const origin = SOURCE_NAMES[source]
  if (origin) return messages.importedFrom(origin)
  if (status !== 'completed' && status !== 'running') return error?.message ?? messages.status[status]
  if (toolCalls === 0) return messages.status[status]
  return dotted(
    messages.calls(formatCount(toolCalls)),
    linesAdded + linesRemoved > 0 && `+${linesAdded} −${linesRemoved}`,
  )
}

const SessionItem = memo(function SessionItem({
  session,
  request,
}: {
  session: SessionEntry
  request?: WaitingRequest
}) {
  const current = useNavigation((now) => now.sessionId === session.id)
  const status = request ? 'waiting' : session.status
  return (
    <button
      type="button"
      aria-current={current ? 'page' : undefined}
      onClick={() => openSession(session.id)}
      className="group grid w-full grid-cols-[auto_1fr] items-center gap-x-2 rounded-lg px-2 py-1.5 text-left hover:bg-hover aria-[current]:bg-accent-soft"
    >
      <Dot tone={STATUS_TONES[status]} label={messages.status[status]} />
      <span className="truncate group-aria-[current]:font-semibold">{session.title || messages.untitled}</span>
      <span className="col-start-2 truncate text-xs text-muted">
        {request ? (
          <>
            {requestMessages.wants[request.kind]} · <Elapsed since={request.askedAt} />
          </>
        ) : (
          dotted(session.source === 'demo' ? messages.demo : baseName(session.folder ?? ''), describe(session))
        )}
      </span>
    </button>
  )
})

export function SessionList(): ReactNode {
  const { active, recent, error } = useSessionList()
  const requests = useApi('requests.list', {}).data
  const now = useNow(60_000)
  const list = useRef<VirtualizerHandle>(null)
  const rows = useMemo(
    () => groupSessions(active, recent ?? [], new Set(requests?.map(({ sessionId }) => sessionId)), now),
    [active, recent, requests, now],
  )
  function loadNearEnd(offset: number): void {
    if (list.current && list.current.scrollSize - offset - list.current.viewportSize < LOAD_AHEAD_PX) loadMoreSessions()
  }
  return (
    <div
      role="presentation"
      onKeyDown={(event) => event.key.startsWith('Arrow') && rove(event, 'button', 'column')}
      className="min-h-0 flex-1 overflow-y-auto px-3 [overflow-anchor:none]"
    >
      {error ? <ErrorState error={error} onRetry={refreshSessions} /> : null}
      {recent && rows.length === 0 && <p className="px-2 py-4 text-muted">{messages.none}</p>}
      <Virtualizer ref={list} data={rows} itemSize={50} onScroll={loadNearEnd}>
        {(row) =>
          'group' in row ? (
            <h2 key={row.group} className="caption px-2 pt-4 pb-1.5">
              {dotted(messages.groups[row.group], row.group === 'waiting' && String(row.count))}
            </h2>
          ) : (
            <div key={row.id} className="pb-0.5">
              <SessionItem session={row} request={requests?.find(({ sessionId }) => sessionId === row.id)} />
            </div>
          )
        }
      </Virtualizer>
    </div>
  )
}
