import { type ReactNode, useState } from 'react'
import type { Signer } from '../../../shared/audit/team.ts'
import { commandLabels } from '../../../shared/commands.ts'
import { useAction, useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { TextField } from '../../ui/fields.tsx'
import { dotted } from '../../ui/format.ts'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { Pending } from '../../ui/states.tsx'
import { openLedger } from '../ledger/choice.ts'
import { Card, Opener } from '../settings/parts.tsx'
import { openUsage, useUsageForm } from '../usage/choice.ts'
import { messages } from './messages.ts'

function NameDialog({ signer, close }: { signer: Signer; close: () => void }): ReactNode {
  const [name, setName] = useState(signer.name ?? '')
  const saving = useAction('team.name')
  const save = (): void => saving.mutate({ fingerprint: signer.fingerprint, name }, { onSuccess: close })
  return (
    <FormDialog title={messages.nameTitle} intro={messages.nameHint} saving={saving} onSubmit={save} onClose={close}>
      <code className="wrap-anywhere">{signer.fingerprint}</code>
      <TextField label={messages.name} maxLength={100} value={name} onChange={setName} />
    </FormDialog>
  )
}

function show(page: 'ledger' | 'usage', signer: string): void {
  if (page === 'ledger') openLedger({ signer })
  else openUsage({ by: useUsageForm.getState().by, signer })
}

export function Signers(): ReactNode {
  const query = useApi('team.signers', {})
  if (!query.data) return <Pending query={query} />
  if (query.data.length === 0) return <p className="text-muted">{messages.noSigners}</p>
  return query.data.map((signer) => (
    <Card
      key={signer.fingerprint}
      name={signer.name ?? messages.unnamed}
      detail={dotted(messages.sessions(signer.sessions), signer.fingerprint)}
      actions={
        <>
          {(['ledger', 'usage'] as const).map((page) => (
            <Button key={page} variant="quiet" onClick={() => show(page, signer.fingerprint)}>
              {commandLabels[page]}
            </Button>
          ))}
          <Opener label={messages.rename} dialog={(close) => <NameDialog signer={signer} close={close} />} />
        </>
      }
    />
  ))
}
