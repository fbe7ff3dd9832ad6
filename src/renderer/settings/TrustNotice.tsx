import type { ReactNode } from 'react'

/** Says when a folder has hooks, MCP servers or skills of its own that will not load. */
export function TrustNotice(_props: { folder: string }): ReactNode {
  return null
}
