import type { TrustState } from '../integrations.ts'

/** What a session had beyond the runtime's own tools. It holds no variable's or header's value. */
export interface IntegrationsInUse {
  reasoningEffort?: string
  /** `target` is the command or the address. */
  mcpServers?: { name: string; from: 'settings' | 'repository'; target: string }[]
  /** Servers that were switched on, but whose secrets were not in the keychain. */
  mcpServersLeftOut?: string[]
  customAgents?: { name: string; tools?: string[]; promptSha256: string }[]
  /** The folder's own configuration, if it has any. Its hooks and skills are listed when they were loaded. */
  repository?: { state: TrustState; sha256?: string; hooks?: string[]; skills?: string[] }
}
