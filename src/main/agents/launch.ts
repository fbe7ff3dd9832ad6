// The contract between a session and an agent that Docket starts itself.
import type { Dialect } from '../../shared/actions.ts'
import type { Account, DeviceCode, McpTool } from '../../shared/api/integrations.ts'
import type { ModelChoice } from '../../shared/api/settings.ts'
import type {
  DocketEvent,
  Question,
  QuestionReply,
  RunError,
  SandboxState,
  SessionContext,
} from '../../shared/events/index.ts'
import type { Capabilities, Launch } from '../../shared/launch.ts'
import type { Endpoint } from '../../shared/settings.ts'
import type { Fit } from '../config/endpoints/fit.ts'
import type { Program } from '../platform/programs.ts'
import type { Clearance, GatedCall } from './clearance.ts'
import type { Background } from './background.ts'

export type { Capabilities }

/** An agent that the person installs and sets up. `installationOf` in `live/program.ts` tells whether it is there. */
export interface OwnProgram {
  /** A name to find on the PATH, or a whole path. */
  command: string
  /** The oldest version that the gate is known to hold on. Without it, the program is not asked for its version. */
  oldest?: string
  /** The command that installs or updates it. */
  install?: string
  /** The names of the person's variables that set it up or sign it in. */
  variables?: RegExp
  /** The APIs in which it can talk to an endpoint. The first is assumed. */
  apis: Endpoint['kind'][]
}

export type InstalledProgram = Program & { version?: string }

/** The part of an adapter that is known without loading the agent's code. */
export interface LaunchSupport {
  capabilities: Capabilities
  /** Left out for an agent that comes with Docket, whose model Docket chooses and fits. */
  program?: OwnProgram
  /** Where the agent keeps its own state, in a folder for each session id. Below `runtime` in the data folder, which erasing searches. */
  stateRoot?(home: string): string
  /** The folders, from the home folder, of the person's own commands (`NAME.md` or `NAME.toml`) and skills (`NAME/SKILL.md`). */
  personalFolders?: string[]
  /** The same for a project's, from its root. */
  projectFolders?: string[]
  load(): Promise<Launcher>
}

export interface Launcher {
  /** Loads what `connect` will need. */
  warmUp?(): Promise<unknown>
  /** Starts the agent's program. It rejects, leaving nothing running, unless the gate is in place. */
  connect(setup: AgentSetup, host: AgentHost): Promise<AgentConnection>
  /** For the record: the agent's own service and its sandbox. */
  conditions(launch: Launch): Promise<Pick<SessionContext, 'endpointHost' | 'sandbox'>>
  /** Makes an idle agent forget a prompt and all after it. */
  rewind?(point: HistoryPoint): Promise<void>
  /** Copies all before a prompt into a new conversation, and returns its id. */
  fork?(point: HistoryPoint): Promise<string>
  /** Whether this machine can run the agent's sandbox. */
  sandboxSupport?(): Promise<SandboxState>
  /** The models of the agent's own service. */
  listModels?(): Promise<ModelChoice[]>
  /** Starts an MCP server from Settings as a session would. */
  listServerTools?(serverId: string): Promise<McpTool[]>
  /** The default agent runs the demo. */
  demoCalls?: DemoCalls
  /** For an agent whose login Docket keeps. */
  account?: {
    current(): Promise<Account | null>
    /** Rejects when signed out. */
    token(): Promise<string>
    signInWithToken(token: string): Promise<void>
    signInWithCode(show: (code: DeviceCode) => void, cancelled: AbortSignal): Promise<void>
    signOut(): Promise<void>
  }
}

type ModelCall = { name: string; arguments: unknown }

/** How a scripted model calls the agent's tools. */
export interface DemoCalls {
  read(path: string): ModelCall
  list(glob: string): ModelCall
  search(pattern: string, folder: string): ModelCall
  edit(path: string, from: string, to: string): ModelCall
  /** Part of the result of an edit that was made. */
  edited: string
  /** `tools` are the names of those on offer. */
  run(commands: Record<Dialect, string>, description: string, tools: string[]): ModelCall
  delegate(name: string, description: string, prompt: string): ModelCall
}

