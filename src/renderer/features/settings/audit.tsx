import { type ReactNode, useState } from 'react'
import type { TracingStatus } from '../../../shared/audit/record.ts'
import { words } from '../../../shared/audit/words.ts'
import { attempt, useAction, useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { Check } from '../../ui/Check.tsx'
import { TextField } from '../../ui/fields.tsx'
import { baseName, dotted, formatDateTime } from '../../ui/format.ts'
import { common } from '../../ui/messages.ts'
import { ErrorBanner, Pending } from '../../ui/states.tsx'
import { openAuditFile } from '../audit/actions.ts'
import { messages } from '../audit/messages.ts'
import { MissingSessions } from '../audit/MissingSessions.tsx'
import { ReceiptRow } from '../audit/parts.tsx'
import { Copyable, type SettingsSection } from './parts.tsx'

function SigningKey(): ReactNode {
  const query = useApi('signingKey.get', {})
  const key = query.data
  if (!key) return <Pending query={query} />
  return (
    <>
      <p className="text-muted">{messages.keyHint}</p>
      <Copyable text={key.fingerprint} />
      <p className="text-xs wrap-anywhere text-muted">{key.path ? words.keyInFile(key.path) : words.keyInKeychain}</p>
      <Button className="self-start" onClick={() => void openAuditFile()}>
        {messages.openFile}
      </Button>
    </>
  )
}

function TracingForm({ status }: { status: TracingStatus }): ReactNode {
  const [endpoint, setEndpoint] = useState(status.endpoint ?? '')
  const [authorization, setAuthorization] = useState('')
  const [includeContent, setIncludeContent] = useState(status.includeContent)
  const saving = useAction('tracing.set')
  const sending = useAction('tracing.send')
  const isOn = status.endpoint !== null
  const isChanged =
    endpoint !== (status.endpoint ?? '') || includeContent !== status.includeContent || authorization !== ''
  return (
    <form
      className="flex flex-col gap-2.5"
      onSubmit={(event) => {
        event.preventDefault()
        saving.mutate(
          { endpoint, includeContent, authorization: authorization.trim() || undefined },
          { onSuccess: (saved) => saved && setAuthorization('') },
        )
      }}
    >
      <p className="text-muted">{messages.tracingHint}</p>
      <div className="grid grid-cols-2 gap-3">
        <TextField
          label={messages.endpoint}
          placeholder="http://localhost:4318"
          value={endpoint}
          onChange={setEndpoint}
        />
        <TextField
          label={messages.authorization}
          type="password"
          autoComplete="off"
          value={authorization}
          onChange={setAuthorization}
        />
      </div>
      <Check label={messages.includeContent} checked={includeContent} onChange={setIncludeContent} />
      <div className="flex items-center gap-2">
        <output className="flex-1 text-muted">
          {isOn ? messages.tracingOn(status.waiting) : messages.tracingOff}{' '}
          {isOn && status.lastSentAt && messages.lastSent(formatDateTime(status.lastSentAt))}
        </output>
        {status.waiting > 0 && (
          <Button disabled={sending.isPending} onClick={() => sending.mutate({})}>
            {messages.sendNow}
          </Button>
        )}
        {isOn && (
          <Button onClick={() => void attempt('tracing.set', { endpoint: null, includeContent: false })}>
            {messages.turnOff}
          </Button>
        )}
        {(!isOn || isChanged) && (
          <Button type="submit" disabled={!endpoint.trim() || saving.isPending}>
            {isOn ? common.save : messages.turnOn}
          </Button>
        )}
      </div>
      <ErrorBanner error={saving.error ?? sending.error ?? status.error} />
    </form>
  )
}

function Tracing(): ReactNode {
  const query = useApi('tracing.status', {})
  return query.data ? <TracingForm key={query.data.endpoint} status={query.data} /> : <Pending query={query} />
}

function Deletions(): ReactNode {
  const query = useApi('deletions.list', { limit: 200 })
  if (!query.data) return <Pending query={query} />
  if (query.data.length === 0) return <p className="text-muted">{messages.noDeletions}</p>
  return (
    <ul className="card max-h-72 overflow-y-auto">
      {query.data.map(({ sessionId, folder, events, deletedAt, osUser, receipt }) => (
        <ReceiptRow
          key={`${deletedAt} ${sessionId}`}
          sessionId={sessionId}
          receipt={receipt}
          summary={dotted(
            messages.deletedBy(formatDateTime(deletedAt), osUser),
            folder && baseName(folder),
            words.events(events),
          )}
        />
      ))}
    </ul>
  )
}

export const AUDIT_SECTIONS: SettingsSection[] = [
  { title: () => messages.signingKey, View: SigningKey },
  { title: () => messages.tracing, View: Tracing },
  { title: () => messages.deletions, View: Deletions },
  { title: () => messages.missing, View: MissingSessions },
]
