import type { ReactNode } from 'react'
import type { WaitingRequest } from '../../../shared/api/requests.ts'
import type { ListedSession } from '../../../shared/listing.ts'
import { describeShortfalls } from '../../../shared/shortfalls.ts'
import { messages } from '../../components/session/messages.ts'
import { Elapsed } from '../../ui/Elapsed.tsx'
import { dotted } from '../../ui/format.ts'
import { messages as composerMessages } from '../composer/messages.ts'
import { messages as requestMessages } from '../requests/messages.ts'

function describe(session: ListedSession): string {
  const { status, tool, error, toolCalls, linesAdded, linesRemoved } = session
  if (status === 'running') return tool ? composerMessages.running(tool) : composerMessages.thinking
  if (status !== 'completed' && status !== 'imported') return error?.message ?? messages.status[status]
  if (toolCalls === 0) return messages.status[status]
  return dotted(
    status === 'completed' && describeShortfalls(session),
    messages.calls(toolCalls),
    linesAdded + linesRemoved > 0 && `+${linesAdded} −${linesRemoved}`,
  )
}

/** What a session waits for, is doing, or came to. */
export function Activity({ session, request }: { session: ListedSession; request?: WaitingRequest }): ReactNode {
  if (session.status !== 'waiting') return describe(session)
  return (
    <>
      {request ? requestMessages.wants[request.kind] : messages.status.waiting} ·{' '}
      <Elapsed since={request?.askedAt ?? session.updatedAt} />
    </>
  )
}
