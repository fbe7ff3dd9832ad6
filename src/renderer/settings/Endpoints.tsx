import { type ReactNode, useState } from 'react'
import type { SettingsView } from '../../shared/api/settings.ts'
import type { Endpoint } from '../../shared/settings.ts'
import { attempt, useAction, useApi } from '../data/api.ts'
import { Button } from '../ui/Button.tsx'
import { Dialog, DialogActions } from '../ui/Dialog.tsx'
import { dotted } from '../ui/format.ts'
import { common } from '../ui/messages.ts'
import { Banner, ErrorBanner } from '../ui/states.tsx'
import { EndpointDialog } from './EndpointDialog.tsx'
import { messages } from './messages.ts'

function EndpointCard({ endpoint, keyed }: { endpoint: Endpoint; keyed: boolean }): ReactNode {
  const [dialog, setDialog] = useState<'edit' | 'remove' | null>(null)
  const test = useAction('models.list')
  const close = (): void => setDialog(null)
  return (
    <div className="flex flex-col gap-2 rounded-xl border border-line p-3">
      <div className="flex items-center gap-2">
        <div className="min-w-0 flex-1">
          <h3 className="truncate font-medium">{endpoint.name}</h3>
          <p className="truncate text-xs text-muted">{dotted(endpoint.baseUrl, keyed && messages.hasKey)}</p>
        </div>
        <Button disabled={test.isPending} onClick={() => test.mutate({ providerId: endpoint.id })}>
          {test.isPending ? messages.testing : messages.test}
        </Button>
        <Button onClick={() => setDialog('edit')}>{messages.edit}</Button>
        <Button variant="danger" onClick={() => setDialog('remove')}>
          {messages.remove}
        </Button>
      </div>
      {test.data && <Banner tone="good">{messages.connected(test.data.length)}</Banner>}
      <ErrorBanner error={test.error} />
      {dialog === 'edit' && <EndpointDialog existing={endpoint} onSaved={test.reset} onClose={close} />}
      {dialog === 'remove' && (
        <Dialog title={messages.removeQuestion(endpoint.name)} onClose={close}>
          <p>{messages.removeHint}</p>
          <DialogActions>
            <Button onClick={close}>{common.cancel}</Button>
            <Button variant="danger" onClick={() => void attempt('endpoints.remove', { id: endpoint.id }).then(close)}>
              {messages.remove}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </div>
  )
}

export function Endpoints({ view }: { view: SettingsView }): ReactNode {
  const keys = useApi('keys.get', {}).data
  const [adding, setAdding] = useState(false)
  return (
    <>
      <p className="text-muted">{messages.endpointsHint}</p>
      {keys?.keychain === false && <Banner tone="warn">{messages.noKeychain}</Banner>}
      {view.settings.endpoints.map((endpoint) => (
        <EndpointCard key={endpoint.id} endpoint={endpoint} keyed={keys?.keyed.includes(endpoint.id) ?? false} />
      ))}
      <Button className="self-start" onClick={() => setAdding(true)}>
        {messages.add}
      </Button>
      {adding && <EndpointDialog onClose={() => setAdding(false)} />}
    </>
  )
}
