import type { ReactNode } from 'react'
import { durationOf, isWaiting } from '../../../shared/projection/calls.ts'
import { oneLine, revealHidden } from '../../../shared/text.ts'
import type { Call } from '../../../shared/views.ts'
import { selectCall, useNavigation } from '../../data/navigation.ts'
import { useMoment } from '../../data/replay.ts'
import { Elapsed } from '../../ui/Elapsed.tsx'
import { formatDuration, formatElapsed } from '../../ui/format.ts'
import { LineCounts } from '../../ui/LineCounts.tsx'
import { DecisionBadge } from './DecisionBadge.tsx'
import { messages } from './messages.ts'
import { shortTarget } from './wording.ts'

interface CallLineProps {
  call: Call
  folder: string | null
  /** Drawn before the rest. */
  lead?: ReactNode
  /** Drawn in place of the call's target. */
  children?: ReactNode
  onSelect?: () => void
}

function Trouble({ call: { outcome, exitCode } }: { call: Call }): ReactNode {
  const text = exitCode
    ? messages.exit(exitCode)
    : (outcome === 'failed' || outcome === 'unknown') && messages.outcomes[outcome]
  return text && <span className={`shrink-0 text-xs ${outcome === 'unknown' ? 'text-muted' : 'text-bad'}`}>{text}</span>
}

function RunningFor({ since }: { since: number }): ReactNode {
  const moment = useMoment()
  return moment ? formatElapsed(moment.time - since) : <Elapsed since={since} />
}

/** A call in one line: what it did, who decided, and how long it took. Choosing it shows its details. */
export function CallLine({ call, folder, lead, children, onSelect }: CallLineProps): ReactNode {
  const selected = useNavigation((now) => now.callId === call.callId)
  const running = call.outcome === 'running' && !isWaiting(call)
  return (
    <button
      type="button"
      aria-pressed={selected}
      onClick={() => {
        selectCall(call.callId)
        onSelect?.()
      }}
      className="flex h-8 w-full items-center gap-2 px-3 text-left hover:bg-panel aria-pressed:bg-accent-soft"
    >
      {lead}
      <span className="w-11 shrink-0 whitespace-nowrap text-muted">{messages.kinds[call.kind]}</span>
      <span className="flex min-w-0 flex-1 items-baseline gap-2">
        {children ?? (
          <span title={call.target} className="truncate font-mono text-code">
            {revealHidden(oneLine(shortTarget(call, folder), 300))}
          </span>
        )}
        <LineCounts added={call.linesAdded} removed={call.linesRemoved} />
        <Trouble call={call} />
      </span>
      <span className="flex max-w-[34%] shrink-0">
        <DecisionBadge call={call} />
      </span>
      <span className={`min-w-12 shrink-0 text-right text-xs tabular-nums ${running ? 'text-accent' : 'text-muted'}`}>
        {running ? <RunningFor since={call.decidedAt ?? call.calledAt} /> : formatDuration(durationOf(call))}
      </span>
    </button>
  )
}
