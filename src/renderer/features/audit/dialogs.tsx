import { type ReactNode, useState } from 'react'
import { formatSeqs, parseSeqs } from '../../../shared/audit/input.ts'
import type { SecretReach, Withholding } from '../../../shared/audit/record.ts'
import { describeVerification } from '../../../shared/audit/words.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import { useAction, useApi } from '../../data/api.ts'
import { Check } from '../../ui/Check.tsx'
import { TextField } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { common } from '../../ui/messages.ts'
import { Banner, ErrorBanner } from '../../ui/states.tsx'
import { showErased } from './actions.ts'
import { messages } from './messages.ts'
import { agentNames } from '../../data/agent-names.ts'

export interface SessionDialogProps {
  session: SessionEntry
  onClose: () => void
}

export function WithholdDialog({ session, chosen, onClose }: SessionDialogProps & { chosen: Withholding }): ReactNode {
  const [{ withhold: before, ...switches }] = useState(chosen)
  const [choice, choose] = useState(switches)
  const [typed, setTyped] = useState(() => formatSeqs(before))
  const saving = useAction('withheld.change')
  const withhold = typed.trim() ? parseSeqs(typed) : []
  const isValid = withhold?.every((seq) => seq <= session.events) === true
  function save(): void {
    const [was, is] = [new Set(before), new Set(withhold)]
    const change = { add: [...is.difference(was)], remove: [...was.difference(is)], ...choice }
    saving.mutate({ sessionId: session.id, ...change }, { onSuccess: onClose })
  }
  return (
    <FormDialog
      title={messages.withholdTitle}
      intro={messages.withholdIntro}
      dismiss={common.close}
      saving={saving}
      onSubmit={isValid && save}
      onClose={onClose}
    >
      <TextField
        label={messages.withholdEvents}
        hint={
          isValid ? messages.withholdEventsHint : <span className="text-bad">{messages.badSeqs(session.events)}</span>
        }
        value={typed}
        onChange={setTyped}
      />
      <Check
        label={messages.withholdOutput}
        checked={choice.withholdOutput}
        onChange={(withholdOutput) => choose({ ...choice, withholdOutput })}
      />
      <Check
        label={messages.withholdContent}
        checked={!choice.includeContent}
        onChange={(left) => choose({ ...choice, includeContent: !left })}
      />
    </FormDialog>
  )
}

/** A shorter text would match nearly every event. */
const SHORTEST_SECRET = 4

export function EraseDialog({ session: { id: sessionId }, onClose }: SessionDialogProps): ReactNode {
  const [typed, setTyped] = useState('')
  const [reason, setReason] = useState('')
  const text = typed.trim()
  const found = useApi('record.find', { sessionId, text }, { enabled: text.length >= SHORTEST_SECRET })
  const erasing = useAction('record.eraseSecret')
  const seqs = found.data ?? []
  function erase(): void {
    const onSuccess = (reach: SecretReach | null): void => {
      if (!reach) return
      onClose()
      showErased(sessionId, seqs, messages.erasedSecret(reach))
    }
    erasing.mutate({ text, reason: reason.trim() || undefined }, { onSuccess })
  }
  return (
    <FormDialog
      title={messages.eraseTitle}
      intro={messages.eraseIntro}
      action={messages.erase}
      dismiss={common.close}
      onSubmit={text.length >= SHORTEST_SECRET && !erasing.isPending && erase}
      onClose={onClose}
    >
      <TextField
        label={messages.secret}
        hint={found.data ? messages.found(seqs.length) : '\u00a0'}
        autoComplete="off"
        value={typed}
        onChange={setTyped}
      />
      <TextField label={messages.reason} value={reason} onChange={setReason} />
      <ErrorBanner error={erasing.error ?? found.error} />
    </FormDialog>
  )
}

export function CompareDialog({ session: { id: sessionId }, onClose }: SessionDialogProps): ReactNode {
  const [known, setKnown] = useState({ key: '', receipt: '' })
  const comparing = useAction('record.compare')
  const [key, receipt] = [known.key, known.receipt].map((typed) => typed.trim() || undefined)
  const record = comparing.data
  function change(part: Partial<typeof known>): void {
    setKnown({ ...known, ...part })
    comparing.reset()
  }
  return (
    <FormDialog
      title={messages.compareTitle}
      intro={messages.compareHint}
      action={messages.check}
      dismiss={common.close}
      onSubmit={
        Boolean(key ?? receipt) && !comparing.isPending && (() => comparing.mutate({ sessionId, key, receipt }))
      }
      onClose={onClose}
    >
      <TextField label={messages.fingerprint} value={known.key} onChange={(typed) => change({ key: typed })} />
      <TextField label={messages.receipt} value={known.receipt} onChange={(typed) => change({ receipt: typed })} />
      <ErrorBanner error={comparing.error ?? record?.problem?.reason} />
      {record?.ok && <Banner tone="good">{describeVerification(record, agentNames).join('\n')}</Banner>}
    </FormDialog>
  )
}
