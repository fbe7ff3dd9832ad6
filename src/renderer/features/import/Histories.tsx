import type { ReactNode } from 'react'
import type { History } from '../../../shared/import.ts'
import { AgentMark } from '../../components/session/AgentMark.tsx'
import { attempt, useAction, useApi } from '../../data/api.ts'
import { Badge } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { Check } from '../../ui/Check.tsx'
import { dotted, formatBytes } from '../../ui/format.ts'
import { Section } from '../../ui/Page.tsx'
import { Banner, ErrorBanner, Pending } from '../../ui/states.tsx'
import { messages } from './messages.ts'

const importFrom = (histories: History[]): void =>
  void attempt('histories.import', { sources: histories.map(({ source }) => source) })

function HistoryRow({ history, busy }: { history: History; busy: boolean }): ReactNode {
  const { source, name, folders, files, bytes, waiting } = history
  const partly = waiting > 0 && waiting < files && messages.waiting(waiting)
  return (
    <li className="flex items-center gap-3 px-3.5 py-2.5">
      <AgentMark agent={source} isNamed />
      <div className="min-w-0 flex-1">
        <p>
          <span className="mr-2 font-medium">{name}</span>
          <span className="text-muted">
            {files === 0 ? messages.noLogs : dotted(messages.logFiles(files), formatBytes(bytes), partly)}
          </span>
        </p>
        <p title={folders.join('\n')} className="truncate font-mono text-xs text-muted">
          {folders.join(', ')}
        </p>
      </div>
      {files > 0 && waiting === 0 && <Badge tone="good">{messages.upToDate}</Badge>}
      {waiting > 0 && (
        <Button disabled={busy} aria-label={messages.importFrom(name)} onClick={() => importFrom([history])}>
          {messages.import}
        </Button>
      )}
    </li>
  )
}

export function Histories({ busy }: { busy: boolean }): ReactNode {
  const query = useApi('histories.list', {})
  const watch = useAction('histories.watch')
  if (!query.data) return <Pending query={query} />
  const { histories, watching, watchProblem } = query.data
  const waiting = histories.filter((history) => history.waiting > 0)
  return (
    <Section
      title={messages.histories}
      action={
        waiting.length > 1 && (
          <Button variant="primary" disabled={busy} onClick={() => importFrom(waiting)}>
            {messages.importAll}
          </Button>
        )
      }
    >
      <ul className="card">
        {histories.map((history) => (
          <HistoryRow key={history.source} history={history} busy={busy} />
        ))}
      </ul>
      <Check
        label={messages.watch}
        hint={messages.watchHint}
        // Fetching `watching` again is slow, so the person's last choice shows meanwhile.
        checked={watch.isError ? watching : (watch.variables?.on ?? watching)}
        onChange={(on) => watch.mutate({ on })}
      />
      <ErrorBanner error={watch.error} />
      {watchProblem && <Banner tone="warn">{watchProblem}</Banner>}
    </Section>
  )
}
