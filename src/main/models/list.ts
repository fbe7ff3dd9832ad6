import type { ModelChoice } from '../../shared/api/settings.ts'
import { EFFORTS } from '../../shared/integrations.ts'
import { COPILOT_PROVIDER } from '../../shared/providers.ts'
import { listCopilotModels } from '../copilot/account.ts'
import { findEndpoint, readEndpointKey } from './endpoints.ts'
import { listEndpointModels } from './probe.ts'

export async function listModels(providerId: string): Promise<ModelChoice[]> {
  if (providerId === COPILOT_PROVIDER) return listCopilotModels()
  const endpoint = findEndpoint(providerId)
  const models = await listEndpointModels(endpoint, await readEndpointKey(providerId))
  return endpoint.reasoning ? models.map((model) => ({ ...model, efforts: EFFORTS })) : models
}
