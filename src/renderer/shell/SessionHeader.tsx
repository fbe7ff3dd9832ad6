import { Ellipsis, PanelRight } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SessionEntry } from '../../shared/views.ts'
import { AgentTag } from '../components/session/AgentMark.tsx'
import { messages } from '../components/session/messages.ts'
import { canStop } from '../components/session/status.ts'
import { costHint, creditsOf, estimateOf } from '../components/usage/cost.ts'
import { useSessionUsage } from '../components/usage/session-usage.ts'
import { attempt, useApi } from '../data/api.ts'
import { openPage, showPane } from '../data/navigation.ts'
import { messages as agentMessages } from '../features/agents/messages.ts'
import { ExportButton } from '../features/audit/ExportButton.tsx'
import { sessionMenu } from '../features/commands/commands.ts'
import { Badge } from '../ui/Badge.tsx'
import { Button } from '../ui/Button.tsx'
import { baseName, dotted } from '../ui/format.ts'
import { Menu } from '../ui/Menu.tsx'
import { importedFrom } from '../data/agent-names.ts'

export function SessionHeader({ session, paneShown }: { session: SessionEntry; paneShown: boolean }): ReactNode {
  const { id: sessionId, folder, branch, model, sandbox, source, gatedCalls, toolCalls } = session
  const isAttached = session.origin === 'attached'
  const trial = useApi('trials.get', { sessionId }, { followEvents: false, enabled: session.resumable }).data ?? []
  const usage = useSessionUsage(session)?.total
  const confinement = sandbox && (sandbox.enabled ? messages.sandboxed : dotted(messages.notSandboxed, sandbox.reason))
  const details = dotted(folder && baseName(folder), branch, confinement, model)
  return (
    <header className="flex shrink-0 items-center gap-2 pt-2.5 pr-4 pb-1 pl-6">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <h1 title={session.title} className="truncate text-lg font-semibold">
            {session.title || messages.untitled}
          </h1>
          {source === 'demo' && <Badge tone="warn">{messages.demo}</Badge>}
          {importedFrom(source) && <Badge>{messages.status.imported}</Badge>}
          {isAttached && <Badge tone="accent">{agentMessages.origin}</Badge>}
          {session.partlyGated && <Badge tone="warn">{messages.partlyGated}</Badge>}
          {gatedCalls !== undefined && (
            <Badge tone={gatedCalls < toolCalls ? 'warn' : 'good'}>{messages.gated(gatedCalls, toolCalls)}</Badge>
          )}
          {session.archived && <Badge>{messages.archived}</Badge>}
        </div>
        <p title={dotted(folder, branch, model, confinement)} className="truncate text-xs text-muted">
          <AgentTag agent={session.agent} />
          {details && ` · ${details}`}
        </p>
      </div>
      {usage && (
        <p title={costHint(usage)} className="shrink-0 text-right text-xs text-muted tabular-nums">
          {estimateOf(usage)}
          <span className="block">{creditsOf(usage)}</span>
        </p>
      )}
      {trial.length > 1 && <Button onClick={() => openPage('compare', { sessionId })}>{messages.compare}</Button>}
      <ExportButton session={session} />
      {canStop(session) && (
        <Button onClick={() => void attempt('sessions.stop', { sessionId })}>{messages.stop}</Button>
      )}
      <Menu variant="quiet" size="icon" aria-label={messages.actions} items={sessionMenu(session)}>
        <Ellipsis size={16} />
      </Menu>
      <Button
        variant="quiet"
        size="icon"
        aria-label={messages.pane}
        aria-pressed={paneShown}
        onClick={() => showPane(!paneShown)}
      >
        <PanelRight size={16} />
      </Button>
    </header>
  )
}
