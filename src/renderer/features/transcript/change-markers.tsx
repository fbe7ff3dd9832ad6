import type { ReactNode } from 'react'
import { oneLine, revealHidden } from '../../../shared/text.ts'
import { whoInView } from '../../components/calls/wording.ts'
import { isBusy } from '../../components/session/status.ts'
import { useApi } from '../../data/api.ts'
import { openSession } from '../../data/navigation.ts'
import { formatCompact } from '../../ui/format.ts'
import { messages as changeMessages } from '../changes/messages.ts'
import { undoRevert } from '../changes/undo.ts'
import { messages } from '../rewind/messages.ts'
import { Marker } from './markers.tsx'
import type { RowProps } from './row-props.ts'

function Link({ sessionId, seq, children }: { sessionId: string; seq: number; children: string }): ReactNode {
  return (
    <Marker>
      <button
        type="button"
        className="rounded text-accent hover:underline"
        onClick={() => openSession(sessionId, { seq })}
      >
        {children}
      </button>
    </Marker>
  )
}

export function Rewound({ sessionId, event: { data } }: RowProps<'session.rewound'>): ReactNode {
  const target = useApi('events.get', { sessionId, seq: data.toSeq }, { followEvents: false }).data?.event
  const prompt = target?.type === 'user.message_submitted' ? target.data.content : ''
  return (
    <Link sessionId={sessionId} seq={data.toSeq}>
      {messages.rewoundTo(revealHidden(oneLine(prompt, 60)))}
    </Link>
  )
}

export function Forked({ event: { data } }: RowProps<'session.forked'>): ReactNode {
  return (
    <Link sessionId={data.fromSessionId} seq={data.seq}>
      {(data.summarised ? messages.summarised : messages.forked)(data.title)}
    </Link>
  )
}

export function Compacted({ event: { data } }: RowProps<'context.compacted'>): ReactNode {
  return (
    <Marker>
      {messages.compacted(data.tokensRemoved && data.tokensRemoved > 0 ? formatCompact(data.tokensRemoved) : null)}
    </Marker>
  )
}

export function Reverted({ sessionId, row: { seq }, event: { data } }: RowProps<'changes.reverted'>): ReactNode {
  const session = useApi('sessions.get', { sessionId }).data
  return (
    <Marker>
      {(data.undoes ? messages.undid : messages.reverted)(
        whoInView(),
        revealHidden(data.paths[0] ?? ''),
        data.paths.length,
      )}
      {session?.resumable && session.undoable.includes(seq) && !isBusy(session) && (
        <button
          type="button"
          className="ml-2 rounded text-accent hover:underline"
          onClick={() => void undoRevert(sessionId, seq)}
        >
          {changeMessages.undo}
        </button>
      )}
    </Marker>
  )
}

export function CommitMade({ event: { data } }: RowProps<'changes.commit_made'>): ReactNode {
  const subject = revealHidden(oneLine(data.subject, 80))
  return <Marker>{messages.commitMade(data.commit.slice(0, 8), subject, data.certain)}</Marker>
}

export function Committed({ event: { data } }: RowProps<'changes.committed'>): ReactNode {
  return <Marker>{messages.committed(whoInView(), data.paths.length, data.commit.slice(0, 8))}</Marker>
}
