import { randomUUID } from 'node:crypto'
import type { QueuedPrompt } from '../../../shared/api/workbench.ts'
import { messageOf } from '../../../shared/errors.ts'
import { checkedMessage, type Prompt } from '../../session/prompt.ts'
import type { LiveSession } from '../../session/session.ts'
import { handle } from '../ipc.ts'
import type { Page } from '../page.ts'

interface Entry extends QueuedPrompt {
  sessionId: string
  cancel: AbortController
  taken?: boolean
}

/** The prompts that wait for a busy session. One that is never sent stays here, so that its text is not lost. */
export class PromptQueue {
  readonly #page: Page
  readonly #entries = new Map<string, Entry>()

  constructor(page: Page) {
    this.#page = page
    handle('queue.list', ({ forSession }) =>
      [...this.#entries.values()]
        .filter(({ sessionId, taken, problem }) => sessionId === forSession && (!taken || problem))
        .map(({ id, content, problem }) => ({ id, content, problem })),
    )
    handle('queue.remove', ({ promptId }) => {
      this.#entries.get(promptId)?.cancel.abort()
      this.#change(() => this.#entries.delete(promptId))
    })
  }

  /** Answers once the prompt is on record or in the queue, so that the page can keep its draft until then. */
  async submit(session: LiveSession, prompt: Prompt): Promise<void> {
    const { content } = checkedMessage(prompt)
    if (session.busy) return this.#enqueue(session, prompt, content)
    const recorded = Promise.withResolvers<unknown>()
    const off = session.on('user.message_submitted', recorded.resolve)
    await Promise.race([session.sendPrompt(prompt), recorded.promise]).finally(off)
  }

  #enqueue(session: LiveSession, prompt: Prompt, content: string): void {
    const entry: Entry = { id: randomUUID(), sessionId: session.id, content, cancel: new AbortController() }
    this.#change(() => this.#entries.set(entry.id, entry))
    session
      .sendPrompt({ ...prompt, signal: entry.cancel.signal }, () => this.#change(() => (entry.taken = true)))
      .then(
        () => this.#entries.delete(entry.id),
        (error: unknown) => this.#change(() => (entry.problem = messageOf(error))),
      )
  }

  #change(apply: () => unknown): void {
    apply()
    this.#page.changed('queue')
  }
}
