import type { ReactNode } from 'react'
import type { SessionEntry } from '../../../shared/views.ts'
import { isBusy } from '../../components/session/status.ts'
import { useAction } from '../../data/api.ts'
import { useLauncher } from '../../data/launchers.ts'
import { Button } from '../../ui/Button.tsx'
import { formatCompact } from '../../ui/format.ts'
import { toastFailure } from '../../ui/toast.ts'
import { messages } from './messages.ts'

/** The runtime compacts by itself a little above this. */
const NEARLY_FULL = 0.7

export function ContextUse({ session }: { session: SessionEntry }): ReactNode {
  const compacting = useAction('history.compact')
  const { context } = session
  const canCompact = useLauncher(session.agent)?.can.compact
  if (!context?.limit) return null
  const compact = (): void => compacting.mutate({ sessionId: session.id }, { onError: toastFailure })
  return (
    <span className="ml-auto flex shrink-0 items-center gap-1 text-xs">
      <span className={context.used / context.limit > NEARLY_FULL ? 'text-warn' : ''}>
        {messages.context(formatCompact(context.used), formatCompact(context.limit))}
      </span>
      {canCompact && session.resumable && session.source === 'live' && !isBusy(session) && (
        <Button
          variant="quiet"
          size="small"
          title={messages.compactHint}
          disabled={compacting.isPending}
          onClick={compact}
        >
          {compacting.isPending ? messages.compacting : messages.compact}
        </Button>
      )}
    </span>
  )
}
