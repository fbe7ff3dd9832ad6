import { X } from 'lucide-react'
import { Fragment, type ReactNode, useEffect, useMemo, useState } from 'react'
import { clip, revealHidden } from '../../../shared/text.ts'
import { Coloured } from '../../components/content/Coloured.tsx'
import { highlightLines, type Token } from '../../components/content/highlight.ts'
import { Button } from '../../ui/Button.tsx'
import { rove } from '../../ui/roving.ts'
import { messages } from './messages.ts'
import type { Comment } from './notes.ts'
import { type Hunk, type Line, readHunks, sideBySide } from './rows.ts'

const FIRST_LINES = 400
const QUOTED_CHARACTERS = 300
const LOOKS = { added: ['+', 'bg-good-soft'], removed: ['−', 'bg-bad-soft'], context: ['', ''] }

/** Each side of a hunk is coloured as one text, so that a string or comment can span lines. */
function useColours(hunks: Hunk[], path: string): Map<Line, Token[]> | undefined {
  const [colours, setColours] = useState<Map<Line, Token[]>>()
  useEffect(() => {
    const sides = hunks.flatMap(({ lines }) => [lines.filter(({ old }) => old), lines.filter(({ fresh }) => fresh)])
    let isWanted = true
    void (async () => {
      const found = new Map<Line, Token[]>()
      for (const side of sides) {
        const tokens =
          isWanted &&
          (await highlightLines(
            side.map(({ text }) => revealHidden(text)),
            path,
          ))
        if (!tokens) return
        for (const [index, ofLine] of tokens.entries()) if (side[index]) found.set(side[index], ofLine)
      }
      if (isWanted) setColours(found)
    })()
    return () => void (isWanted = false)
  }, [hunks, path])
  return colours
}

interface CommentsProps {
  comments: Comment[]
  onChange: (comments: Comment[]) => void
}

export function CommentBox(
  props: CommentsProps & { comment: Comment; isNew?: boolean; isOutdated?: boolean },
): ReactNode {
  const { comment, comments, onChange, isNew, isOutdated } = props
  const drop = (): void => onChange(comments.filter((each) => each !== comment))
  return (
    <div className="flex items-start gap-1 border-y border-line bg-panel p-2">
      <div className="flex min-w-0 flex-1 flex-col gap-1">
        {isOutdated && (
          <p className="truncate text-xs text-muted">
            {comment.path} · {messages.outdated(comment.line)}: <code>{comment.code}</code>
          </p>
        )}
        <textarea
          autoFocus={isNew && !comment.text}
          aria-label={messages.comment}
          placeholder={messages.comment}
          className="field field-sizing-content w-full resize-none"
          value={comment.text}
          onChange={({ target }) =>
            onChange(comments.map((each) => (each === comment ? { ...each, text: target.value } : each)))
          }
          onKeyDown={(event) => {
            event.stopPropagation()
            if (event.key === 'Escape' && !comment.text) drop()
          }}
        />
      </div>
      <Button variant="quiet" size="icon" aria-label={messages.dropComment} onClick={drop}>
        <X size={14} />
      </Button>
    </div>
  )
}

const placeOf = ({ old, fresh, text }: Line): Pick<Comment, 'line' | 'old' | 'code'> => ({
  line: fresh ?? old ?? 0,
  old: fresh === undefined,
  code: clip(text, QUOTED_CHARACTERS),
})

function isOn(comment: Comment, line: Line): boolean {
  const place = placeOf(line)
  return comment.line === place.line && comment.old === place.old && comment.code === place.code
}

/** One file's diff. A line's number is the button that comments on it. `comments` are those of all files. */
export function DiffLines(props: CommentsProps & { path: string; diff: string; split: boolean }): ReactNode {
  const { path, diff, split, comments, onChange } = props
  const [limit, setLimit] = useState(FIRST_LINES)
  const [latest, setLatest] = useState<Line>()
  const { hunks, total } = useMemo(() => readHunks(diff, limit), [diff, limit])
  const colours = useColours(hunks, path)
  const own = comments.filter((comment) => comment.path === path)
  const unplaced = own.filter((comment) => !hunks.some(({ lines }) => lines.some((line) => isOn(comment, line))))

  function comment(line: Line): void {
    setLatest(line)
    if (!own.some((each) => isOn(each, line))) onChange([...comments, { path, ...placeOf(line), text: '' }])
  }

  function cell(line: Line | undefined, number: number | undefined): ReactNode {
    if (!line) return <div className="bg-panel" />
    const [sign, tint] = LOOKS[line.kind]
    const place = placeOf(line)
    return (
      <div className={`terminal flex min-w-0 pr-2 ${tint}`}>
        <button
          type="button"
          data-line
          tabIndex={line === hunks[0]?.lines[0] ? 0 : -1}
          aria-label={messages.commentOn(place.line, place.old)}
          title={messages.commentOn(place.line, place.old)}
          className="flex min-w-10 shrink-0 justify-end pr-1 text-muted select-none hover:bg-accent hover:text-on-accent"
          onClick={() => comment(line)}
        >
          {number}
        </button>
        <span className="w-5 shrink-0 text-center select-none">{sign}</span>
        <span className="min-h-lh min-w-0">
          <Coloured tokens={colours?.get(line)} plain={revealHidden(line.text)} />
        </span>
      </div>
    )
  }

  const boxes = (...lines: (Line | undefined)[]): ReactNode =>
    own.map((each, index) => {
      const line = lines.find((one) => one && isOn(each, one))
      return line && <CommentBox key={index} comment={each} isNew={line === latest} {...{ comments, onChange }} />
    })

  return (
    <div role="presentation" onKeyDown={(event) => rove(event, '[data-line]', 'column')}>
      {unplaced.map((each, index) => (
        <CommentBox key={index} comment={each} isOutdated={total <= limit} {...{ comments, onChange }} />
      ))}
      {hunks.map(({ header, lines }, at) => (
        <div key={header}>
          {at > 0 && <p className="truncate bg-panel px-3 font-mono text-code text-muted">{revealHidden(header)}</p>}
          {split
            ? sideBySide(lines).map(([left, right], index) => (
                <Fragment key={index}>
                  <div className="grid grid-cols-2 divide-x divide-line">
                    {cell(left, left?.old)}
                    {cell(right, right?.fresh)}
                  </div>
                  {boxes(left, right)}
                </Fragment>
              ))
            : lines.map((line, index) => (
                <Fragment key={index}>
                  {cell(line, line.fresh ?? line.old)}
                  {boxes(line)}
                </Fragment>
              ))}
        </div>
      ))}
      {total > limit && (
        <Button size="small" className="m-2" onClick={() => setLimit(limit * 4)}>
          {messages.moreLines(total - limit)}
        </Button>
      )}
    </div>
  )
}
