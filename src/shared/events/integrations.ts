/** What a session had beyond the runtime's own tools. */
export interface IntegrationsInUse {
  mcpServers?: string[]
}
