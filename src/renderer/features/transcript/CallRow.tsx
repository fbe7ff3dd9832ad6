import { ChevronRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Agent, Call, TranscriptRow } from '../../../shared/views.ts'
import { CallLine } from '../../components/calls/CallLine.tsx'
import { messages as toolMessages } from '../../components/calls/messages.ts'
import { lastLines } from '../../components/content/ansi.ts'
import { AnsiOutput } from '../../components/content/AnsiOutput.tsx'
import { DiffView } from '../../components/content/DiffView.tsx'
import { messages as sessionMessages } from '../../components/session/messages.ts'
import { agentState } from '../../components/subagents/subagents.ts'
import { useLive } from '../../data/live.ts'
import { openSession, selectCall } from '../../data/navigation.ts'
import { useAsOf } from '../../data/replay.ts'
import { Dot } from '../../ui/Badge.tsx'
import { dotted } from '../../ui/format.ts'
import { messages } from './messages.ts'
import type { RowProps } from './row-props.ts'

const OUTPUT_LINES = 10

function Subagent({ call, child }: { call: Call; child: Agent }): ReactNode {
  return (
    <span className="flex min-w-0 items-center gap-1.5">
      <Dot {...agentState(child.outcome)} />
      <span className="max-w-full shrink-0 truncate font-semibold">{child.name}</span>
      <span className="truncate text-muted">
        {dotted(sessionMessages.calls(child.calls), call.target !== child.name && call.target)}
      </span>
      <ChevronRight size={13} className="shrink-0 text-muted" />
    </span>
  )
}

function Preview({ call, preview }: { call: Call; preview: TranscriptRow['preview'] }): ReactNode {
  const present = useAsOf() === undefined
  const streamed = useLive((live) =>
    present && call.outcome === 'running' ? live.outputs.find(({ callId }) => callId === call.callId)?.text : undefined,
  )
  const isDiff = !streamed && preview?.kind === 'diff'
  const whole = (streamed ?? preview?.text ?? '').trimEnd()
  if (!whole) return null
  const text = isDiff ? whole : lastLines(whole, OUTPUT_LINES)
  const more = !streamed && (preview?.clipped || text !== whole) && (
    <button
      type="button"
      onClick={() => selectCall(call.callId)}
      className="block w-full bg-panel px-3 py-1 text-left text-xs text-accent hover:underline"
    >
      {messages.showAll}
    </button>
  )
  return (
    <div className="border-t border-line">
      {isDiff && call.outcome !== 'succeeded' && (
        <p className="caption bg-panel px-3 py-1">
          {call.outcome === 'denied' ? messages.notApplied : toolMessages.proposed}
        </p>
      )}
      {isDiff ? (
        <DiffView diff={text} />
      ) : (
        <div className="bg-panel px-3 py-2">
          <AnsiOutput text={text} />
        </div>
      )}
      {more}
    </div>
  )
}

export function CallRow({ row, sessionId, folder, joinsPrevious, joinsNext }: RowProps<'tool.called'>): ReactNode {
  const { call, child, preview } = row
  if (!call) return null
  return (
    <div
      className={`overflow-hidden border-x border-t border-line bg-page ${joinsPrevious ? '' : 'rounded-t-xl'} ${joinsNext ? '' : 'rounded-b-xl border-b'}`}
    >
      <CallLine call={call} folder={folder} onSelect={child && (() => openSession(sessionId, { agentId: child.id }))}>
        {child && <Subagent call={call} child={child} />}
      </CallLine>
      <Preview call={call} preview={preview} />
    </div>
  )
}
