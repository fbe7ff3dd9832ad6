// Who does a task: an agent, where its model is served, and the model.
import { ChevronDown, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { AgentChoice } from '../../../shared/api/launching.ts'
import type { Settings } from '../../../shared/settings.ts'
import { DEFAULT_AGENT } from '../../../shared/sources.ts'
import { useApi } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { useShowDialog } from '../../ui/Dialog.tsx'
import { Select, TextField } from '../../ui/fields.tsx'
import { Menu } from '../../ui/Menu.tsx'
import { Banner } from '../../ui/states.tsx'
import { EndpointDialog } from '../settings/EndpointDialog.tsx'
import { messages } from './messages.ts'

/** What the person has chosen. The rest follows from their last task. */
export interface Chosen {
  agent?: string
  providerId?: string
  model?: string
}

export interface Runner {
  agent: AgentChoice
  providers: { value: string; label: string }[]
  providerId: string
  /** Undefined while it is left to the provider's list. */
  model?: string
}

export function runnerFrom(chosen: Chosen, agents: AgentChoice[], settings: Settings): Runner {
  const { endpoints, lastAgent, lastModel } = settings
  const agent = agents.find(({ id }) => id === (chosen.agent ?? lastAgent?.agent ?? DEFAULT_AGENT)) ?? agents[0]!
  const usable = endpoints.filter(({ kind }) => agent.apis.includes(kind))
  const providers = [
    { value: agent.id, label: agent.ownProgram ? messages.ownSetup : 'GitHub Copilot' },
    ...usable.map(({ id, name }) => ({ value: id, label: name })),
  ]
  const remembered = !agent.ownProgram ? lastModel : lastAgent?.agent === agent.id ? lastAgent : undefined
  const offered = (id?: string): string | undefined => providers.find(({ value }) => value === id)?.value
  const usual = agent.ownProgram ? undefined : usable[0]?.id
  const providerId = offered(chosen.providerId) ?? offered(remembered?.providerId) ?? usual ?? agent.id
  const model = chosen.model ?? (remembered?.providerId === providerId ? remembered.model : undefined)
  return { agent, providers, providerId, model: model ?? (usesOwnSetup(agent, providerId) ? '' : undefined) }
}

const usesOwnSetup = (agent: AgentChoice, providerId: string): boolean => agent.ownProgram && providerId === agent.id

function Limits({ agent: { id, name, can, ownProgram } }: { agent: AgentChoice }): ReactNode {
  const { data: problem, refetch, isFetching } = useApi('launchers.problem', { agent: id }, { enabled: ownProgram })
  if (problem) {
    const again = (
      <Button disabled={isFetching} onClick={() => void refetch()}>
        {messages.checkAgain}
      </Button>
    )
    return (
      <Banner tone="warn" action={again}>
        {problem}
      </Banner>
    )
  }
  if (can.coverage !== 'every-call') return <Banner tone="warn">{messages.partlyGated(name)}</Banner>
  const names = Object.keys(messages.abilities) as (keyof typeof messages.abilities)[]
  const lacks = names.filter((each) => can[each] === false).map((each) => messages.abilities[each])
  return lacks.length > 0 && <p className="text-xs text-muted">{messages.lacks(name, lacks)}</p>
}

interface RunnerFieldsProps {
  runner: Runner
  agents: AgentChoice[]
  /** Names the group, where there are several. */
  label?: string
  onChange: (chosen: Chosen) => void
  onRemove?: () => void
}

export function RunnerFields({ runner, agents, label, onChange, onRemove }: RunnerFieldsProps): ReactNode {
  const { agent, providers, providerId } = runner
  const missing = useApi('launchers.missing', {}).data ?? []
  const isOwn = usesOwnSetup(agent, providerId)
  const models = useApi('models.list', { providerId }, { enabled: !isOwn })
  const showDialog = useShowDialog()
  const choose = (change: Chosen): void => onChange({ agent: agent.id, providerId, ...change })
  const addEndpoint = (): void =>
    showDialog((close) => <EndpointDialog onSaved={(id) => choose({ providerId: id })} onClose={close} />)
  return (
    <fieldset aria-label={label} className="flex min-w-0 flex-col gap-1.5">
      <div className="flex gap-3">
        <Select
          className="flex-1"
          label={messages.agent}
          value={agent.id}
          options={agents.map(({ id, name }) => ({
            value: id,
            label: missing.includes(id) ? messages.notInstalled(name) : name,
          }))}
          onChange={(next) => onChange({ agent: next })}
        />
        <Select
          className="flex-1"
          label={messages.provider}
          value={providerId}
          options={providers}
          onChange={(next) => choose({ providerId: next })}
          hint={
            agent.apis.length > 0 && (
              <button type="button" className="text-accent hover:underline" onClick={addEndpoint}>
                {messages.addEndpoint}
              </button>
            )
          }
        />
        <TextField
          className="flex-[1.2]"
          name="model"
          required={!isOwn}
          label={messages.model}
          placeholder={isOwn ? messages.ownModel : messages.modelExample}
          value={runner.model ?? models.data?.[0]?.id ?? ''}
          onChange={(model) => choose({ model })}
          hint={models.isLoading && messages.loadingModels}
          after={
            models.data?.[0] && (
              <Menu
                aria-label={messages.modelExample}
                className="px-2!"
                items={models.data.map(({ id, name }) => ({
                  label: name,
                  hint: name === id ? undefined : id,
                  onSelect: () => choose({ model: id }),
                }))}
              >
                <ChevronDown size={14} />
              </Menu>
            )
          }
        />
        {onRemove && (
          <Button variant="quiet" size="icon" className="mt-6.5" aria-label={messages.removeRunner} onClick={onRemove}>
            <X size={14} />
          </Button>
        )}
      </div>
      {models.error && <p className="text-xs wrap-anywhere text-muted">{messages.noModels(models.error.message)}</p>}
      <Limits agent={agent} />
    </fieldset>
  )
}
