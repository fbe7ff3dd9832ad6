import type { ReactNode } from 'react'
import { nextStepFor } from '../../../shared/run-errors.ts'
import { clip } from '../../../shared/text.ts'
import { whoInView } from '../../components/calls/wording.ts'
import { messages as sessionMessages } from '../../components/session/messages.ts'
import { useAction } from '../../data/api.ts'
import { selectCall } from '../../data/navigation.ts'
import { Button } from '../../ui/Button.tsx'
import { dotted } from '../../ui/format.ts'
import { common } from '../../ui/messages.ts'
import { messages } from './messages.ts'
import type { RowProps } from './row-props.ts'

/** A line across the transcript for something that happened to the session. */
export function Marker({ children }: { children: ReactNode }): ReactNode {
  return (
    <p className="flex items-center gap-3 text-xs text-muted before:h-px before:flex-1 before:bg-line after:h-px after:flex-1 after:bg-line">
      <span className="wrap-anywhere">{children}</span>
    </p>
  )
}

/** Not a `Banner`, whose alert a screen reader would read out each time the row scrolls into view. */
function Problem({ children, action }: { children: ReactNode; action: ReactNode }): ReactNode {
  return (
    <div className="flex items-center gap-3 rounded-xl bg-bad-soft px-3.5 py-2.5 text-bad">
      <div className="min-w-0 flex-1 wrap-anywhere whitespace-pre-wrap">{children}</div>
      {action}
    </div>
  )
}

export function RunFailed({ event, sessionId, canRetry }: RowProps<'run.error'>): ReactNode {
  const retry = useAction('sessions.prompt')
  return (
    <Problem
      action={
        canRetry && (
          <Button disabled={retry.isPending} onClick={() => retry.mutate({ sessionId, prompt: messages.retryPrompt })}>
            {common.retry}
          </Button>
        )
      }
    >
      <p className="font-semibold">{messages.runFailed}</p>
      <p>{clip(event.data.error.message, 4000)}</p>
      {canRetry && <p>{nextStepFor(event.data.error)}</p>}
      {retry.error && <p role="alert">{retry.error.message}</p>}
    </Problem>
  )
}

export function Bypassed({ event }: RowProps<'permission.bypassed'>): ReactNode {
  return (
    <Problem action={<Button onClick={() => selectCall(event.data.callId)}>{messages.showCall}</Button>}>
      {event.id.startsWith('not-gated:') ? messages.notGated : messages.bypassed}
    </Problem>
  )
}

export function RunWarning({ event }: RowProps<'run.warning'>): ReactNode {
  return (
    <p className="rounded-xl bg-warn-soft px-3.5 py-2.5 wrap-anywhere whitespace-pre-wrap text-warn">
      {messages.warning(clip(event.data.message, 1000))}
    </p>
  )
}

export function RunEnded({ event }: RowProps<'run.ended'>): ReactNode {
  return <Marker>{event.data.outcome === 'stopped' ? messages.stopped : messages.interrupted}</Marker>
}

export function ModeChanged({ event }: RowProps<'session.mode_changed'>): ReactNode {
  return <Marker>{messages.modeChanged(sessionMessages.modes[event.data.mode])}</Marker>
}

export function ModelChanged({ event }: RowProps<'session.model_changed'>): ReactNode {
  return <Marker>{messages.modelChanged(event.data.model)}</Marker>
}

export function BackgroundEnded({ event }: RowProps<'background.ended'>): ReactNode {
  return <Marker>{messages.backgroundEnded(whoInView(), clip(event.data.command, 200))}</Marker>
}

export function RuleChanged({ event }: RowProps<'rule.added' | 'rule.revoked'>): ReactNode {
  const { effect, pattern, scope } = event.data.rule
  const change = event.type === 'rule.added' ? messages.ruleAdded : messages.ruleRevoked
  return <Marker>{dotted(change, `${messages.effects[effect]} ${pattern}`, messages.scopes[scope])}</Marker>
}

export function Erased({ event }: RowProps<'record.erased'>): ReactNode {
  return <Marker>{dotted(messages.erased(event.data.seqs.length), event.data.reason)}</Marker>
}

export function DamagedLine({ event }: RowProps<'import.damaged_line'>): ReactNode {
  return <Marker>{messages.damagedLine(event.data.line)}</Marker>
}

export function SourceChanged({ event }: RowProps<'import.source_changed'>): ReactNode {
  return <Marker>{messages.sourceChanged[event.data.change]}</Marker>
}

export function ReadAgain({ event }: RowProps<'import.reread'>): ReactNode {
  return <Marker>{event.data.into ? messages.readInto(event.data.into) : messages.readAgain}</Marker>
}
