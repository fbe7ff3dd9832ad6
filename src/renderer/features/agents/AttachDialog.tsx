import { type ReactNode, useState } from 'react'
import type { AgentStatus } from '../../../shared/api/attach.ts'
import { ATTACH_MODES } from '../../../shared/attach.ts'
import { DiffView } from '../../components/content/DiffView.tsx'
import { messages as sessionMessages } from '../../components/session/messages.ts'
import { useAction, useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { Dialog, DialogActions } from '../../ui/Dialog.tsx'
import { Select } from '../../ui/fields.tsx'
import { common } from '../../ui/messages.ts'
import { ErrorBanner, Loading } from '../../ui/states.tsx'
import { toast } from '../../ui/toast.ts'
import { messages } from './messages.ts'

function RolePicker({ decide, onChange }: { decide: boolean; onChange: (decide: boolean) => void }): ReactNode {
  return (
    <fieldset className="grid shrink-0 grid-cols-2 gap-2">
      <legend className="sr-only">{messages.role}</legend>
      {(['guard', 'decide'] as const).map((role) => (
        <label
          key={role}
          className="grid grid-cols-[auto_1fr] content-start items-center gap-x-2 rounded-lg border border-line p-2.5 font-medium has-checked:border-accent has-checked:bg-accent-soft"
        >
          <input
            type="radio"
            name="role"
            className="size-4 accent-accent"
            checked={decide === (role === 'decide')}
            onChange={() => onChange(role === 'decide')}
          />
          {messages[role]}
          <span className="col-start-2 text-xs font-normal text-muted">{messages[`${role}Hint`]}</span>
        </label>
      ))}
    </fieldset>
  )
}

interface AttachDialogProps {
  status: AgentStatus
  detaching: boolean
  onClose: () => void
}

/** Shows the change to the agent's settings. Only the native dialog that follows can agree to it. */
export function AttachDialog({ status, detaching, onClose }: AttachDialogProps): ReactNode {
  const { agent, name } = status
  const [decide, setDecide] = useState(status.decide)
  const [mode, setMode] = useState(status.mode ?? 'ask')
  const change = { agent, options: detaching ? undefined : { decide, mode: decide ? mode : undefined } }
  const preview = useApi('attach.preview', change, { keepPrevious: true })
  const apply = useAction('attach.apply')

  function onSuccess(): void {
    if (preview.data?.length) toast(detaching ? messages.detached(name) : messages.attached(name))
    onClose()
  }

  return (
    <Dialog wide title={detaching ? messages.detachTitle(name) : messages.attachTitle(name)} onClose={onClose}>
      {detaching ? (
        <p className="text-muted">{messages.detachHint}</p>
      ) : (
        <RolePicker decide={decide} onChange={setDecide} />
      )}
      {decide && !detaching && (
        <Select
          label={messages.mode}
          value={mode}
          options={ATTACH_MODES.map((value) => ({ value, label: sessionMessages.modes[value] }))}
          onChange={setMode}
        />
      )}
      {preview.isPending && <Loading />}
      {preview.data?.length === 0 && <p className="text-muted">{messages.noFileChanges}</p>}
      {preview.data?.map(({ path, diff }) => (
        <div key={path} className="flex min-h-0 flex-col overflow-hidden rounded-lg border border-line">
          <p className="border-b border-line bg-panel px-3 py-1.5 font-mono text-xs wrap-anywhere">{path}</p>
          <section aria-label={path} tabIndex={0} className="overflow-y-auto py-1 -outline-offset-2">
            <DiffView diff={diff} />
          </section>
        </div>
      ))}
      <ErrorBanner error={preview.error ?? apply.error} />
      <DialogActions>
        <Button onClick={onClose}>{common.cancel}</Button>
        <Button
          variant="primary"
          disabled={!preview.isSuccess || apply.isPending}
          onClick={() => apply.mutate(change, { onSuccess })}
        >
          {messages.continue}
        </Button>
      </DialogActions>
    </Dialog>
  )
}
