import { SquareArrowOutUpRight } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import type { ReviewFile } from '../../../shared/api/landing.ts'
import { revealHidden } from '../../../shared/text.ts'
import { attempt, useApi } from '../../data/api.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { Check } from '../../ui/Check.tsx'
import { LineCounts } from '../../ui/LineCounts.tsx'
import { Pending } from '../../ui/states.tsx'
import { DiffLines } from './DiffLines.tsx'
import { messages } from './messages.ts'
import type { ChangeNotes, Notes } from './notes.ts'

const LINE_HEIGHT = 19
const MOST_RESERVED_LINES = 400

interface FileReviewProps {
  sessionId: string
  from: string
  file: ReviewFile
  split: boolean
  notes: Notes
  onNotes: ChangeNotes
  /** Its diff is there, or it needs none. */
  onShown: () => void
}

const Note = ({ children }: { children: string }): ReactNode => <p className="px-3 py-2 text-muted">{children}</p>

export function FileReview({ sessionId, from, file, split, notes, onNotes, onShown }: FileReviewProps): ReactNode {
  const { path, oldPath, version, change, linesAdded, linesRemoved, committed } = file
  const viewed = notes.viewed.get(path) === version
  const query = useApi(
    'reviewDiffs.get',
    { sessionId, from, path, oldPath, version },
    { enabled: !viewed, keepPrevious: true, followEvents: false },
  )
  const isShown = viewed || !query.isPending
  useEffect(() => (isShown ? onShown() : undefined), [isShown, onShown])

  function mark(checked: boolean): void {
    const marks = new Map(notes.viewed)
    if (checked) marks.set(path, version)
    else marks.delete(path)
    onNotes({ viewed: marks })
  }

  function body(): ReactNode {
    const { data } = query
    // About the room that the diff will take, so that the list neither jumps nor loads files that are out of view.
    const minHeight = Math.min(linesAdded + linesRemoved + 6, MOST_RESERVED_LINES) * LINE_HEIGHT
    if (!data)
      return (
        <div style={{ minHeight }}>
          <Pending query={query} />
        </div>
      )
    if ('omitted' in data) return <Note>{messages.omitted[data.omitted]}</Note>
    if (!data.diff) return <Note>{messages.noLines}</Note>
    return (
      <DiffLines
        {...{ path, diff: data.diff, comments: notes.comments }}
        split={split && change === 'modified'}
        onChange={(comments) => onNotes({ comments })}
      />
    )
  }

  return (
    <div className="pb-2.5">
      <section aria-label={path} className="divide-y divide-line overflow-clip rounded-xl border border-line">
        <div className="sticky top-0 z-1 flex h-9 items-center gap-2 bg-panel pr-1 pl-3 whitespace-nowrap">
          <h2 title={path} className="truncate font-mono text-code">
            {revealHidden(path)}
          </h2>
          <span className="flex-1 font-mono text-code">
            {change !== 'modified' && (
              <span className="mr-2 font-sans text-muted @max-2xl:hidden">{messages.kinds[change]}</span>
            )}
            <LineCounts added={linesAdded} removed={linesRemoved} />
          </span>
          <Badge tone={committed ? 'good' : 'neutral'}>{committed ? messages.committed : messages.uncommitted}</Badge>
          <Check label={messages.viewed} checked={viewed} onChange={mark} />
          <Button
            variant="quiet"
            size="icon"
            disabled={change === 'deleted'}
            aria-label={messages.openFile(path)}
            onClick={() => void attempt('files.openEditor', { sessionId, reference: path, inRepository: true })}
          >
            <SquareArrowOutUpRight size={14} />
          </Button>
        </div>
        {!viewed && oldPath && <Note>{messages.renamedFrom(revealHidden(oldPath))}</Note>}
        {!viewed && body()}
      </section>
    </div>
  )
}