export interface HistoryPoint {
  home: string
  nativeId: string
  /** The id of a `user.message_submitted` event. */
  promptId: string
}

export type McpServerConfig = { tools?: string[]; timeout?: number } & (
  | {
      type?: 'local' | 'stdio'
      command: string
      args?: string[]
      env?: Record<string, string>
      workingDirectory?: string
    }
  | { type: 'http' | 'sse'; url: string; headers?: Record<string, string> }
)

export type McpServers = Record<string, McpServerConfig>

export interface AgentSetup {
  sessionId: string
  /** Docket's data folder. */
  home: string
  /** The session's private temporary folder. */
  scratch: string
  launch: Launch
  /** There for an adapter that declares `program`. */
  program?: InstalledProgram
  /** The agent's own id for the conversation to take up again. Left out to begin a new one. */
  resume?: string
  /** The endpoint's key, or the account's token. */
  credential?: string
  /** What the endpoint has said of the model. */
  fit?: Fit
  /** The environment of the program and its commands. Its marks let Docket find and end all that the program starts. */
  environment: Record<string, string>
  /** The person's values of `program.variables`, to add to that. Keep the keys among them from the agent's commands. */
  variables: Record<string, string>
  /** A script's own, beside those in Settings. */
  mcpServers?: McpServers
}

/** What a session gives its agent. */
export interface AgentHost {
  /** A run's events begin with `user.message_submitted` and end with `session.idle`. */
  record(events: DocketEvent[]): void
  /** Keeps the images that a call returned, for the transcript. */
  showImages(called: DocketEvent<'tool.called'>, images: Promise<Buffer[]>): void
  clear(call: GatedCall): Promise<Clearance>
  ask(question: Question): Promise<QuestionReply>
  /** The agent has begun a turn. With no run in hand, as when a background command ends, this opens one. */
  working(): void
  /** To be called about once a second with how long the model, or the program, has been silent. */
  pulse(silentMs: number): void
  /** Resolves when all that was recorded so far has been passed on. */
  caughtUp(): Promise<void>
  died(error: RunError): void
  /** There where a person can see and end the commands that are left running. Those listed here must not hold the run up. */
  background?: Background
}

export interface Message {
  content: string
  /** Goes to the model ahead of the content, and is not shown as the person's words. */
  preface?: string
  /** A blob's `data` is base64. */
  attachments: ({ displayName: string } & (
    | { type: 'blob'; mimeType: string; data: string }
    | { type: 'file' | 'directory'; path: string }
  ))[]
  plan: boolean
}

/** One conversation on a running program. */
export interface AgentConnection {
  /** The agent's own id for the conversation. */
  nativeId: string
  /** For the record: the program's versions, and what Settings and the repository added. */
  context(): Promise<Pick<SessionContext, 'versions' | 'integrations'>>
  /** Resolves once the agent has taken the prompt. */
  send(message: Message): Promise<unknown>
  /** Reaches an agent that is at work. Returns the id that the prompt's event will have as `extra.messageId`. */
  steer?(message: Message): Promise<string>
  compact?(): Promise<void>
  abort(): Promise<void>
  /** Like `abort`, but spares the commands in `host.background`. An adapter that lists any must have this. */
  interrupt?(): Promise<void>
  /** What is streaming now, as one delta each, for a subscriber that joins late. */
  streaming(): DocketEvent[]
  /** Called as each run ends. Returns events for the replies and calls that it left unfinished. */
  endRun(): DocketEvent[]
  /** A program that is only slow counts as alive. */
  isAlive(): Promise<boolean>
  /** Can be called twice. Commands that the agent detached on purpose, such as a development server, go on. */
  close(): Promise<void>
}
