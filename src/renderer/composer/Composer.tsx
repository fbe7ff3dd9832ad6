import type { ReactNode } from 'react'
import type { SessionEntry } from '../../shared/views.ts'
import { attempt, useAction } from '../data/api.ts'
import { useDraft } from '../data/draft.ts'
import { openSession, useNavigation } from '../navigation.ts'
import { isBusy } from '../sessions/status.ts'
import { Button } from '../ui/Button.tsx'
import { isSendKey, Select } from '../ui/fields.tsx'
import { Banner, ErrorBanner } from '../ui/states.tsx'
import { toast } from '../ui/toast.ts'
import { messages } from './messages.ts'
import { modeOptions } from './modes.ts'

/** The focus is taken only when nothing has it, as when a task has just been started. */
function focusIfFree(box: HTMLTextAreaElement | null): void {
  if (document.activeElement === document.body) box?.focus()
}

export function Composer({ session }: { session: SessionEntry }): ReactNode {
  const sessionId = session.id
  const draft = useDraft(sessionId)
  const sending = useAction('sessions.prompt')
  if (!session.resumable) return <Banner tone="neutral">{messages.readOnly}</Banner>

  const busy = isBusy(session)
  const blocked = sending.isPending || !draft.text.trim()
  function send(how: 'now' | 'queued'): void {
    if (blocked) return
    const prompt = draft.text
    sending.mutateAsync({ sessionId, prompt, steer: busy && how === 'now' }).then(
      () => {
        draft.accept(prompt)
        if (useNavigation.getState().sessionId === sessionId) openSession(sessionId, { agentId: null, seq: 'end' })
        if (how === 'queued') toast(messages.queued)
      },
      // Shown from `sending.error`.
      () => {},
    )
  }
  return (
    <>
      <ErrorBanner error={sending.error} />
      <div className="rounded-xl border border-line has-[textarea:focus]:border-accent">
        <textarea
          ref={focusIfFree}
          aria-label={messages.prompt}
          placeholder={busy ? messages.whileBusy : messages.whileIdle}
          value={draft.text}
          onChange={(event) => draft.setText(event.target.value)}
          onKeyDown={(event) => {
            if (!isSendKey(event)) return
            event.preventDefault()
            send(busy && event.altKey ? 'queued' : 'now')
          }}
          className="block field-sizing-content max-h-[30vh] w-full resize-none px-3 pt-2.5 pb-1 text-base outline-none placeholder:text-muted"
        />
        <div className="flex items-center gap-2 p-2 pt-1">
          <Select
            quiet
            hideLabel
            className="mr-auto"
            label={messages.mode}
            value={session.mode ?? 'ask'}
            options={modeOptions(session.sandbox?.enabled ?? false)}
            onChange={(mode) => void attempt('sessions.setMode', { sessionId, mode })}
          />
          {busy && (
            <Button disabled={blocked} onClick={() => send('queued')}>
              {messages.queue}
            </Button>
          )}
          <Button variant="primary" disabled={blocked} onClick={() => send('now')}>
            {sending.isPending ? messages.sending : busy ? messages.sendNow : messages.send}
          </Button>
        </div>
      </div>
    </>
  )
}
