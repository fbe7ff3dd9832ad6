import { type ReactNode, useState } from 'react'
import { EXPORT_FORMATS, type ExportFormat } from '../../../shared/audit/record.ts'
import { commandLabels } from '../../../shared/commands.ts'
import { revealHidden } from '../../../shared/text.ts'
import { DateFields, NameFilter, PeriodSelect } from '../../components/filters/filters.tsx'
import { type Period, timesOf } from '../../components/filters/period.ts'
import { useAction, useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { Check } from '../../ui/Check.tsx'
import { Select } from '../../ui/fields.tsx'
import { baseName } from '../../ui/format.ts'
import { Page, Section } from '../../ui/Page.tsx'
import { Banner, ErrorBanner } from '../../ui/states.tsx'
import { messages as auditMessages } from '../audit/messages.ts'
import { messages } from './messages.ts'
import { Signers } from './Signers.tsx'

function Outcome({ summary, items }: { summary: string; items: { from: string; problem?: string }[] }): ReactNode {
  const failures = items.filter(({ problem }) => problem !== undefined)
  return (
    <>
      <output>
        <Banner tone={failures.length > 0 ? 'neutral' : 'good'}>{summary}</Banner>
      </output>
      {failures.length > 0 && (
        <Banner tone="bad">
          {messages.failed(failures.length)}
          <ul tabIndex={0} className="max-h-40 overflow-y-auto">
            {failures.map(({ from, problem }, index) => (
              <li key={index}>{revealHidden(`${baseName(from)}: ${problem}`)}</li>
            ))}
          </ul>
        </Banner>
      )}
    </>
  )
}

function Import(): ReactNode {
  const [onlyNamed, setOnlyNamed] = useState(false)
  const { mutate, data: arrivals, error, isPending } = useAction('team.import')
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        {(['folder', 'notes'] as const).map((from) => (
          <Button key={from} disabled={isPending} onClick={() => mutate({ from, onlyNamed })}>
            {messages.from[from]}
          </Button>
        ))}
        <Check label={messages.onlyNamed} checked={onlyNamed} onChange={setOnlyNamed} />
      </div>
      <ErrorBanner error={error} />
      {arrivals?.length === 0 && <Banner tone="warn">{messages.noEvidence}</Banner>}
      {arrivals && arrivals.length > 0 && (
        <Outcome
          summary={messages.arrived((status) => arrivals.filter((each) => each.status === status).length)}
          items={arrivals}
        />
      )}
    </>
  )
}

function Export(): ReactNode {
  const [form, setForm] = useState<Period & { project?: string }>({})
  const [format, setFormat] = useState<ExportFormat>('audit')
  const choose = (change: typeof form): void => setForm({ ...form, ...change })
  const selection = { project: form.project, ...timesOf(form) }
  const query = useApi('team.exportable', { selection }, { keepPrevious: true })
  const { projects, sessions = 0 } = query.data ?? {}
  const { mutate, data: done, error, isPending } = useAction('team.export')
  return (
    <>
      <p className="text-muted">{messages.sendOutHint}</p>
      <div className="grid grid-cols-3 gap-2">
        <NameFilter name="project" values={projects} form={form} onChange={choose} />
        <PeriodSelect form={form} onChange={choose} />
        <Select
          label={messages.format}
          hideLabel
          value={format}
          options={EXPORT_FORMATS.map((value) => ({
            value,
            label: value === 'audit' ? messages.auditFiles : auditMessages.formats[value],
          }))}
          onChange={setFormat}
        />
        <DateFields form={form} onChange={choose} />
      </div>
      <Button
        className="self-start"
        disabled={isPending || sessions === 0}
        onClick={() => mutate({ selection, format })}
      >
        {messages.export(sessions)}
      </Button>
      <ErrorBanner error={error ?? query.error} />
      {done && <Outcome summary={messages.exported(done.written, done.folder)} items={done.failures} />}
    </>
  )
}

export const TeamPage = (): ReactNode => (
  <Page title={commandLabels.team} intro={messages.intro}>
    <Section title={messages.bringIn}>
      <Import />
    </Section>
    <Section title={messages.signers}>
      <Signers />
    </Section>
    <Section title={messages.sendOut}>
      <Export />
    </Section>
  </Page>
)
