import type { SessionConfigBase } from '@github/copilot-sdk'
import type { SessionContext } from '../../shared/events/index.ts'
import type { Launch } from '../../shared/launch.ts'

/** What the user's settings add to a runtime session, and what the record says of it. */
export interface Integrations {
  config: Partial<SessionConfigBase>
  /** Whether the folder's own hooks, MCP servers and skills load. */
  trusted: boolean
  context: Pick<SessionContext, 'integrations'>
}

export async function integrationsFor(_launch: Launch): Promise<Integrations> {
  return { config: {}, trusted: false, context: {} }
}
