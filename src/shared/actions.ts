export type Dialect = 'bash' | 'powershell'

/** A passage to replace. Without `all`, it must stand in the file exactly once. */
export interface Replacement {
  from: string
  to: string
  all?: boolean
}

/** The change that a write makes: a patch, a whole file, or passages replaced in turn. */
export type Edit = { patch: string } | { path: string; content: string } | { path: string; replacements: Replacement[] }

export interface Todo {
  text: string
  status: 'pending' | 'doing' | 'done'
}

/** A call as its agent made it. */
export interface ToolCall {
  toolName: string
  arguments: unknown
  mcp?: { server: string; tool: string }
  /** The shell of the computer that it ran on, where that may not be this one. */
  dialect?: Dialect
}

/** What a tool call sets out to do, in the same terms for every agent's tools. The gate judges nothing else. */
export type Action = ActionDetails & {
  /** The agent's own name for the tool. Only `tool(...)` rules give it a meaning. */
  tool: string
}

export type ActionDetails = {
  /** The command, path or address as the call gave it. */
  target: string
  /** The files and folders that a read, search or write names, or that another tool reads, as given. */
  paths: string[]
} & (
  | {
      kind: 'shell'
      dialect: Dialect
      /** The folder that the command starts in, absolute or from the project's. Left out for the project's own. */
      cwd?: string
    }
  | { kind: 'url' | 'agent' }
  | {
      kind: 'mcp'
      /** The agent may pick another server than the one in the target. */
      anyServer?: boolean
    }
  | {
      kind: 'read'
      /** It reads a long result of an earlier call, which the agent saved in a folder of its own. */
      ownResult?: boolean
    }
  | {
      kind: 'search'
      namesOnly: boolean
      glob?: string
      /** It may search the working folder, whatever else it names. */
      alsoHere?: boolean
      /** Given anything but a folder, it searches the folder around that. */
      aroundFiles?: boolean
    }
  | {
      kind: 'write'
      edit?: Edit
      /** The tool refuses a file that exists. */
      onlyCreates?: boolean
    }
  | {
      kind: 'tool'
      /** It touches only the session's own state. */
      bookkeeping: boolean
      /** It waits for a person's answer. */
      asksPerson?: boolean
      /** It replaces the agent's to-do list with this one. */
      todos?: Todo[]
    }
)

export type ActionKind = Action['kind']

export type ActionOf<Kind extends ActionKind> = Action & { kind: Kind }

/** What a call must run with to stay out of closed files: another command, or another glob for its search. */
export type Narrowed = { command: string } | { glob: string }
