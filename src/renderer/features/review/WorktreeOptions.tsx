import { type ReactNode, useState } from 'react'
import type { WorktreeSetup } from '../../../shared/launch.ts'
import { useAction, useApi } from '../../data/api.ts'
import { useShowDialog } from '../../ui/Dialog.tsx'
import { Select, TextArea, TextField } from '../../ui/fields.tsx'
import { dotted } from '../../ui/format.ts'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { ErrorBanner } from '../../ui/states.tsx'
import { messages } from './messages.ts'

function SetupDialog({
  folder,
  setup,
  onClose,
}: {
  folder: string
  setup: WorktreeSetup
  onClose: () => void
}): ReactNode {
  const [names, setNames] = useState(setup.copy.join('\n'))
  const [command, setCommand] = useState(setup.command)
  const saving = useAction('worktrees.setUp')
  const copy = names.split('\n').flatMap((name) => name.trim() || [])
  return (
    <FormDialog
      title={messages.setupTitle}
      intro={messages.setupIntro}
      saving={saving}
      onSubmit={() => saving.mutate({ folder, setup: { copy, command: command.trim() } }, { onSuccess: onClose })}
      onClose={onClose}
    >
      <TextArea label={messages.setupCopy} placeholder=".env" spellCheck={false} value={names} onChange={setNames} />
      <TextField label={messages.setupCommand} placeholder="npm run build" value={command} onChange={setCommand} />
    </FormDialog>
  )
}

interface Place {
  base?: string
  branch?: string
}

/** The part of New task that chooses where a worktree starts and what it gets. */
export function WorktreeOptions({
  folder,
  place,
  onChange,
}: {
  folder: string
  place: Place
  onChange: (change: Place) => void
}): ReactNode {
  const { data: choices, error } = useApi('worktrees.choices', { folder }, { keepPrevious: true })
  const showDialog = useShowDialog()
  if (choices === undefined) return <ErrorBanner error={error} />
  if (choices === null) return <p className="text-xs text-muted">{messages.noRepository}</p>
  const { branches, current, packages, setup, confirmed } = choices
  const steps = dotted(
    setup.copy.length > 0 && messages.copies(setup.copy),
    setup.command && messages.runs(setup.command),
  )
  const others = [...new Set([...(place.base ? [place.base] : []), ...branches])].filter((name) => name !== current)
  return (
    <div className="grid grid-cols-2 gap-x-3 gap-y-1">
      <Select
        label={messages.base}
        value={place.base ?? ''}
        options={[
          { value: '', label: current ?? messages.lastCommit },
          ...others.map((name) => ({ value: name, label: name })),
        ]}
        onChange={(base) => onChange({ base })}
      />
      <TextField
        label={messages.branch}
        placeholder="docket/…"
        value={place.branch ?? ''}
        onChange={(branch) => onChange({ branch })}
      />
      <p className="col-span-2 flex flex-wrap gap-x-3 text-xs wrap-anywhere text-muted">
        {dotted(
          packages.length > 0 && messages.copies(packages.slice(0, 3)),
          steps && (confirmed ? steps : messages.suggested(steps)),
        )}{' '}
        <button
          type="button"
          className="text-accent hover:underline"
          onClick={() => showDialog((close) => <SetupDialog folder={folder} setup={setup} onClose={close} />)}
        >
          {messages.setUp}
        </button>
      </p>
    </div>
  )
}
