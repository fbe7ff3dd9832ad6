import { type ComponentType, type ReactNode, useState } from 'react'
import type { SettingsView } from '../../../shared/api/settings.ts'
import { CopyButton } from '../../components/CopyButton.tsx'
import { useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { Dialog, DialogActions } from '../../ui/Dialog.tsx'
import { common } from '../../ui/messages.ts'
import { Banner, ErrorBanner } from '../../ui/states.tsx'
import { messages } from './messages.ts'

export interface SettingsSection {
  title: () => string
  View: ComponentType<{ view: SettingsView }>
}

interface CardProps {
  name: string
  detail: string
  actions: ReactNode
  children?: ReactNode
}

/** One entry of a list in Settings. */
export function Card({ name, detail, actions, children }: CardProps): ReactNode {
  return (
    <article aria-label={name} className="flex flex-col gap-2 rounded-xl border border-line p-3">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <h3 className="truncate font-medium">{name}</h3>
          <p className="truncate text-xs text-muted" title={detail}>
            {detail}
          </p>
        </div>
        {actions}
      </div>
      {children}
    </article>
  )
}

interface OpenerProps {
  label: string
  className?: string
  dialog: (close: () => void) => ReactNode
}

/** A button, and the dialog that it opens. */
export function Opener({ label, className, dialog }: OpenerProps): ReactNode {
  const [open, setOpen] = useState(false)
  return (
    <>
      <Button className={className} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {open && dialog(() => setOpen(false))}
    </>
  )
}

export function RemoveButton(props: { name: string; hint: string; remove: () => Promise<unknown> }): ReactNode {
  return (
    <Opener
      label={messages.remove}
      className="text-bad!"
      dialog={(close) => (
        <Dialog title={messages.removeQuestion(props.name)} onClose={close}>
          <p>{props.hint}</p>
          <DialogActions>
            <Button onClick={close}>{common.cancel}</Button>
            <Button variant="danger" onClick={() => void props.remove().then(close)}>
              {messages.remove}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    />
  )
}

export function Copyable({ text }: { text: string }): ReactNode {
  return (
    <div className="flex items-center justify-between gap-2 rounded-lg bg-panel py-1 pr-1 pl-3">
      <code className="terminal">{text}</code>
      <CopyButton text={() => text} />
    </div>
  )
}

export function NoKeychain(): ReactNode {
  const keys = useApi('keys.get', {})
  return keys.data?.keychain === false ? (
    <Banner tone="warn">{messages.noKeychain}</Banner>
  ) : (
    <ErrorBanner error={keys.error} />
  )
}

/** What a test found: a sentence, and the names behind it. */
export function Found({ summary, names }: { summary: string; names: { name: string; hint?: string }[] }): ReactNode {
  return (
    <>
      <output>
        <Banner tone="good">{summary}</Banner>
      </output>
      {names.length > 0 && (
        <ul aria-label={summary} tabIndex={0} className="flex max-h-28 flex-wrap gap-1 overflow-y-auto">
          {names.map(({ name, hint }) => (
            <li key={name} title={hint} className="truncate rounded-md bg-panel px-1.5 py-0.5 font-mono text-xs">
              {name}
            </li>
          ))}
        </ul>
      )}
    </>
  )
}

/** Names as people type them, with spaces or commas between. */
export const namesIn = (typed: string): string[] => [...new Set(typed.split(/[\s,，、]+/).filter(Boolean))]
