import { type AgentNames, importedAgentName, type Source } from '../../shared/sources.ts'
import { invoke } from './api.ts'

/** The registry's names. They are loaded before the first drawing, and never change. */
export const agentNames: AgentNames = {}

export async function loadAgentNames(): Promise<void> {
  Object.assign(agentNames, await invoke('adapters.names', {}))
}

/** An agent that is not in the registry goes by its id. */
export const agentName = (agent: string): string => (Object.hasOwn(agentNames, agent) ? agentNames[agent]! : agent)

/** Undefined for a session that was not imported. */
export const importedFrom = (source: Source): string | undefined => importedAgentName(source, agentNames)
