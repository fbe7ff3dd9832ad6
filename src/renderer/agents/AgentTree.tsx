import { type ReactNode, useMemo, useState } from 'react'
import { Virtualizer } from 'virtua'
import { type Agent, MAIN_AGENT, type SessionEntry } from '../../shared/views.ts'
import { openSession, useNavigation } from '../navigation.ts'
import { messages as sessionMessages } from '../sessions/messages.ts'
import { Dot } from '../ui/Badge.tsx'
import { Button } from '../ui/Button.tsx'
import { dotted, formatCompact, formatCount } from '../ui/format.ts'
import { rove } from '../ui/roving.ts'
import { Pending } from '../ui/states.tsx'
import { agentState, FIRST_AGENTS, inTreeOrder, nameOfAgent, useAgents } from './agents.ts'
import { messages } from './messages.ts'

const ROW_PX = 28
const DEEPEST_INDENT = 6

function AgentRow({ session, agent, depth }: { session: SessionEntry; agent: Agent; depth: number }): ReactNode {
  const selected = useNavigation((now) => now.agentId === agent.id)
  const isMain = agent.id === MAIN_AGENT
  const tokens = (agent.tokens.input ?? 0) + (agent.tokens.output ?? 0)
  return (
    <button
      type="button"
      aria-pressed={selected}
      title={dotted(agent.name, tokens > 0 && messages.tokens(formatCount(tokens)))}
      onClick={() => openSession(session.id, { agentId: selected ? null : agent.id })}
      style={{ paddingLeft: 8 + 14 * Math.min(depth, DEEPEST_INDENT) }}
      className="flex h-7 w-full items-center gap-2 rounded-md pr-2 text-left hover:bg-panel aria-pressed:bg-accent-soft"
    >
      <Dot {...agentState(isMain ? session.status : agent.outcome)} />
      <span className={`flex-1 truncate ${isMain ? 'font-semibold' : ''}`}>{nameOfAgent(agent.id, agent.name)}</span>
      <span className="shrink-0 text-xs text-muted">
        {dotted(sessionMessages.calls(formatCount(agent.calls)), tokens > 0 && formatCompact(tokens))}
      </span>
    </button>
  )
}

export function AgentTree({ session }: { session: SessionEntry }): ReactNode {
  const [limit, setLimit] = useState(FIRST_AGENTS)
  const query = useAgents(session.id, limit)
  const rows = useMemo(() => inTreeOrder(query.data?.agents ?? []), [query.data])
  const narrowed = useNavigation((now) => now.agentId !== null)
  return (
    <section aria-label={messages.agents} className="shrink-0 px-2 py-2">
      <div className="flex h-8 items-center justify-between pl-2">
        <h2 className="caption">{messages.agents}</h2>
        {narrowed && (
          <Button variant="quiet" size="small" onClick={() => openSession(session.id, { agentId: null })}>
            {messages.showAll}
          </Button>
        )}
      </div>
      {query.error && <Pending query={query} />}
      <div
        role="presentation"
        onKeyDown={(event) => event.key.startsWith('Arrow') && rove(event, 'button', 'column')}
        style={{ height: Math.max(1, rows.length) * ROW_PX }}
        className="max-h-[32vh] overflow-y-auto [overflow-anchor:none]"
      >
        <Virtualizer data={rows} itemSize={ROW_PX}>
          {(row) => <AgentRow key={row.agent.id} session={session} {...row} />}
        </Virtualizer>
      </div>
      {query.data?.hasEarlier && (
        <Button variant="quiet" size="small" onClick={() => setLimit(Math.min(limit * 10, 100_000))}>
          {messages.earlier}
        </Button>
      )}
    </section>
  )
}
