import { type KeyboardEvent, type ReactNode, useEffect, useId, useMemo, useRef, useState } from 'react'
import { VList, type VListHandle } from 'virtua'
import type { FileBlame } from '../../../shared/api/blame.ts'
import { oneLine, revealHidden } from '../../../shared/text.ts'
import { describeDecision } from '../../components/calls/wording.ts'
import { AgentMark, agentShade } from '../../components/session/AgentMark.tsx'
import { agentName } from '../../data/agent-names.ts'
import { Badge } from '../../ui/Badge.tsx'
import { dotted, formatDate, formatDateTime } from '../../ui/format.ts'
import { Empty } from '../../ui/states.tsx'
import { showCall } from '../audit/actions.ts'
import { Code } from './Code.tsx'
import { messages } from './messages.ts'
import { openBlame, useQuestion } from './question.ts'
import { Signer } from './Signer.tsx'

const PAGE_LINES = 20

function Details({ blame, at }: { blame: FileBlame; at: number }): ReactNode {
  const line = blame.lines[at]
  if (!line) return <p className="text-muted">{messages.pointAtLine}</p>
  const [author, commit] = [blame.authors[line.author ?? -1], blame.commits[line.commit ?? -1]]
  return (
    <>
      <p className="flex items-center gap-2">
        <span className="shrink-0 font-semibold">{messages.line(at + 1)}</span>
        <span className="truncate text-muted">
          {author
            ? dotted(agentName(author.session.agent), author.model, formatDateTime(author.call.calledAt))
            : messages.nobody}
        </span>
        {author && <Signer session={author.session} />}
        {author && !line.certain && (
          <Badge tone="warn" hint={messages.inferredNote}>
            {messages.inferred}
          </Badge>
        )}
      </p>
      {author && <p className="truncate">{revealHidden(oneLine(author.prompt ?? messages.noPrompt, 400))}</p>}
      {author && (
        <p className="truncate text-muted">
          {dotted(author.call.toolName, describeDecision(author.call, 'a person').text)}
        </p>
      )}
      <p className="truncate text-muted">
        {commit
          ? dotted(commit.commit.slice(0, 8), revealHidden(commit.subject), commit.author, formatDate(commit.time))
          : messages.uncommitted}
      </p>
    </>
  )
}

export function FileView({ blame }: { blame: FileBlame }): ReactNode {
  const { lines, authors, commits, root } = blame
  const id = useId()
  const list = useRef<VListHandle>(null)
  const [start] = useState(useQuestion.getState().line)
  const [cursor, setCursor] = useState(start || -1)
  useEffect(() => {
    list.current?.scrollToIndex(start, { align: 'center' })
  }, [start])
  const summary = useMemo(() => {
    const sessions = new Set(authors.map(({ session }) => session.id)).size
    const written = lines.filter(({ author }) => author !== null)
    const inferred = written.filter(({ certain }) => !certain).length
    return dotted(
      messages.share(written.length, lines.length),
      sessions > 0 && messages.sessions(sessions),
      inferred > 0 && messages.inferredCount(inferred),
    )
  }, [authors, lines])
  if (lines.length === 0) return <Empty title={messages.emptyFile} />

  function open(at: number): void {
    const [author, commit] = [authors[lines[at]?.author ?? -1], commits[lines[at]?.commit ?? -1]]
    useQuestion.setState({ line: at })
    if (author) showCall(author.session.id, author.call)
    else if (commit && root) openBlame(commit.commit, root)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const steps = {
      ArrowDown: 1,
      ArrowUp: -1,
      PageDown: PAGE_LINES,
      PageUp: -PAGE_LINES,
      Home: -Infinity,
      End: Infinity,
    }
    const step = steps[event.key as keyof typeof steps] as number | undefined
    if (event.key === 'Enter') open(cursor)
    if (step === undefined) return
    event.preventDefault()
    const next = Math.max(0, Math.min(lines.length - 1, cursor + step))
    setCursor(next)
    list.current?.scrollToIndex(next, { align: 'nearest' })
  }

  return (
    <>
      <output className="block truncate px-6 py-2 text-muted">{summary}</output>
      <VList
        ref={list}
        role="listbox"
        tabIndex={0}
        aria-label={messages.lines}
        aria-activedescendant={cursor < 0 ? undefined : id + cursor}
        keepMounted={cursor < 0 ? [] : [cursor]}
        onKeyDown={onKeyDown}
        data={lines}
        className="min-h-0 flex-1"
      >
        {(line, at) => {
          const [author, commit, above] = [authors[line.author ?? -1], commits[line.commit ?? -1], lines[at - 1]]
          const isFirst = above?.author !== line.author || (!author && above?.commit !== line.commit)
          const color = author && agentShade(author.session.agent, [0.55, 0.14], [0.75, 0.12])
          return (
            <div
              key={at}
              id={id + at}
              role="option"
              aria-selected={at === cursor}
              onPointerMove={() => setCursor(at)}
              // Selecting text ends in a click too.
              onClick={() => getSelection()?.isCollapsed !== false && open(at)}
              className={`flex pr-4 pl-6 text-code aria-selected:bg-hover ${author || commit ? 'cursor-pointer' : ''} ${isFirst ? 'shadow-[inset_0_1px_var(--color-line)]' : ''}`}
            >
              <span className="w-2/7 max-w-80 shrink-0 truncate pr-2 text-muted select-none">
                {isFirst && author && (
                  <>
                    <AgentMark agent={author.session.agent} size="small" />
                    <span className="font-medium text-ink">
                      {author.session.signer && ` (${author.session.signerName ?? author.session.signer.slice(0, 8)})`}
                    </span>{' '}
                    <span className="text-ink">
                      {revealHidden(oneLine(author.prompt ?? author.session.title, 100))}
                    </span>
                  </>
                )}
                {isFirst &&
                  !author &&
                  (commit ? dotted(commit.author, revealHidden(commit.subject)) : messages.uncommitted)}
              </span>
              <span
                style={{ borderColor: color ?? 'transparent' }}
                className={`w-4 shrink-0 border-l-3 pl-1 select-none ${line.certain ? '' : 'border-dotted'}`}
              >
                {author && !line.certain && <span aria-label={messages.inferred}>?</span>}
              </span>
              <span
                style={{ width: `${String(lines.length).length}ch` }}
                className="mr-3 shrink-0 text-right font-mono text-muted select-none"
              >
                {at + 1}
              </span>
              <Code blame={blame} at={at} />
            </div>
          )
        }}
      </VList>
      <div aria-live="polite" className="h-24 shrink-0 border-t border-line bg-panel px-6 py-2">
        <Details blame={blame} at={cursor} />
      </div>
    </>
  )
}
