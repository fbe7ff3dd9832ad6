import type { Mode, Rule } from '../../shared/permissions.ts'

export type { Judgement } from '../../shared/permissions.ts'

/** All that a decision depends on, besides the call and the file system. */
export interface Policy {
  folder: string
  dataFolder: string
  /** The agent's temporary folder, where it leaves long output for the agent to read. */
  scratchFolder?: string
  /** Where in `dataFolder` the agent keeps its plan and notes. */
  notesFolder?: string
  /** The settings and instruction files that the adapters declare. They are protected like the well-known ones. */
  agentFiles?: string[]
  /** The branch of the session's own worktree, on which an autonomous agent may commit. */
  ownBranch?: string
  mode: Mode
  rules: Rule[]
  sandboxed: boolean
  /** For past calls: no folder is looked through and Git is not asked. Never for a call that will run. */
  skipFileSystem?: boolean
}
