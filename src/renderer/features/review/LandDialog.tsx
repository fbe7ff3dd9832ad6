import { useMutation } from '@tanstack/react-query'
import { type ReactNode, useEffect, useState } from 'react'
import type { LandingPlan } from '../../../shared/api/landing.ts'
import { evidenceWords } from '../../../shared/audit/evidence.ts'
import { revealHidden } from '../../../shared/text.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import { attempt, invoke, queryClient, useApi } from '../../data/api.ts'
import { offerDraft } from '../../data/draft-inbox.ts'
import { openSession } from '../../data/navigation.ts'
import { Button } from '../../ui/Button.tsx'
import { Dialog, DialogActions } from '../../ui/Dialog.tsx'
import { Select, TextArea } from '../../ui/fields.tsx'
import { common } from '../../ui/messages.ts'
import { Banner, ErrorBanner, Pending } from '../../ui/states.tsx'
import { toastFailure } from '../../ui/toast.ts'
import { messages } from './messages.ts'

const MOST_LISTED = 200
const WAYS = ['merge', 'squash', 'pr', 'push'] as const

type Way = (typeof WAYS)[number]

/** Shows the transcript, where the answer will come. A prompt that cannot be sent goes to the prompt box. */
export async function sendPrompt(sessionId: string, prompt: string): Promise<void> {
  openSession(sessionId, { tab: 'transcript', seq: 'end' })
  try {
    await invoke('sessions.prompt', { sessionId, prompt })
  } catch (error) {
    offerDraft(sessionId, prompt)
    toastFailure(error)
  }
}

function Names({ names }: { names: string[] }): ReactNode {
  return (
    <ul className="mt-1 max-h-28 overflow-y-auto font-mono text-code wrap-anywhere">
      {names.slice(0, MOST_LISTED).map((name) => (
        <li key={name}>{revealHidden(name)}</li>
      ))}
      {names.length > MOST_LISTED && <li>{messages.more(names.length - MOST_LISTED)}</li>}
    </ul>
  )
}

function Listing({ title, names, open }: { title: string; names: string[]; open?: boolean }): ReactNode {
  if (names.length === 0) return null
  return (
    <details open={open}>
      <summary className="w-fit rounded">{title}</summary>
      <div className="pl-4 text-muted">
        <Names names={names} />
      </div>
    </details>
  )
}

function Preview({ plan, isLocal }: { plan: LandingPlan; isLocal: boolean }): ReactNode {
  const { branch, base, commits, uncommitted, leftOut, files, conflicts, blocked } = plan
  return (
    <>
      <p className="font-mono text-code wrap-anywhere">{revealHidden(messages.route(branch, base))}</p>
      {conflicts.length > 0 && (
        <Banner tone="warn">
          {messages.conflicts(base)}
          <Names names={conflicts} />
        </Banner>
      )}
      {isLocal && blocked.length > 0 && (
        <Banner tone="warn">
          {messages.blocked}
          <Names names={blocked} />
        </Banner>
      )}
      <div className="flex flex-col gap-1">
        <Listing open title={messages.willChange(files.length, base)} names={files} />
        <Listing
          title={messages.commitCount(commits.length)}
          names={commits.map(({ commit, subject }) => `${commit.slice(0, 7)} ${subject}`)}
        />
        <Listing title={messages.committedFirst(uncommitted.length)} names={uncommitted} />
        <Listing open title={messages.leftOut} names={leftOut} />
      </div>
    </>
  )
}

function EvidenceOffer({ sessionId, range }: { sessionId: string; range: string }): ReactNode {
  const attest = useMutation({ mutationFn: () => invoke('landing.attest', { sessionId, range }) })
  if (attest.isSuccess)
    return (
      <Banner tone="good">
        {messages.attested(attest.data)} {evidenceWords.staysHere}
      </Banner>
    )
  return (
    <>
      <div className="flex items-center justify-between gap-3">
        <p className="text-muted">{messages.attestHint}</p>
        <Button disabled={attest.isPending} onClick={() => attest.mutate()}>
          {attest.isPending ? messages.working : messages.attest}
        </Button>
      </div>
      <ErrorBanner error={attest.error} />
    </>
  )
}

