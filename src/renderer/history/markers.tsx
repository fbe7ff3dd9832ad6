import type { ReactNode } from 'react'
import { revealHidden } from '../../shared/text.ts'
import { openSession } from '../navigation.ts'
import { Marker } from '../transcript/markers.tsx'
import type { RowProps } from '../transcript/row-props.ts'
import { formatCompact } from '../ui/format.ts'
import { messages } from './messages.ts'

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
  return (
    <Link sessionId={sessionId} seq={data.toSeq}>
      {messages.rewoundTo(data.toSeq)}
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

export function Reverted({ event: { data } }: RowProps<'changes.reverted'>): ReactNode {
  return <Marker>{messages.reverted(revealHidden(data.paths[0] ?? ''), data.paths.length)}</Marker>
}

export function Committed({ event: { data } }: RowProps<'changes.committed'>): ReactNode {
  return <Marker>{messages.committed(data.paths.length, data.commit.slice(0, 8))}</Marker>
}

export function WorktreeRemoved({ event: { data } }: RowProps<'worktree.removed'>): ReactNode {
  return <Marker>{messages.worktreeRemoved(data.branch)}</Marker>
}
