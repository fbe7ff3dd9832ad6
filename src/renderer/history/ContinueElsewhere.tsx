import type { ReactNode } from 'react'
import { logGoneMessage } from '../../shared/run-errors.ts'
import { Button } from '../ui/Button.tsx'
import { forkSession } from './fork.ts'
import { messages } from './messages.ts'

/** The way on when the runtime has lost its own log. Only an error's message crosses the bridge, so that tells. */
export function ContinueElsewhere({
  sessionId,
  error,
  draft,
}: {
  sessionId: string
  error: Error
  draft: string
}): ReactNode {
  return (
    error.message === logGoneMessage() && (
      <Button onClick={() => void forkSession(sessionId, draft)}>{messages.continueElsewhere}</Button>
    )
  )
}
