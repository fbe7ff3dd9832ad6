import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { Virtualizer, type VirtualizerHandle } from 'virtua'
import type { Usage } from '../../../shared/usage.ts'
import { type Agent, MAIN_AGENT, type SessionEntry, type Tokens } from '../../../shared/views.ts'
import { openSession, useNavigation } from '../../data/navigation.ts'
import { useMoment } from '../../data/replay.ts'
import { Dot } from '../../ui/Badge.tsx'
import { Button } from '../../ui/Button.tsx'
import { dotted, formatCompact, formatCount } from '../../ui/format.ts'
import { rove } from '../../ui/roving.ts'
import { Pending } from '../../ui/states.tsx'
import { messages as sessionMessages } from '../session/messages.ts'
import { statusOf } from '../session/status.ts'
import { costHint, creditsOf, estimateOf } from '../usage/cost.ts'
import { useSessionUsage } from '../usage/session-usage.ts'
import { messages } from './messages.ts'
import { agentState, inTreeOrder, nameOfAgent, useShownAgents } from './subagents.ts'

const ROW_PX = 28
const USAGE_PX = 14
const DEEPEST_INDENT = 6

const hasUsage = ({ tokens }: { tokens: Tokens }): boolean => (tokens.input ?? tokens.output) !== null

const heightOf = (agent: Agent): number => ROW_PX + (hasUsage(agent) ? USAGE_PX : 0)

function UsageLine({ tokens: { input, output }, usage }: { tokens: Tokens; usage?: Usage }): ReactNode {
  const exact = (count: number | null): string => (count === null ? '–' : formatCount(count))
  return (
    <span
      title={dotted(messages.inAndOut(exact(input), exact(output)), costHint(usage))}
      className="block truncate text-xs text-muted"
    >
      {dotted(
        messages.tokens(formatCompact((input ?? 0) + (output ?? 0))),
        usage?.costUsd !== null && estimateOf(usage),
        creditsOf(usage),
      )}
    </span>
  )
}

interface AgentRowProps {
  sessionId: string
  /** How the session stands, which the main agent's dot shows. */
  status: ReturnType<typeof statusOf>
  agent: Agent
  depth: number
  usage?: Usage
}

function AgentRow({ sessionId, status, agent, depth, usage }: AgentRowProps): ReactNode {
  const selected = useNavigation((now) => now.agentId === agent.id)
  const isMain = agent.id === MAIN_AGENT
  return (
    <button
      type="button"
      aria-pressed={selected}
      title={agent.name}
      onClick={() => openSession(sessionId, { agentId: selected ? null : agent.id })}
      style={{ paddingLeft: 8 + 14 * Math.min(depth, DEEPEST_INDENT), height: heightOf(agent) }}
      className="block w-full rounded-md pr-2 text-left hover:bg-panel aria-pressed:bg-accent-soft"
    >
      <span className="flex items-center gap-2">
        <Dot {...(isMain ? status : agentState(agent.outcome))} />
        <span className={`flex-1 truncate ${isMain ? 'font-semibold' : ''}`}>{nameOfAgent(agent.id, agent.name)}</span>
        <span className="shrink-0 text-xs text-muted">{sessionMessages.calls(agent.calls)}</span>
      </span>
      {hasUsage(agent) && (
        <span className="-mt-0.5 block pl-[15px]">
          <UsageLine tokens={agent.tokens} usage={usage} />
        </span>
      )}
    </button>
  )
}

export function SubagentTree({ session }: { session: SessionEntry }): ReactNode {
  // The `before` cursor of each page that the reader went back to. Only one page of agents is loaded at a time.
  const [pages, setPages] = useState<number[]>([])
  const query = useShownAgents(session.id, pages.at(-1))
  const list = query.data
  const [main, ...rows] = useMemo(() => inTreeOrder(list?.agents ?? []), [list])
  const narrowed = useNavigation((now) => now.agentId !== null)
  const moment = useMoment()
  const status = moment ? agentState(moment.status) : statusOf(session)
  const usage = useSessionUsage(
    session,
    list?.agents.map(({ id }) => id),
  )
  // Costs are kept for the whole session, so a replay shows none.
  const usageOf = ({ id }: Agent): Usage | undefined =>
    !moment && usage && Object.hasOwn(usage.agents, id) ? usage.agents[id] : undefined
  const scroller = useRef<VirtualizerHandle>(null)
  // The latest agents stay in view, until the reader scrolls away from them.
  const following = useRef(true)
  const [count, lastId] = [rows.length, rows.at(-1)?.agent.id]
  useEffect(() => {
    if (following.current && count > 0) scroller.current?.scrollToIndex(count - 1, { align: 'end' })
  }, [count, lastId])
  function onScrollEnd(): void {
    const { scrollSize = 0, scrollOffset = 0, viewportSize = 0 } = scroller.current ?? {}
    following.current = scrollSize - scrollOffset - viewportSize < 2 * ROW_PX
  }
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
      <div role="presentation" onKeyDown={(event) => event.key.startsWith('Arrow') && rove(event, 'button', 'column')}>
        {main && <AgentRow sessionId={session.id} status={status} usage={usageOf(main.agent)} {...main} />}
        <div
          style={{ height: rows.reduce((sum, { agent }) => sum + heightOf(agent), 0) }}
          className="max-h-[26vh] overflow-y-auto [overflow-anchor:none]"
        >
          <Virtualizer ref={scroller} data={rows} onScrollEnd={onScrollEnd}>
            {(row) => (
              <AgentRow key={row.agent.id} sessionId={session.id} status={status} usage={usageOf(row.agent)} {...row} />
            )}
          </Virtualizer>
        </div>
      </div>
      {list && (list.hasEarlier || pages.length > 0) && (
        <div className="flex justify-between">
          <Button
            variant="quiet"
            size="small"
            disabled={!list.hasEarlier}
            onClick={() => pages.at(-1) !== list.firstSeq && setPages([...pages, list.firstSeq])}
          >
            {messages.earlier}
          </Button>
          <Button
            variant="quiet"
            size="small"
            disabled={pages.length === 0}
            onClick={() => setPages(pages.slice(0, -1))}
          >
            {messages.later}
          </Button>
        </div>
      )}
      {!moment && session.subagents > 0 && hasUsage(session) && (
        <p className="flex gap-2 px-2 pt-1">
          <span className="caption shrink-0">{messages.total}</span>
          <UsageLine tokens={session.tokens} usage={usage?.total} />
        </p>
      )}
    </section>
  )
}
