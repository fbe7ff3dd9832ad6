import { type ReactNode, useState } from 'react'
import type { RewindPreview } from '../../shared/api/workbench.ts'
import { FileLabel } from '../changes/FileLabel.tsx'
import { offerDraft } from '../composer/draft-inbox.ts'
import { useAction, useApi } from '../data/api.ts'
import { openSession } from '../navigation.ts'
import { Button } from '../ui/Button.tsx'
import { Check } from '../ui/Check.tsx'
import { Dialog, DialogActions } from '../ui/Dialog.tsx'
import { common } from '../ui/messages.ts'
import { ErrorBanner, Pending } from '../ui/states.tsx'
import { messages } from './messages.ts'

const FILES_SHOWN = 200

function Files({ files }: Pick<RewindPreview, 'files'>): ReactNode {
  return (
    <ul tabIndex={0} className="min-h-0 overflow-y-auto rounded-lg border border-line px-3 py-1.5">
      {files.slice(0, FILES_SHOWN).map((file) => (
        <li key={file.path} className="flex items-center gap-2 py-0.5">
          <FileLabel file={file} />
          {file.blocked && <span className="shrink-0 text-xs text-warn">{messages.stays}</span>}
        </li>
      ))}
      {files.length > FILES_SHOWN && <li className="text-muted">{messages.moreFiles(files.length - FILES_SHOWN)}</li>}
    </ul>
  )
}

export function RewindDialog({
  sessionId,
  seq,
  onClose,
}: {
  sessionId: string
  seq: number
  onClose: () => void
}): ReactNode {
  const query = useApi('history.preview', { forSession: sessionId, seq })
  const rewinding = useAction('history.rewind')
  const [withFiles, setWithFiles] = useState(true)
  const preview = query.data

  async function rewind(prompt: string): Promise<void> {
    await rewinding.mutateAsync({ sessionId, seq, files: withFiles && preview?.files.length !== 0 })
    offerDraft(sessionId, prompt)
    onClose()
    openSession(sessionId, { seq: 'end' })
  }

  return (
    <Dialog title={messages.rewindTo} onClose={onClose}>
      {preview ? <p>{messages.forgets(preview.prompts)}</p> : <Pending query={query} />}
      {preview?.files.length === 0 && <p className="text-muted">{messages.noFiles}</p>}
      {preview?.files[0] && (
        <>
          <Check
            label={messages.alsoFiles(preview.files.filter(({ blocked }) => !blocked).length)}
            checked={withFiles}
            onChange={setWithFiles}
          />
          <Files files={preview.files} />
        </>
      )}
      <ErrorBanner error={rewinding.error} />
      <DialogActions>
        <Button onClick={onClose}>{common.cancel}</Button>
        {/* A failure is shown from `rewinding.error`. */}
        <Button
          variant="primary"
          disabled={!preview || rewinding.isPending}
          onClick={() => void rewind(preview?.prompt ?? '').catch(() => {})}
        >
          {rewinding.isPending ? messages.rewinding : messages.rewind}
        </Button>
      </DialogActions>
    </Dialog>
  )
}
