import type { Action, ToolCall } from '../../shared/actions.ts'
import type { HookSupport } from './hooks.ts'
import type { LaunchSupport } from './launch.ts'
import type { LogFormat } from './logs/format.ts'

/** All that Docket knows of one agent. Every thread loads it, so it imports its heavy parts only when they are used. */
export interface AgentAdapter {
  /** It is stored with each session, so it never changes. */
  id: string
  name: string
  /** `gen_ai.provider.name` in traces. */
  tracingProvider: string
  /** The files and folders that configure the agent, in a project or a home folder. No mode allows a write to them. */
  settingsFiles: string[]
  /** The files of a project that the agent adds to its system prompt, and folders of such Markdown files, ending in `/`. */
  instructionFiles: string[]
  /** The tool that it would take for each kind of action, for trying rules on a call that is never made. */
  usualTools: Partial<Record<'shell' | 'read' | 'write' | 'url', string>>
  /** It takes any name and any arguments, since they come from a model. */
  describe(call: ToolCall): Action
  /** A command's result without the note on its exit code that the agent adds for the model. */
  withoutExitNote?(result: string): string
  logs?: LogFormat
  launch?: LaunchSupport
  hooks?: HookSupport
}
