import { type ReactNode, use, useLayoutEffect } from 'react'
import { useShallow } from 'zustand/shallow'
import type { TranscriptRow } from '../../../shared/views.ts'
import { StreamingMarkdown } from '../../components/content/Markdown.tsx'
import { UnfoldedRows } from '../../components/paging/unfolded.ts'
import type { Draft } from '../../data/live-reducer.ts'
import { useLive } from '../../data/live.ts'
import { EMPTY_SPLIT } from '../../ui/markdown-blocks.ts'
import { messages } from './messages.ts'
import { Reasoning, REPLY_TEXT, thoughtLabel } from './speech.tsx'

function DraftRow({ draft: { reasoning, text, afterSeq, seq, startedAt, answeredAt } }: { draft: Draft }): ReactNode {
  const unfolded = use(UnfoldedRows)
  // Stored rows are keyed by their `seq`, so a draft's key is negative.
  const foldKey = -afterSeq
  useLayoutEffect(() => {
    // Reasoning that is being read stays open in the stored row.
    if (seq !== null && unfolded.has(foldKey)) unfolded.add(seq)
  }, [unfolded, foldKey, seq])
  return (
    <div data-draft className="column flow-root pt-3">
      {reasoning !== EMPTY_SPLIT && (
        <Reasoning
          foldKey={foldKey}
          label={answeredAt === null ? messages.thinking : thoughtLabel(answeredAt - startedAt)}
        >
          <StreamingMarkdown split={reasoning} />
        </Reasoning>
      )}
      {text !== EMPTY_SPLIT && (
        <div className={REPLY_TEXT}>
          <StreamingMarkdown split={text} />
        </div>
      )}
    </div>
  )
}

/** The agent's replies that `rows` do not hold yet. Each one leaves in the same draw that brings its row. */
export function Drafts({ agentId, rows }: { agentId: string; rows: TranscriptRow[] }): ReactNode {
  const lastSeq = rows.at(-1)?.seq ?? 0
  const lastReply = rows.findLast(({ event }) => event.type === 'assistant.message_completed')?.seq ?? 0
  const drafts = useLive(
    useShallow((live) =>
      live.drafts.filter(
        (draft) => draft.agentId === agentId && draft.afterSeq >= lastReply && (draft.seq ?? Infinity) > lastSeq,
      ),
    ),
  )
  return drafts.map((draft) => <DraftRow key={draft.afterSeq} draft={draft} />)
}
