import { type ReactNode, useDeferredValue, useState } from 'react'
import type { ChangedFile } from '../../../shared/api/changes.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import { isBusy } from '../../components/session/status.ts'
import { attempt, useApi } from '../../data/api.ts'
import { useThrottled } from '../../data/throttled.ts'
import { Button } from '../../ui/Button.tsx'
import { dotted } from '../../ui/format.ts'
import { Banner, Empty, Pending } from '../../ui/states.tsx'
import { messages as auditMessages } from '../audit/messages.ts'
import { SessionCommits } from '../blame/Commits.tsx'
import { CommitDialog } from './CommitDialog.tsx'
import { FileCard } from './FileCard.tsx'
import { messages } from './messages.ts'
import { undoRevert } from './undo.ts'

const OPEN_AT_FIRST = 8
const DRAWN_AT_FIRST = 30
const LISTED_AT_FIRST = 100
const LISTED_MORE = 500

/** A screenful is drawn at once, and the rest in the background. */
function FileList({ session, files }: { session: SessionEntry; files: ChangedFile[] }): ReactNode {
  const drawn = useDeferredValue(Infinity, DRAWN_AT_FIRST)
  return (
    <ul className="flex flex-col gap-2.5">
      {files.slice(0, drawn).map((file, index) => (
        <FileCard key={file.path} session={session} file={file} startOpen={index < OPEN_AT_FIRST} />
      ))}
    </ul>
  )
}

export function ChangesTab({ session }: { session: SessionEntry }): ReactNode {
  const { id: sessionId, eventCounts: counts } = session
  // Listing reads every change, so it is asked for again only when files may have changed.
  const version = ['tool.result', 'changes.measured', 'changes.reverted', 'worktree.removed', 'session.resumed'].reduce(
    (sum, type) => sum + (counts[type] ?? 0),
    0,
  )
  const [limit, setLimit] = useState(LISTED_AT_FIRST)
  const query = useApi(
    'changes.list',
    { sessionId, version: useThrottled(version), limit },
    { keepPrevious: true, followEvents: false },
  )
  const commitEvents = ['changes.commit_made', 'changes.committed', 'worktree.landed', 'run.ended'].reduce(
    (sum, type) => sum + (counts[type] ?? 0),
    0,
  )
  const [committing, setCommitting] = useState<{ version: number; limit: number }>()
  if (!query.data) return <Pending query={query} />
  const { files, count, linesAdded, linesRemoved, measured, canCommit, worktree } = query.data
  const lastRevert = session.resumable ? session.undoable.at(-1) : undefined
  const whenIdle = { disabled: isBusy(session), title: isBusy(session) ? messages.whileBusy : undefined }
  return (
    <div className="flex min-h-0 flex-1 flex-col overflow-y-auto">
      <div className="column flex flex-col gap-3 py-3">
        <div className="flex items-center gap-2">
          <p className="min-w-0 flex-1 text-muted">
            {dotted(
              count > 0 && messages.changed(count),
              linesAdded + linesRemoved > 0 && `+${linesAdded} −${linesRemoved}`,
              count > files.length && messages.cut(files.length),
              worktree?.present && messages.worktree(worktree.branch),
            )}
          </p>
          {lastRevert !== undefined && (
            <Button {...whenIdle} onClick={() => void undoRevert(sessionId, lastRevert)}>
              {messages.undoLast}
            </Button>
          )}
          {worktree?.present && (
            <Button {...whenIdle} onClick={() => void attempt('changes.removeWorktree', { sessionId })}>
              {messages.removeWorktree}
            </Button>
          )}
          {canCommit && (
            <Button {...whenIdle} variant="primary" onClick={() => setCommitting({ version, limit: count })}>
              {messages.commit}
            </Button>
          )}
        </div>
        {worktree && !worktree.present && <Banner tone="neutral">{messages.worktreeGone(worktree.branch)}</Banner>}
        {!measured && <Banner tone="neutral">{messages.notMeasured}</Banner>}
        <SessionCommits sessionId={sessionId} version={commitEvents} />
        <FileList session={session} files={files} />
        {count > files.length && (
          <Button className="self-start" onClick={() => setLimit(files.length + LISTED_MORE)}>
            {auditMessages.showMore(count - files.length)}
          </Button>
        )}
      </div>
      {count === 0 && <Empty title={messages.none} hint={messages.noneHint} />}
      {committing && <CommitDialog session={session} listing={committing} onClose={() => setCommitting(undefined)} />}
    </div>
  )
}
