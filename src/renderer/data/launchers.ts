import type { AgentChoice } from '../../shared/api/launching.ts'
import { agentName } from './agent-names.ts'
import { useApi } from './api.ts'

/** Undefined until the list has loaded, and for an agent that Docket cannot start. */
export const useLauncher = (agent: string): AgentChoice | undefined =>
  useApi('launchers.list', {}).data?.find(({ id }) => id === agent)

export const useAgentName = (agent: string): string => useLauncher(agent)?.name ?? agentName(agent)
