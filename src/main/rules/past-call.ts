// A recorded call, as the gate would meet it again.
import type { Rule } from '../../shared/permissions.ts'
import { type Call, TARGET_LIMIT } from '../../shared/views.ts'
import { scratchFolder } from '../paths.ts'
import type { GateCall, Policy } from '../permissions/policy.ts'
import type { Connection } from '../store/connection.ts'
import { readEvent } from '../store/log.ts'

const MASKS = /\[masked:[a-z-]+:\d+\]/g

export const hasMask = (text: string): boolean => text.search(MASKS) >= 0

/** Always in Ask mode, so that what it allows is the work of the rules. */
export const pastPolicy = (home: string, sessionId: string, folder: string, rules: Rule[]): Policy => ({
  folder,
  dataFolder: home,
  scratchFolder: scratchFolder(home, sessionId),
  mode: 'ask',
  rules,
  sandboxed: false,
  byWordsAlone: true,
})

/** Made from the call's row, which is far smaller than its event, wherever the row holds all that is judged. */
export function gateCallOf(db: Connection, sessionId: string, { kind, toolName, target, paths, seq }: Call): GateCall {
  const isWhole = target.length < TARGET_LIMIT - 1
  // A mask's brackets would be read as a glob.
  if (kind === 'shell' && isWhole) return { toolName, arguments: { command: target.replace(MASKS, 'masked') } }
  if (kind === 'url' && isWhole) return { toolName, arguments: { url: target.replace(MASKS, 'masked') } }
  if (kind === 'read' || kind === 'write')
    return toolName === 'apply_patch'
      ? { toolName, arguments: paths.map((path) => `*** Update File: ${path}`).join('\n') }
      : { toolName, arguments: { path: paths, command: kind === 'read' ? 'view' : 'edit' } }
  if (kind === 'search') return { toolName, arguments: { paths } }
  if (kind === 'agent' || kind === 'tool') return { toolName, arguments: {} }
  const event = readEvent(db, sessionId, seq)?.event
  if (event?.type !== 'tool.called') return { toolName, arguments: {} }
  return { toolName, arguments: event.data.mcp ? {} : event.data.arguments, mcp: event.data.mcp }
}
