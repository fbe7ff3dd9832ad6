import type { ModelCapabilitiesOverride } from '@github/copilot-sdk'
import type { Launch } from '../../shared/launch.ts'
import type { Endpoint, Settings } from '../../shared/settings.ts'
import { listCopilotModels } from './account.ts'
import type { Part } from './integrations.ts'

/** The share of a context that is kept free for the answer. */
const ANSWER_SHARE = 0.2

/** The runtime sends an effort to any model, and many refuse it. */
async function effortFor(launch: Launch, settings: Settings, saved?: Endpoint): Promise<string | undefined> {
  const usual = settings.reasoningEffort === 'default' ? undefined : settings.reasoningEffort
  if (launch.endpoint) return launch.reasoningEffort || (saved?.reasoning ? usual : undefined)
  const wanted = launch.reasoningEffort || usual
  if (!wanted) return undefined
  const model = (await listCopilotModels()).find(({ id }) => id === launch.model)
  return model?.efforts?.includes(wanted) ? wanted : undefined
}

const limitedTo = (tokens: number): ModelCapabilitiesOverride => ({
  limits: { max_context_window_tokens: tokens, max_prompt_tokens: Math.floor(tokens * (1 - ANSWER_SHARE)) },
})

export async function modelPart(launch: Launch, settings: Settings): Promise<Part> {
  const saved = settings.endpoints.find(({ id }) => id === launch.endpoint?.id)
  const reasoningEffort = await effortFor(launch, settings, saved)
  return {
    config: {
      reasoningEffort,
      modelCapabilities: saved?.contextTokens ? limitedTo(saved.contextTokens) : undefined,
    },
    inUse: { reasoningEffort },
  }
}