interface Outcome {
  outcome: string
  /** The commits that landed or were pushed. */
  range: string
  url?: string
}

function Done({
  sessionId,
  outcome,
  range,
  url,
  onClose,
}: Outcome & { sessionId: string; onClose: () => void }): ReactNode {
  return (
    <>
      <Banner tone="good">{outcome}</Banner>
      {url && (
        <button
          type="button"
          className="w-fit rounded text-left wrap-anywhere text-accent hover:underline"
          onClick={() => void attempt('links.open', { url })}
        >
          {url}
        </button>
      )}
      <EvidenceOffer sessionId={sessionId} range={range} />
      <p className="text-muted">{messages.cleanUpHint}</p>
      <DialogActions>
        <Button onClick={onClose}>{messages.later}</Button>
        <Button
          autoFocus
          variant="primary"
          onClick={() => {
            onClose()
            void attempt('landing.cleanUp', { sessionId })
          }}
        >
          {messages.cleanUp}
        </Button>
      </DialogActions>
    </>
  )
}

export function LandDialog({ session, onClose }: { session: SessionEntry; onClose: () => void }): ReactNode {
  const { id: sessionId } = session
  const query = useApi('landing.plan', { sessionId }, { followEvents: false })
  // A plan holds only for the moment that it was made, so the next dialog must not find this one in the cache.
  useEffect(() => () => queryClient.removeQueries({ queryKey: ['landing.plan'] }), [])
  const [way, setWay] = useState<Way>('merge')
  const [message, setMessage] = useState(session.title)
  const isLocal = way === 'merge' || way === 'squash'
  const plan = query.data
  const needsAgent = isLocal && plan !== undefined && plan.conflicts.length > 0

  const step = useMutation({
    async mutationFn({ base, remote }: LandingPlan): Promise<Outcome | undefined> {
      if (needsAgent) {
        const prompt = await invoke('landing.offerConflicts', { sessionId })
        onClose()
        return void (prompt && sendPrompt(sessionId, prompt))
      }
      if (!isLocal) {
        const { range, url } = await invoke('landing.push', { sessionId, message, pullRequest: way === 'pr' })
        return { outcome: messages.pushed(remote?.name ?? ''), range, url }
      }
      const { range } = await invoke('landing.land', { sessionId, message, squash: way === 'squash' })
      return { outcome: messages.landed(base), range }
    },
    onError: () => query.refetch(),
  })
  const cannotLand = isLocal && !needsAgent && (!plan || plan.blocked.length > 0 || plan.files.length === 0)

  return (
    <Dialog title={messages.landTitle} onClose={onClose}>
      {step.data ? (
        <Done sessionId={sessionId} {...step.data} onClose={onClose} />
      ) : (
        <>
          <div className="-m-1 flex min-h-0 flex-col gap-3 overflow-y-auto p-1">
            {plan ? <Preview plan={plan} isLocal={isLocal} /> : <Pending query={query} />}
            {plan && (
              <Select
                label={messages.how}
                value={way}
                options={WAYS.slice(0, plan.remote ? undefined : 2).map((value) => ({
                  value,
                  label: messages.ways[value],
                }))}
                hint={!isLocal && plan.remote?.url}
                onChange={setWay}
              />
            )}
            {plan && !needsAgent && (
              <TextArea label={messages.message} hint={messages.messageHint} value={message} onChange={setMessage} />
            )}
          </div>
          <ErrorBanner error={step.error} />
          <DialogActions>
            <Button onClick={onClose}>{common.cancel}</Button>
            <Button
              variant="primary"
              disabled={cannotLand || step.isPending || query.isFetching}
              onClick={() => plan && step.mutate(plan)}
            >
              {step.isPending ? messages.working : needsAgent ? messages.offer : messages.actions[way]}
            </Button>
          </DialogActions>
        </>
      )}
    </Dialog>
  )
}
