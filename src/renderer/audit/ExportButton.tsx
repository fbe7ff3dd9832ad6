import type { ReactNode } from 'react'
import type { SessionEntry } from '../../shared/views.ts'
import { useAction } from '../data/api.ts'
import { messages } from '../sessions/messages.ts'
import { Button } from '../ui/Button.tsx'
import { toast } from '../ui/toast.ts'

export function ExportButton({ session: { id: sessionId } }: { session: SessionEntry }): ReactNode {
  const exporting = useAction('audit.export')
  const start = (): void =>
    void exporting.mutateAsync({ sessionId }).then(
      (saved) => saved && toast(messages.exported(saved.path)),
      (error: Error) => toast(error.message, 'bad'),
    )
  return (
    <Button disabled={exporting.isPending} onClick={start}>
      {messages.export}
    </Button>
  )
}
