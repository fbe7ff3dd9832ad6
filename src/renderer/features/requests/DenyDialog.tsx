import { type ReactNode, useState } from 'react'
import type { WaitingRequest } from '../../../shared/api/requests.ts'
import { clip, revealHidden } from '../../../shared/text.ts'
import { useAction } from '../../data/api.ts'
import { TextArea } from '../../ui/fields.tsx'
import { FormDialog } from '../../ui/FormDialog.tsx'
import { messages } from './messages.ts'

export function DenyDialog({ request, onClose }: { request: WaitingRequest; onClose: () => void }): ReactNode {
  const [feedback, setFeedback] = useState('')
  const deny = useAction('requests.deny')
  return (
    <FormDialog
      title={messages.denyTitle}
      action={messages.deny}
      saving={deny}
      onSubmit={() =>
        deny.mutate({ requestId: request.id, feedback: feedback.trim() || undefined }, { onSuccess: onClose })
      }
      onClose={onClose}
    >
      <p className="terminal line-clamp-3 shrink-0 text-muted">{revealHidden(clip(request.target, 600))}</p>
      <TextArea label={messages.reason} maxLength={10_000} value={feedback} onChange={setFeedback} />
    </FormDialog>
  )
}
