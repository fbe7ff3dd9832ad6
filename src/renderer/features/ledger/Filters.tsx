import type { ReactNode } from 'react'
import { type LedgerChoices, MARKS } from '../../../shared/audit/review.ts'
import { words } from '../../../shared/audit/words.ts'
import { DECISION_CLASSES } from '../../../shared/views.ts'
import { messages as callMessages } from '../../components/calls/messages.ts'
import { decisionName } from '../../components/calls/wording.ts'
import { DateFields, NameFilter, PeriodSelect } from '../../components/filters/filters.tsx'
import { filterWords } from '../../components/filters/messages.ts'
import { SignerFilter, useTeamChoices } from '../../components/session/SignerFilter.tsx'
import { Button } from '../../ui/Button.tsx'
import { Check } from '../../ui/Check.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Filter } from '../../ui/Filter.tsx'
import { ReviewFilter } from '../audit/reviewing.tsx'
import { choose, clearFilters, useFilterForm } from './choice.ts'
import { messages } from './messages.ts'

export function Filters({ choices, isFiltered }: { choices?: LedgerChoices; isFiltered: boolean }): ReactNode {
  const choice = useFilterForm()
  const theirs = useTeamChoices(choice.signer, choices?.behind)
  const { projects, agents, subagents, models, branches } = theirs ?? choices ?? {}
  const shared = { form: choice, onChange: choose }
  return (
    <search className="flex flex-col gap-2">
      <div className="grid grid-cols-3 gap-2 @xl:grid-cols-4">
        <NameFilter name="project" values={projects} {...shared} />
        <PeriodSelect {...shared} />
        <NameFilter name="agent" values={agents} {...shared} />
        <NameFilter name="model" values={models} {...shared} />
        <NameFilter name="branch" values={branches} {...shared} />
        <NameFilter name="subagent" values={subagents} {...shared} />
        <Filter
          label={callMessages.decision}
          all={callMessages.allDecisions}
          value={choice.decision}
          options={DECISION_CLASSES.map((value) => ({
            value,
            label: decisionName(value, choice.signer ? 'a person' : undefined),
          }))}
          onChange={(decision) => choose({ decision })}
        />
        <Filter
          label={messages.finding}
          all={messages.anyFinding}
          value={choice.mark}
          options={MARKS.map((value) => ({ value, label: words.mark[value] }))}
          onChange={(mark) => choose({ mark })}
        />
        <SignerFilter value={choice.signer} onChange={(signer) => choose({ signer, project: undefined })} />
      </div>
      <div className="flex flex-wrap items-center gap-2">
        <TextField
          className="min-w-24 flex-1"
          label={messages.file}
          hideLabel
          placeholder={messages.filePlaceholder}
          value={choice.file ?? ''}
          onChange={(file) => choose({ file })}
        />
        <ReviewFilter value={choice.reviewed} onChange={(reviewed) => choose({ reviewed })} />
        <Check label={messages.changed} checked={choice.changed ?? false} onChange={(changed) => choose({ changed })} />
        <DateFields {...shared} />
        <Button variant="quiet" disabled={!isFiltered} onClick={clearFilters}>
          {filterWords.clear}
        </Button>
      </div>
      {(choice.file || choice.changed) && <p className="text-xs text-muted">{messages.commandsToo}</p>}
    </search>
  )
}
