import type { ModelCapabilitiesOverride } from '@github/copilot-sdk'
import { asFields, asText } from '../../../shared/json.ts'
import type { Launch } from '../../../shared/launch.ts'
import type { Settings } from '../../../shared/settings.ts'
import { reasonsByName } from '../../config/endpoints/facts.ts'
import type { Fit } from '../../config/endpoints/fit.ts'
import { listCopilotModels } from './account.ts'
import type { Hook } from './checkpoint.ts'
import type { Part } from './integrations.ts'

/** The share of a context that is kept free for the answer. */
const ANSWER_SHARE = 0.2

/** Given this effort, the runtime leaves the parameter out. */
const NO_EFFORT = 'none'
/** What the runtime sends a model that it knows to reason, when it is given no effort. */
const RUNTIME_EFFORT = 'medium'
const LEVELS = ['none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']

/** Turns the effort that is wanted into one that the model takes. */
export type FitEffort = (wanted: string) => string

const effortless: FitEffort = () => NO_EFFORT

const nearestOf =
  (efforts: string[]): FitEffort =>
  (wanted) => {
    const distance = (effort: string): number => Math.abs(LEVELS.indexOf(effort) - LEVELS.indexOf(wanted))
    // A word that is no level is left for the service to refuse.
    if (wanted === NO_EFFORT || !LEVELS.includes(wanted)) return wanted
    return efforts.toSorted((one, other) => distance(one) - distance(other))[0] ?? wanted
  }

interface Efforts {
  effort?: string
  subagentEffort?: FitEffort
}

/** The runtime sends an effort to any model, and many refuse it. */
async function effortsFor(launch: Launch, settings: Settings, fit?: Fit): Promise<Efforts> {
  const { endpoint, model = '', reasoningEffort: own } = launch
  const usual = settings.reasoningEffort === 'default' ? undefined : settings.reasoningEffort
  const wanted = own || usual
  if (!endpoint) {
    const listed = wanted ? (await listCopilotModels()).find(({ id }) => id === model) : undefined
    return { effort: listed?.efforts?.find((effort) => effort === wanted) }
  }
  if (fit?.reasons === false)
    return { effort: reasonsByName(model) ? NO_EFFORT : undefined, subagentEffort: effortless }
  if (fit?.reasons && fit.efforts) {
    const nearest = nearestOf(fit.efforts)
    const mustSay = wanted || !fit.efforts.includes(RUNTIME_EFFORT)
    return { effort: mustSay ? nearest(wanted ?? RUNTIME_EFFORT) : undefined, subagentEffort: nearest }
  }
  if (own || settings.endpoints.find(({ id }) => id === endpoint.id)?.reasoning) return { effort: wanted }
  // By chat completions, GPT-5.4 and later refuse tools together with the effort that the runtime adds.
  if (reasonsByName(model) && /^gpt-(?!5(\.[1-3])?(-|$))/.test(model) && !endpoint.responses)
    return { effort: NO_EFFORT, subagentEffort: effortless }
  if (fit?.reasons) return { effort: usual }
  // For Anthropic's API the runtime knows each model's ways.
  return endpoint.kind === 'anthropic' ? {} : { subagentEffort: effortless }
}

/** A model can ask for an effort for the subagent that it starts. */
export const withEffortFitted =
  (hook: Hook, fitEffort: FitEffort): Hook =>
  async (input, invocation) => {
    const output = await hook(input, invocation)
    const args = asFields(output?.modifiedArgs ?? input.toolArgs)
    const wanted = input.toolName === 'task' && asText(args.reasoning_effort)
    return wanted ? { ...output, modifiedArgs: { ...args, reasoning_effort: fitEffort(wanted) } } : output
  }

function capabilitiesOf({ contextTokens, outputTokens }: Fit): ModelCapabilitiesOverride {
  const forAnswer = Math.ceil((contextTokens ?? Infinity) * ANSWER_SHARE)
  return {
    limits: {
      max_context_window_tokens: contextTokens,
      max_prompt_tokens: contextTokens && contextTokens - forAnswer,
      max_output_tokens: outputTokens && Math.min(outputTokens, forAnswer),
    },
  }
}

export async function modelPart(launch: Launch, settings: Settings, fit?: Fit): Promise<Part> {
  const { effort, subagentEffort } = await effortsFor(launch, settings, fit)
  return {
    config: {
      reasoningEffort: effort,
      reasoningSummary: fit?.summarises === false ? 'none' : undefined,
      modelCapabilities: fit && capabilitiesOf(fit),
    },
    inUse: { reasoningEffort: effort },
    subagentEffort,
  }
}
