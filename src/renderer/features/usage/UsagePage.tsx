import { type ReactNode, useEffect, useState } from 'react'
import { commandLabels } from '../../../shared/commands.ts'
import { DEMO_PROJECT } from '../../../shared/listing.ts'
import { PRICE_KINDS, sumUsage, type Usage, USAGE_GROUPINGS, type UsageGrouping } from '../../../shared/usage.ts'
import { DateFields, NameFilter, NoHistory, PeriodSelect } from '../../components/filters/filters.tsx'
import { filterWords } from '../../components/filters/messages.ts'
import { SignerFilter, useTeamChoices } from '../../components/session/SignerFilter.tsx'
import { amountOf, costMessages, creditsOf } from '../../components/usage/cost.ts'
import { queryClient, useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { formatCompact, formatCount } from '../../ui/format.ts'
import { common } from '../../ui/messages.ts'
import { Page } from '../../ui/Page.tsx'
import { Banner, Empty, Pending } from '../../ui/states.tsx'
import { Tabs } from '../../ui/Tabs.tsx'
import { Chart } from './Chart.tsx'
import { choose, clearFilters, usageFilterOf, useUsageForm } from './choice.ts'
import { Groups } from './Groups.tsx'
import { messages } from './messages.ts'

const PAGE_ROWS = 40
/** Running sessions, imports and other processes all add usage. */
const REFRESH_MS = 3000

function Filters({ isFiltered }: { isFiltered: boolean }): ReactNode {
  const form = useUsageForm()
  const own = useApi('usage.choices', {})
  const { projects = [], models, agents } = useTeamChoices(form.signer, own.dataUpdatedAt) ?? own.data ?? {}
  const isDemo = form.project === DEMO_PROJECT
  const shared = { form, onChange: choose }
  return (
    <search className="flex flex-col gap-2">
      <div className="grid grid-cols-4 gap-2">
        <NameFilter name="project" values={isDemo ? [...projects, DEMO_PROJECT] : projects} {...shared} />
        <PeriodSelect {...shared} />
        <NameFilter name="agent" values={agents} {...shared} />
        <NameFilter name="model" values={models} {...shared} />
        <SignerFilter value={form.signer} onChange={(signer) => choose({ signer, project: undefined })} />
      </div>
      {(isFiltered || form.period === 'custom') && (
        <div className="flex gap-2">
          <DateFields {...shared} />
          <Button variant="quiet" onClick={clearFilters}>
            {filterWords.clear}
          </Button>
        </div>
      )}
    </search>
  )
}

function Totals({ total }: { total: Usage }): ReactNode {
  const credits = creditsOf(total)
  const tile = 'flex min-w-0 flex-col-reverse justify-end rounded-lg border border-line px-3 py-2'
  return (
    <dl className="grid grid-cols-4 gap-2 @2xl:grid-cols-6">
      <div className={`${tile} col-span-4 @2xl:col-span-2`}>
        <dt className="text-muted">{costMessages.cost}</dt>
        <dd className="text-xl font-semibold tabular-nums">
          {amountOf(total)}
          {credits && <span className="text-sm font-normal text-muted"> · {credits}</span>}
        </dd>
      </div>
      {PRICE_KINDS.map((kind) => (
        <div key={kind} title={formatCount(total.tokens[kind])} className={tile}>
          <dt className="truncate text-muted">{messages.tokens[kind]}</dt>
          <dd className="text-xl font-semibold tabular-nums">{formatCompact(total.tokens[kind])}</dd>
        </div>
      ))}
    </dl>
  )
}

export function UsagePage(): ReactNode {
  const form = useUsageForm()
  const filter = usageFilterOf(form)
  const [more, setMore] = useState({ form, limit: PAGE_ROWS })
  const limit = more.form === form ? more.limit : PAGE_ROWS
  const query = useApi('usage.report', { by: form.by, filter, limit }, { keepPrevious: true })
  useEffect(() => {
    const timer = setInterval(() => {
      for (const name of ['usage.report', 'usage.choices'])
        void queryClient.invalidateQueries({ queryKey: [name] }, { cancelRefetch: false })
    }, REFRESH_MS)
    return () => clearInterval(timer)
  }, [])
  const report = query.error ? undefined : query.data
  const total = sumUsage(report?.days ?? [])
  const isFiltered = Object.values(filter).some((value) => value !== undefined)
  return (
    <Page wide title={commandLabels.usage} intro={messages.intro}>
      <Filters isFiltered={isFiltered} />
      {form.project === DEMO_PROJECT && <Banner tone="accent">{messages.demo}</Banner>}
      {!report ? (
        <Pending query={query} />
      ) : report.days.length > 0 ? (
        <>
          <Totals total={total} />
          {total.unpricedTokens > 0 && form.project !== DEMO_PROJECT && (
            <Banner
              tone="warn"
              action={
                form.by !== 'model' && (
                  <Button size="small" onClick={() => choose({ by: 'model' })}>
                    {messages.seeModels}
                  </Button>
                )
              }
            >
              {costMessages.unpriced(total.unpricedTokens)}
            </Banner>
          )}
          <Chart days={report.days} />
          <section className="overflow-hidden rounded-lg border border-line pt-1">
            <Tabs
              label={messages.groupBy}
              tabs={USAGE_GROUPINGS.map((id) => ({ id, label: messages.by[id] }))}
              selected={form.by}
              onSelect={(by) => choose({ by: by as UsageGrouping })}
            >
              <Groups by={report.by} groups={report.groups} filter={filter} />
              {report.hasMore && (
                <Button variant="quiet" onClick={() => setMore({ form, limit: limit * 3 })}>
                  {common.more}
                </Button>
              )}
            </Tabs>
          </section>
        </>
      ) : isFiltered ? (
        <Empty title={filterWords.noMatch} />
      ) : (
        <NoHistory title={messages.none} hint={messages.noneHint} />
      )}
    </Page>
  )
}
