import { useMutation } from '@tanstack/react-query'
import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { AgentChoice } from '../../../shared/api/launching.ts'
import { commandLabels } from '../../../shared/commands.ts'
import { MOST_CONTENDERS } from '../../../shared/launch.ts'
import type { Mode } from '../../../shared/permissions.ts'
import type { Settings } from '../../../shared/settings.ts'
import type { SessionEntry } from '../../../shared/views.ts'
import { isBusy } from '../../components/session/status.ts'
import { invoke, useApi } from '../../data/api.ts'
import { useDraft } from '../../data/draft.ts'
import { openPage, openSession, useNavigation } from '../../data/navigation.ts'
import { Button } from '../../ui/Button.tsx'
import { DialogHost } from '../../ui/Dialog.tsx'
import { isSendKey, Select } from '../../ui/fields.tsx'
import { Page } from '../../ui/Page.tsx'
import { Banner, ErrorBanner, Pending } from '../../ui/states.tsx'
import { toast } from '../../ui/toast.ts'
import { changeExtras, readExtras, useExtras } from '../composer/extras.ts'
import { messages as composerMessages } from '../composer/messages.ts'
import { useModeOptions } from '../composer/modes.ts'
import { PromptBox } from '../composer/PromptBox.tsx'
import { TrustNotice } from '../settings/TrustNotice.tsx'
import { FolderField } from './FolderField.tsx'
import { messages } from './messages.ts'
import { RegistryNotice } from './RegistryNotice.tsx'
import { type Chosen, RunnerFields, runnerFrom } from './RunnerFields.tsx'
import { type Options, startOptions, TaskOptions } from './TaskOptions.tsx'

interface TaskFormProps {
  settings: Settings
  agents: AgentChoice[]
  /** The session that the task continues. */
  earlier?: SessionEntry
}

function TaskForm({ settings, agents, earlier }: TaskFormProps): ReactNode {
  const draftName = earlier ? `continue-${earlier.id}` : 'new-task'
  const recent = useApi('folders.recent', {}).data ?? []
  const draft = useDraft(draftName)
  const extras = useExtras(draftName)
  const [chosen, setChosen] = useState<{ folder?: string; mode?: Mode } & Options>({})
  const [rows, setRows] = useState<Chosen[]>([{}])
  const choose = (change: typeof chosen): void => setChosen((before) => ({ ...before, ...change }))

  const runners = rows.map((row) => runnerFrom(row, agents, settings))
  const picked = runners.map(({ agent }) => agent)
  const several = rows.length > 1
  const modes = useModeOptions(picked)
  const folder = chosen.folder ?? earlier?.folder ?? recent[0] ?? ''
  const wanted = chosen.mode ?? settings.projectModes[folder.trim()]
  const mode = modes.find(({ value, disabled }) => value === wanted && !disabled)?.value ?? 'ask'
  const canPlan = picked.every(({ can }) => can.plans)

  const start = useMutation({
    async mutationFn(models: string[]): Promise<() => void> {
      const typed = draft.text
      const task = {
        ...startOptions(chosen, picked),
        ...(await readExtras({ ...extras, plan: extras.plan && canPlan })),
        folder: folder.trim(),
        prompt: earlier && !typed.trim() ? messages.goOn : typed,
        mode,
        continueFrom: earlier?.id,
      }
      const contenders = runners.map(({ agent, providerId }, index) => ({
        agent: agent.id,
        providerId,
        model: models[index]?.trim() ?? '',
      }))
      const { sessionIds, problems } = several
        ? await invoke('trials.start', { ...task, contenders })
        : { sessionIds: [(await invoke('sessions.start', { ...task, ...contenders[0]! })).sessionId], problems: [] }
      draft.accept(typed)
      changeExtras(draftName)
      for (const problem of problems) toast(problem, 'bad')
      const [sessionId = ''] = sessionIds
      return () => (sessionIds.length > 1 ? openPage('compare', { sessionId }) : openSession(sessionId))
    },
  })

  return (
    <Page title={earlier ? messages.handOver : commandLabels['new-task']}>
      <form
        className="flex flex-col gap-4"
        onSubmit={(event) => {
          event.preventDefault()
          // A model that was left to the provider's list is known only to its field.
          const models = new FormData(event.currentTarget).getAll('model') as string[]
          // An `onSuccess` passed to `mutate` is skipped after unmounting, so it cannot pull the person from another view.
          if (!start.isPending) start.mutate(models, { onSuccess: (show) => show() })
        }}
      >
        {earlier && <Banner tone="neutral">{messages.briefed(earlier.title)}</Banner>}
        {earlier && isBusy(earlier) && <Banner tone="warn">{messages.stillWorking}</Banner>}
        <PromptBox
          draftName={draftName}
          folder={folder.trim()}
          commands={{ agent: runners[0]!.agent.id }}
          canPlan={canPlan}
          className="min-h-24"
          required={!earlier}
          autoFocus
          aria-label={messages.prompt}
          placeholder={earlier ? messages.goOn : messages.promptExample}
          value={draft.text}
          onChange={draft.setText}
          onKeyDown={(event) => {
            if (isSendKey(event) && (event.ctrlKey || event.metaKey)) event.currentTarget.form?.requestSubmit()
          }}
        />
        <FolderField folder={folder} recent={recent} onChange={(next) => choose({ folder: next })} />
        <TrustNotice folder={folder.trim()} />
        {runners.map((runner, index) => (
          <RunnerFields
            key={index}
            runner={runner}
            agents={agents}
            label={several ? messages.attempt(index + 1) : undefined}
            onChange={(row) => setRows(rows.with(index, row))}
            onRemove={several ? () => setRows(rows.toSpliced(index, 1)) : undefined}
          />
        ))}
        {rows.length < MOST_CONTENDERS && (
          <div className="-mt-2 flex items-center gap-2">
            <Button size="small" onClick={() => setRows([...rows, rows.at(-1)!])}>
              <Plus size={12} />
              {several ? messages.addRunner : messages.trySeveral}
            </Button>
            <span className="text-xs text-muted">{messages.severalHint}</span>
          </div>
        )}
        <Select
          label={composerMessages.mode}
          value={mode}
          options={modes}
          onChange={(next) => choose({ mode: next })}
          hint={messages.modeHints[mode]}
        />
        {mode === 'autonomous' && <RegistryNotice folder={folder.trim()} />}
        <TaskOptions folder={folder.trim()} mode={mode} agents={picked} options={chosen} onChange={choose} />
        <ErrorBanner error={start.error} />
        <Button type="submit" variant="primary" className="self-end" disabled={start.isPending}>
          {start.isPending ? messages.starting : several ? messages.startSeveral(rows.length) : messages.start}
        </Button>
      </form>
    </Page>
  )
}

export function NewTask(): ReactNode {
  const sessionId = useNavigation((now) => now.params.continueFrom)
  const settings = useApi('settings.get', {})
  const agents = useApi('launchers.list', {})
  const earlier = useApi('sessions.get', { sessionId: sessionId ?? '' }, { enabled: sessionId !== undefined })
  if (!settings.data) return <Pending query={settings} />
  if (!agents.data) return <Pending query={agents} />
  if (sessionId && !earlier.data) return <Pending query={earlier} />
  // The host keeps the dialogs' own forms out of the task's form.
  return (
    <DialogHost>
      <TaskForm key={sessionId} settings={settings.data.settings} agents={agents.data} earlier={earlier.data} />
    </DialogHost>
  )
}
