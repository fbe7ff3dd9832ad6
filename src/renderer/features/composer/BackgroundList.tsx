import type { ReactNode } from 'react'
import { oneLine, revealHidden } from '../../../shared/text.ts'
import { useBackground } from '../../components/session/background.tsx'
import { attempt } from '../../data/api.ts'
import { selectCall } from '../../data/navigation.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { Elapsed } from '../../ui/Elapsed.tsx'
import { messages } from './messages.ts'

export function BackgroundList({ sessionId }: { sessionId: string }): ReactNode {
  const processes = useBackground(sessionId)
  if (processes.length === 0) return null
  return (
    <ul aria-label={messages.background} className="max-h-24 shrink-0 overflow-y-auto rounded-lg bg-panel py-0.5">
      {processes.map(({ id, callId, command, since }) => (
        <li key={id} className="flex min-h-7 items-center gap-2 px-2 py-0.5">
          <Badge tone="accent">{messages.background}</Badge>
          <button
            type="button"
            className="min-w-0 flex-1 truncate text-left font-mono text-code hover:underline"
            onClick={() => selectCall(callId)}
          >
            {revealHidden(oneLine(command, 300))}
          </button>
          <span className="shrink-0 text-xs text-muted">
            <Elapsed since={since} />
          </span>
          <Button
            size="small"
            variant="quiet"
            onClick={() => void attempt('background.end', { sessionId, processId: id })}
          >
            {messages.end}
          </Button>
        </li>
      ))}
    </ul>
  )
}
