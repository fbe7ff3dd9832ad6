import { type ReactNode, useState } from 'react'
import type { SettingsView } from '../../../shared/api/settings.ts'
import { EFFORTS } from '../../../shared/integrations.ts'
import { attempt, useAction } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { Select, TextField } from '../../ui/fields.tsx'
import { common } from '../../ui/messages.ts'
import { ErrorBanner } from '../../ui/states.tsx'
import { messages } from './messages.ts'
import { Copyable, namesIn } from './parts.tsx'

export function Appearance({ view: { settings } }: { view: SettingsView }): ReactNode {
  return (
    <div className="grid grid-cols-2 gap-3">
      <Select
        label={messages.language}
        value={settings.language}
        options={[
          { value: 'system', label: messages.system },
          { value: 'en', label: 'English' },
          { value: 'zh', label: '简体中文' },
        ]}
        onChange={(language) => void attempt('settings.setPreferences', { language })}
      />
      <Select
        label={messages.theme}
        value={settings.theme}
        options={(['system', 'light', 'dark'] as const).map((value) => ({ value, label: messages[value] }))}
        onChange={(theme) => void attempt('settings.setPreferences', { theme })}
      />
    </div>
  )
}

export function Reasoning({ view: { settings } }: { view: SettingsView }): ReactNode {
  return (
    <Select
      label={messages.effort}
      hint={messages.effortHint}
      value={settings.reasoningEffort}
      options={(['default', ...EFFORTS] as const).map((value) => ({ value, label: messages.efforts[value] }))}
      onChange={(reasoningEffort) => void attempt('settings.setPreferences', { reasoningEffort })}
    />
  )
}

export function Environment({ view: { settings } }: { view: SettingsView }): ReactNode {
  const [typed, setTyped] = useState<string | null>(null)
  const save = useAction('settings.setPassEnvironment')
  const names = namesIn(typed ?? '')
  const bad = names.find((name) => !/^[A-Za-z_]\w*$/.test(name))
  return (
    <form
      className="flex flex-col gap-2"
      onSubmit={(event) => {
        event.preventDefault()
        save.mutate({ names }, { onSuccess: () => setTyped(null) })
      }}
    >
      <TextField
        label={messages.variables}
        hint={messages.variablesHint}
        placeholder="JAVA_HOME, GOPATH"
        value={typed ?? settings.passEnvironment.join(', ')}
        onChange={setTyped}
        after={
          <Button type="submit" disabled={typed === null || bad !== undefined || save.isPending}>
            {common.save}
          </Button>
        }
      />
      <ErrorBanner error={bad ? messages.badName(bad) : save.error} />
    </form>
  )
}

export function DataFolder({ view: { dataFolder } }: { view: SettingsView }): ReactNode {
  return (
    <>
      <p className="text-muted">{messages.dataHint}</p>
      <Copyable text={dataFolder} />
    </>
  )
}
