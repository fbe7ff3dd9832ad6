import { type ReactNode, useState } from 'react'
import type { StoredRule } from '../../../shared/api/rules.ts'
import { commandLabels } from '../../../shared/commands.ts'
import { describeRule } from '../../../shared/reasons.ts'
import { useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { Page, Section } from '../../ui/Page.tsx'
import { Pending } from '../../ui/states.tsx'
import { messages } from './messages.ts'
import { Effect } from './parts.tsx'
import { PastSessions } from './PastSessions.tsx'
import { type Draft, RuleDialog } from './RuleDialog.tsx'
import { RuleList } from './RuleList.tsx'
import { TryCall } from './TryCall.tsx'

const draftOf = ({ id, effect, pattern, scope, place }: StoredRule): Draft => ({
  id,
  effect,
  pattern,
  scope,
  project: scope === 'project' ? place : undefined,
  sessionId: scope === 'session' ? place : undefined,
})

const DENYING = new Set(['docket-data', 'hook-settings', 'docket-command'])

function BuiltInRules(): ReactNode {
  return (
    <Section title={messages.builtInTitle}>
      <ul className="card">
        {Object.entries(messages.builtIn).map(([name, meaning]) => (
          <li key={name} className="flex items-baseline gap-2 px-3 py-1.5">
            <Effect effect={DENYING.has(name) ? 'deny' : 'allow'} />
            <span className="w-36 shrink-0">{describeRule(name)}</span>
            <span className="text-muted">{meaning}</span>
          </li>
        ))}
      </ul>
    </Section>
  )
}

export function RulesPage(): ReactNode {
  const query = useApi('rules.list', {})
  const [draft, setDraft] = useState<Draft>()
  return (
    <Page title={commandLabels.rules} intro={messages.intro}>
      <Section
        title={messages.yours}
        action={
          <Button variant="primary" onClick={() => setDraft({})}>
            {messages.add}
          </Button>
        }
      >
        {query.data ? (
          <RuleList rules={query.data} onEdit={(rule) => setDraft(draftOf(rule))} />
        ) : (
          <Pending query={query} />
        )}
      </Section>
      <TryCall onDraft={setDraft} />
      <PastSessions rules={query.data ?? []} />
      <BuiltInRules />
      {draft && <RuleDialog draft={draft} onClose={() => setDraft(undefined)} />}
    </Page>
  )
}
