import type { ModelChoice } from '../../shared/api/settings.ts'
import { COPILOT_PROVIDER } from '../../shared/providers.ts'
import { listCopilotModels } from '../copilot/account.ts'
import { findEndpoint, readEndpointKey } from './endpoints.ts'
import { listEndpointModels } from './probe.ts'

export async function listModels(providerId: string): Promise<ModelChoice[]> {
  return providerId === COPILOT_PROVIDER
    ? listCopilotModels()
    : listEndpointModels(findEndpoint(providerId), await readEndpointKey(providerId))
}
