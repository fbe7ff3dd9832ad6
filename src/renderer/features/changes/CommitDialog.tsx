import { type ReactNode, useState } from 'react'
import type { ChangedFile } from '../../../shared/api/changes.ts'
import { revealHidden } from '../../../shared/text.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import { useAction, useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { Check } from '../../ui/Check.tsx'
import { Dialog, DialogActions } from '../../ui/Dialog.tsx'
import { TextArea } from '../../ui/fields.tsx'
import { common } from '../../ui/messages.ts'
import { ErrorBanner, Pending } from '../../ui/states.tsx'
import { toast } from '../../ui/toast.ts'
import { messages } from './messages.ts'

interface Props {
  session: SessionEntry
  onClose: () => void
}

function CommitForm({ session, files, onClose }: Props & { files: ChangedFile[] }): ReactNode {
  const committing = useAction('changes.commit')
  const [message, setMessage] = useState(session.title)
  // A secret file, or one that may not be the agent's, goes in only if the person ticks it.
  const [leftOut, setLeftOut] = useState(
    () => new Set(files.filter(({ secret, certain }) => secret || !certain).map(({ path }) => path)),
  )
  const paths = files.map(({ path }) => path).filter((path) => !leftOut.has(path))

  function done(made: { commit: string } | null): void {
    if (!made) return
    toast(messages.committed(made.commit.slice(0, 8)))
    onClose()
  }

  return (
    <Dialog title={messages.commitTitle} onClose={onClose}>
      <TextArea
        className="shrink-0"
        label={messages.commitMessage}
        hint={messages.commitHint}
        value={message}
        onChange={setMessage}
      />
      <div className="flex min-h-0 flex-col gap-1 overflow-y-auto font-mono text-code">
        {files.map(({ path }) => (
          <Check
            key={path}
            label={revealHidden(path)}
            checked={!leftOut.has(path)}
            onChange={() => setLeftOut(leftOut.symmetricDifference(new Set([path])))}
          />
        ))}
      </div>
      <ErrorBanner error={committing.error} />
      <DialogActions>
        <Button onClick={onClose}>{common.cancel}</Button>
        <Button
          variant="primary"
          disabled={committing.isPending || paths.length === 0 || !message.trim()}
          onClick={() => committing.mutate({ sessionId: session.id, message, paths }, { onSuccess: done })}
        >
          {messages.commitCount(paths.length)}
        </Button>
      </DialogActions>
    </Dialog>
  )
}

/** It asks for every file, since the tab may list only the first. */
export function CommitDialog({
  listing,
  ...props
}: Props & { listing: { version: number; limit: number } }): ReactNode {
  const query = useApi('changes.list', { sessionId: props.session.id, ...listing }, { followEvents: false })
  if (query.data) return <CommitForm {...props} files={query.data.files.filter(({ recordedOnly }) => !recordedOnly)} />
  return (
    <Dialog title={messages.commitTitle} onClose={props.onClose}>
      <Pending query={query} />
    </Dialog>
  )
}
