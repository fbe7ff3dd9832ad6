import { Code, Columns2, RefreshCw, SquareTerminal } from 'lucide-react'
import { type ReactNode, useCallback, useMemo, useRef, useState } from 'react'
import { VList, type VListHandle } from 'virtua'
import type { Review, ReviewFile } from '../../../shared/api/landing.ts'
import { revealHidden } from '../../../shared/text.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import { isBusy } from '../../components/session/status.ts'
import { attempt, useAction, useApi } from '../../data/api.ts'
import { useDraft } from '../../data/draft.ts'
import { useThrottled } from '../../data/throttled.ts'
import { Button } from '../../ui/Button.tsx'
import { useShowDialog } from '../../ui/Dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { dotted } from '../../ui/format.ts'
import { Banner, Empty, Pending } from '../../ui/states.tsx'
import { toast, toastFailure } from '../../ui/toast.ts'
import { CommentBox } from './DiffLines.tsx'
import { FileReview } from './FileReview.tsx'
import { FileTree } from './FileTree.tsx'
import { LandDialog, sendPrompt } from './LandDialog.tsx'
import { messages } from './messages.ts'
import { commentsPrompt, useNotes } from './notes.ts'

/** The events after which the folder or its commits may differ. */
const CHANGING = /^(?:changes\.|worktree\.|run\.ended)/

function Commits({ commits }: Pick<Review, 'commits'>): ReactNode {
  return (
    <details className="shrink-0 border-t border-line pt-1.5">
      <summary className="rounded text-muted hover:text-ink">{messages.commitCount(commits.length)}</summary>
      <ul className="max-h-40 overflow-y-auto">
        {commits.map(({ commit, subject }) => (
          <li key={commit} title={subject} className="truncate text-xs leading-5">
            <code className="text-muted">{commit.slice(0, 7)}</code> {revealHidden(subject)}
          </li>
        ))}
      </ul>
    </details>
  )
}

