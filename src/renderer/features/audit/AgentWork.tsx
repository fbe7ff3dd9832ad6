import type { CSSProperties, ReactNode } from 'react'
import { words } from '../../../shared/audit/words.ts'
import { MAIN_AGENT, type SessionEntry } from '../../../shared/views.ts'
import { inTreeOrder, nameOfAgent, useAgents } from '../../components/subagents/subagents.ts'
import { useApi } from '../../data/api.ts'
import { openSession } from '../../data/navigation.ts'
import { Dot } from '../../ui/Badge.tsx'
import { formatCompact, formatCount } from '../../ui/format.ts'
import { Section } from '../../ui/Page.tsx'
import { messages } from './messages.ts'
import { ROW } from './parts.tsx'

const SUBAGENTS_SHOWN = 20
const FIGURE = 'w-14 shrink-0 text-right text-xs text-muted tabular-nums'

/** Each agent's stretch of the session, and what it spent. */
export function AgentWork({ session }: { session: SessionEntry }): ReactNode {
  const { id: sessionId, startedAt, updatedAt } = session
  const list = useAgents(sessionId, SUBAGENTS_SHOWN).data
  const waits = useApi('review.waits', { sessionId }).data ?? []
  const share = (time: number): number =>
    Math.min(100, Math.max(0, ((time - startedAt) / (updatedAt - startedAt || 1)) * 100))
  const stretch = (from: number, to: number): CSSProperties => ({
    left: `${share(from)}%`,
    width: `${share(to) - share(from)}%`,
  })
  return (
    <Section title={messages.whoWorked}>
      <div className="card">
        <div className="flex h-7 items-center gap-2 px-3 text-xs text-muted">
          <span className="w-28 shrink-0">{words.agent}</span>
          <span className="flex min-w-0 flex-1 items-center gap-1.5 overflow-hidden whitespace-nowrap">
            <Dot tone="accent" /> {messages.working} <span /> <Dot tone="warn" /> {messages.waiting}
          </span>
          <span className={FIGURE}>{words.calls}</span>
          <span className="w-30 shrink-0 text-right">{messages.tokens}</span>
        </div>
        {inTreeOrder(list?.agents ?? []).map(({ agent: { id, name, calls, tokens, ...agent }, depth }) => (
          <button
            key={id}
            type="button"
            className={ROW}
            onClick={() =>
              openSession(sessionId, { tab: 'transcript', agentId: id === MAIN_AGENT ? null : id, seq: 'start' })
            }
          >
            <span title={name} className="w-28 shrink-0 truncate" style={{ paddingLeft: Math.min(depth, 4) * 12 }}>
              {nameOfAgent(id, name)}
            </span>
            <span className="relative h-3 flex-1">
              <span
                className="absolute inset-y-0 min-w-0.5 rounded-sm bg-accent opacity-75"
                style={stretch(agent.startedAt, agent.endedAt ?? updatedAt)}
              />
              {waits.map(
                ({ agentId, from, to }, index) =>
                  agentId === id && (
                    <span key={index} className="absolute inset-y-0 min-w-px bg-warn-fill" style={stretch(from, to)} />
                  ),
              )}
            </span>
            <span className={FIGURE}>{formatCount(calls)}</span>
            <span className={`${FIGURE} w-30!`}>
              {tokens.input === null && tokens.output === null
                ? words.unknown
                : [tokens.input, tokens.output]
                    .map((figure) => (figure === null ? '?' : formatCompact(figure)))
                    .join(' / ')}
            </span>
          </button>
        ))}
      </div>
      {list?.hasEarlier && <p className="text-xs text-muted">{messages.latestAgents(SUBAGENTS_SHOWN)}</p>}
    </Section>
  )
}
