import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import { whoInView } from '../../components/calls/wording.ts'
import { Markdown } from '../../components/content/Markdown.tsx'
import { LongText } from '../../components/content/progressive.tsx'
import { useUnfolded } from '../../components/paging/unfolded.ts'
import { formatDateTime, formatElapsed } from '../../ui/format.ts'
import { messages as historyMessages } from '../rewind/messages.ts'
import { PromptActions } from '../rewind/PromptActions.tsx'
import { useIsRewound } from '../rewind/rewound.ts'
import { Attached } from './Attached.tsx'
import { messages } from './messages.ts'
import type { RowProps } from './row-props.ts'

const BUBBLE = 'relative rounded-xl border border-line bg-panel px-3.5 py-2.5'

export function Prompt({ sessionId, row, event: { data, timestamp } }: RowProps<'user.message_submitted'>): ReactNode {
  const rewound = useIsRewound(sessionId, row.seq)
  return (
    <div title={formatDateTime(Date.parse(timestamp))} className={`group ${BUBBLE}`}>
      <h2 className="sr-only">{whoInView()}</h2>
      {rewound && <p className="caption">{historyMessages.rewound}</p>}
      {data.delivery && <p className="caption">{messages.delivery[data.delivery]}</p>}
      <LongText className="text-base" text={data.content} />
      {data.attachments?.map((attachment, index) => (
        <Attached key={index} sessionId={sessionId} attachment={attachment} />
      ))}
      {data.delivery !== 'steering' && <PromptActions sessionId={sessionId} seq={row.seq} prompt={data.content} />}
    </div>
  )
}

export function Brief({ event: { data } }: RowProps<'subagent.started'>): ReactNode {
  return (
    <div className={BUBBLE}>
      <h2 className="caption">{messages.brief(data.agentName)}</h2>
      <LongText className="text-base" text={data.brief ?? ''} />
    </div>
  )
}

export const thoughtLabel = (ms: number | undefined): string =>
  ms === undefined ? messages.thought : messages.thoughtFor(formatElapsed(Math.max(1000, ms)))

export function Reasoning({
  foldKey,
  label,
  children,
}: {
  foldKey: number
  label: string
  children: ReactNode
}): ReactNode {
  const [open, toggle] = useUnfolded(foldKey)
  return (
    <div className="text-muted not-last:mb-2">
      <button
        type="button"
        aria-expanded={open}
        onClick={toggle}
        className="flex items-center gap-1 rounded hover:text-ink"
      >
        <ChevronRight size={13} className={open ? 'rotate-90' : ''} />
        {label}
      </button>
      {open && <div className="ml-1.5 border-l-2 border-line pl-3">{children}</div>}
    </div>
  )
}

/** Takes back the outer margins of the Markdown inside it. */
export const REPLY_TEXT = '-my-2 flow-root'

export function Reply({ row, event: { data } }: RowProps<'assistant.message_completed'>): ReactNode {
  return (
    <>
      {data.reasoning && (
        <Reasoning foldKey={row.seq} label={thoughtLabel(data.reasoningMs)}>
          <Markdown text={data.reasoning} />
        </Reasoning>
      )}
      {data.content.trim() && (
        <div className={REPLY_TEXT}>
          <Markdown text={data.content} />
        </div>
      )}
      {data.interrupted && <p className="mt-2 text-xs text-muted">{messages.cutShort}</p>}
    </>
  )
}
