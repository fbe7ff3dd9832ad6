import { ChevronDown } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { EXPORT_FORMATS, type ExportFormat, isFromAuditFile } from '../../../shared/audit/record.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import { messages as sessionMessages } from '../../components/session/messages.ts'
import { useApi } from '../../data/api.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { Menu, type MenuItem } from '../../ui/Menu.tsx'
import { toastFailure } from '../../ui/toast.ts'
import { copyReceipt, deleteSession, exportSession } from './actions.ts'
import { EraseDialog, WithholdDialog } from './dialogs.tsx'
import { messages } from './messages.ts'

export function ExportButton({ session }: { session: SessionEntry }): ReactNode {
  const [isSaving, setSaving] = useState(false)
  const [dialog, showDialog] = useState<'withhold' | 'erase'>()
  const { data: chosen, error } = useApi('withheld.get', { sessionId: session.id })
  const isOwn = !isFromAuditFile(session)
  function save(format: ExportFormat): void {
    setSaving(true)
    void exportSession(session.id, format).finally(() => setSaving(false))
  }
  const items: (MenuItem | false)[] = [
    ...EXPORT_FORMATS.filter((format) => format !== 'audit').map((format) => ({
      label: messages.formats[format],
      onSelect: () => save(format),
    })),
    isOwn && {
      label: messages.withhold,
      hint: messages.withholdHint,
      onSelect: () => (error ? toastFailure(error) : showDialog('withhold')),
    },
    { label: messages.copyReceipt, onSelect: () => void copyReceipt(session.id) },
    isOwn && { label: messages.eraseSecret, onSelect: () => showDialog('erase') },
    { label: messages.delete, onSelect: () => void deleteSession(session.id) },
  ]
  return (
    <>
      {!isOwn && <Badge tone="accent">{messages.fromFile}</Badge>}
      {chosen && (chosen.withhold.length > 0 || chosen.withholdOutput) && (
        <Button variant="quiet" size="small" onClick={() => showDialog('withhold')}>
          {messages.withholding}
        </Button>
      )}
      <div className="flex">
        <Button className="rounded-r-none" disabled={isSaving} onClick={() => save('audit')}>
          {sessionMessages.export}
        </Button>
        <Menu
          aria-label={messages.more}
          className="-ml-px rounded-l-none px-1.5!"
          items={items.filter((item) => item !== false)}
        >
          <ChevronDown size={14} />
        </Menu>
      </div>
      {dialog === 'withhold' && chosen && (
        <WithholdDialog session={session} chosen={chosen} onClose={() => showDialog(undefined)} />
      )}
      {dialog === 'erase' && <EraseDialog session={session} onClose={() => showDialog(undefined)} />}
    </>
  )
}
