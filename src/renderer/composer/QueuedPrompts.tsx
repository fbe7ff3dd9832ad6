import type { ReactNode } from 'react'
import type { QueuedPrompt } from '../../shared/api/workbench.ts'
import { oneLine } from '../../shared/text.ts'
import { attempt, useApi } from '../data/api.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button } from '../ui/Button.tsx'
import { offerDraft } from './draft-inbox.ts'
import { messages } from './messages.ts'

export function QueuedPrompts({ sessionId }: { sessionId: string }): ReactNode {
  const prompts = useApi('queue.list', { forSession: sessionId }).data ?? []
  function takeBack({ id, content }: QueuedPrompt): void {
    offerDraft(sessionId, content)
    void attempt('queue.remove', { promptId: id })
  }
  if (prompts.length === 0) return null
  return (
    <ul aria-label={messages.queued} className="max-h-28 overflow-y-auto rounded-lg bg-panel py-0.5">
      {prompts.map((prompt) => (
        <li key={prompt.id} title={prompt.problem} className="flex items-center gap-2 px-2 py-0.5">
          <Badge tone={prompt.problem ? 'warn' : 'accent'}>{prompt.problem ? messages.notSent : messages.queued}</Badge>
          <span className="min-w-0 flex-1 truncate">{oneLine(prompt.content, 300)}</span>
          <Button size="small" variant="quiet" onClick={() => takeBack(prompt)}>
            {messages.takeBack}
          </Button>
        </li>
      ))}
    </ul>
  )
}