function Reviewing({
  session,
  review,
  onShown,
}: {
  session: SessionEntry
  review: Review
  onShown: () => void
}): ReactNode {
  const { id: sessionId } = session
  const { base, from, behind, fetches, commits, whole } = review
  const [notes, changeNotes] = useNotes(sessionId)
  const layout = useDraft('review-layout')
  const [filter, setFilter] = useState('')
  const list = useRef<VListHandle>(null)
  const showDialog = useShowDialog()
  const updating = useAction('landing.update')
  const files = useMemo(
    () => review.files.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase())),
    [review.files, filter],
  )
  const split = layout.text !== ''
  const isViewed = ({ path, version }: ReviewFile): boolean => notes.viewed.get(path) === version
  const sum = (field: 'linesAdded' | 'linesRemoved'): number =>
    review.files.reduce((total, file) => total + file[field], 0)
  const written = notes.comments.filter(({ text }) => text.trim())
  const orphans = whole ? notes.comments.filter(({ path }) => !review.files.some((file) => file.path === path)) : []
  const viewedCount = review.files.filter(isViewed).length
  const refused = behind > 0 && updating.data?.conflicts.length ? updating.data : undefined
  const isEmpty = review.files.length === 0
  const whenIdle = {
    disabled: isBusy(session) || updating.isPending,
    title: isBusy(session) ? messages.whileBusy : undefined,
  }
  const showLanding = (): void => showDialog((close) => <LandDialog session={session} onClose={close} />)

  const update = (): void =>
    updating.mutate(
      { sessionId },
      {
        onSuccess({ conflicts, merged, notFetched }) {
          if (notFetched) toast(notFetched, 'bad')
          else if (!merged && conflicts.length === 0) toast(messages.upToDate)
        },
        onError: toastFailure,
      },
    )

  async function resolve(): Promise<void> {
    const prompt = await attempt('landing.offerConflicts', { sessionId })
    if (prompt === undefined) return
    updating.reset()
    if (prompt) await sendPrompt(sessionId, prompt)
  }

  async function send(): Promise<void> {
    const prompt = commentsPrompt(written)
    changeNotes({ comments: [] })
    await sendPrompt(sessionId, prompt)
  }

  return (
    <div className="flex min-h-0 flex-1 flex-col gap-2 px-6 pt-3">
      <div className="flex flex-wrap items-center justify-end gap-x-1 gap-y-1.5">
        <p className="min-w-40 flex-1 text-muted">
          {dotted(
            base ? messages.against(base) : messages.since(from.slice(0, 7)),
            whole &&
              !isEmpty &&
              `${messages.fileCount(review.files.length)} · +${sum('linesAdded')} −${sum('linesRemoved')}`,
            viewedCount > 0 && messages.viewedCount(viewedCount),
          )}
        </p>
        <Button
          variant="quiet"
          size="icon"
          className="aria-pressed:bg-accent-soft aria-pressed:text-accent"
          aria-label={messages.sideBySide}
          aria-pressed={split}
          onClick={() => layout.setText(split ? '' : 'split')}
        >
          <Columns2 size={16} />
        </Button>
        <Button
          variant="quiet"
          size="icon"
          aria-label={messages.editor}
          onClick={() => void attempt('files.openEditor', { sessionId })}
        >
          <Code size={16} />
        </Button>
        <Button
          variant="quiet"
          size="icon"
          aria-label={messages.terminal}
          onClick={() => void attempt('files.openTerminal', { sessionId })}
        >
          <SquareTerminal size={16} />
        </Button>
        {fetches && (
          <Button
            {...whenIdle}
            variant="quiet"
            size="icon"
            aria-label={messages.fetchAndUpdate}
            title={whenIdle.title ?? messages.fetchAndUpdate}
            onClick={update}
          >
            <RefreshCw size={16} className={updating.isPending ? 'motion-safe:animate-spin' : ''} />
          </Button>
        )}
        {written.length > 0 && (
          <Button className="ml-1" onClick={() => void send()}>
            {messages.sendComments(written.length)}
          </Button>
        )}
        {base && !isEmpty && (
          <Button {...whenIdle} className="ml-1" variant="primary" onClick={showLanding}>
            {messages.land}
          </Button>
        )}
      </div>
      {base && behind > 0 && (
        <Banner
          tone={refused ? 'warn' : 'neutral'}
          action={
            <Button {...whenIdle} size="small" onClick={refused ? () => void resolve() : update}>
              {refused ? messages.offer : messages.update}
            </Button>
          }
        >
          {refused
            ? messages.updateConflicts(refused.base, refused.conflicts.map(revealHidden))
            : messages.behind(base, behind)}
        </Banner>
      )}
      {orphans.map((comment, index) => (
        <CommentBox
          key={index}
          isOutdated
          comment={comment}
          comments={notes.comments}
          onChange={(comments) => changeNotes({ comments })}
        />
      ))}
      {isEmpty ? (
        <Empty title={messages.none} hint={messages.noneHint(base)}>
          {base && (
            <Button
              title={messages.cleanUpHint}
              disabled={whenIdle.disabled}
              onClick={() => void attempt('landing.cleanUp', { sessionId })}
            >
              {messages.cleanUp}
            </Button>
          )}
        </Empty>
      ) : (
        <div className="flex min-h-0 flex-1 gap-3">
          <div className="flex w-32 shrink-0 flex-col gap-1.5 @2xl:w-44 @5xl:w-56">
            <TextField
              hideLabel
              type="search"
              label={messages.filter}
              placeholder={messages.filter}
              value={filter}
              onChange={setFilter}
            />
            <FileTree files={files} isViewed={isViewed} onSelect={(index) => list.current?.scrollToIndex(index)} />
            {notes.comments.length === 0 && <p className="text-xs text-muted">{messages.commentHint}</p>}
            {commits.length > 0 && <Commits commits={commits} />}
          </div>
          {files.length === 0 ? (
            <Empty title={messages.noMatch} />
          ) : (
            <VList
              ref={list}
              data={files}
              itemSize={200}
              role="group"
              tabIndex={0}
              aria-label={messages.diffs}
              className="min-w-0 flex-1"
            >
              {(file) => (
                <FileReview
                  key={file.path}
                  {...{ sessionId, from, file, split, notes, onShown }}
                  onNotes={changeNotes}
                />
              )}
            </VList>
          )}
        </div>
      )}
    </div>
  )
}

export function ReviewTab({ session }: { session: SessionEntry }): ReactNode {
  const { id: sessionId, eventCounts } = session
  const changes = Object.entries(eventCounts).reduce((sum, [type, count]) => sum + (CHANGING.test(type) ? count : 0), 0)
  // The first screenful comes alone, and the rest once a diff of it shows.
  const [whole, setWhole] = useState(false)
  const query = useApi(
    'review.get',
    { sessionId, whole, version: String(useThrottled(changes)) },
    { keepPrevious: true, followEvents: false },
  )
  const { data } = query
  const isCut = data !== undefined && 'whole' in data && !data.whole
  const onShown = useCallback(() => (isCut ? setWhole(true) : undefined), [isCut])
  // Files that were only touched can fill the first screenful, and then no diff shows.
  if (isCut && !whole && data.files.length === 0) setWhole(true)
  if (!data || (isCut && data.files.length === 0)) return <Pending query={query} />
  if ('removed' in data) return <Empty title={messages.removed} hint={messages.removedHint} />
  return <Reviewing session={session} review={data} onShown={onShown} />
}
