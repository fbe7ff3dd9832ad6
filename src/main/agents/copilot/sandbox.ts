import { readdirSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'
import type { CopilotSession, SessionConfig } from '@github/copilot-sdk'
import { DocketError } from '../../../shared/errors.ts'
import { type DocketEvent, newEvent, type SandboxState } from '../../../shared/events/index.ts'
import { asFields } from '../../../shared/json.ts'
import { type Launch, type SandboxProfile, sandboxProfileOf } from '../../../shared/launch.ts'
import { releaseReserved, type SandboxBounds } from '../../policy/sandbox-bounds.ts'
import { below, entryAt, realPath } from '../../policy/places.ts'
import { agentEnvironment } from '../../secrets/environment.ts'
import { system } from '../../platform/system.ts'
import { text } from '../live/sandbox/messages.ts'
import { stateRoot } from './folders.ts'
import type { RawEvent } from './raw-event.ts'
import { policyOf, probeSandbox } from './sandbox-probe.ts'
import type { EngineSetup } from './session-config.ts'

const NO_BUBBLEWRAP = 'Bubblewrap (bwrap) is not installed.'

const probes = new Map<string, Promise<SandboxState>>()

/** Whether this machine's sandbox really confines a command. A failure is not cached, since a person may fix its cause. */
export async function sandboxSupport(profile: 'open' | 'closed' = 'closed'): Promise<SandboxState> {
  const environment = await agentEnvironment([])
  const key = `${profile} ${environment.PATH}`
  const probe = probes.get(key) ?? probeSandbox(environment, profile === 'open')
  probes.set(key, probe)
  const state = await probe
  if (!state.enabled) probes.delete(key)
  return state
}

/** A session that was promised a sandbox never runs without one. */
export async function requireSandbox(profile: SandboxProfile): Promise<void> {
  if (profile === 'off') return
  const { enabled, reason = '' } = await sandboxSupport(profile)
  if (!enabled) throw new DocketError('no-sandbox', text.noSandbox(reason))
}

/** For the record. A session that wants no sandbox starts no program to learn whether it could have had one. */
export async function sandboxStateOf(launch: Launch): Promise<SandboxState> {
  const profile = sandboxProfileOf(launch)
  if (profile !== 'off') return sandboxSupport(profile)
  const { PATH = '' } = await agentEnvironment([])
  // The runtime finds /usr/bin/bwrap whatever PATH says.
  const places = [...PATH.split(delimiter), '/usr/bin'].map((folder) => realPath(join(folder, 'bwrap')))
  const lacking = system.name === 'linux' && !places.some((path) => entryAt(path)?.isFile())
  return lacking ? { enabled: false, reason: NO_BUBBLEWRAP } : { enabled: false }
}

/**
 * The paths that hide Docket's data. The runtime starts no program below a hidden folder, so when the agent or an MCP
 * server works inside the data folder, its other subfolders are hidden one by one.
 */
function docketData({ sessionId, home, launch, integrations }: EngineSetup): string[] {
  const real = realPath(home)
  // The runtime would show commands this log, which holds all that the model saw.
  const log = join(stateRoot(real), sessionId, 'events.jsonl')
  const servers = Object.values(integrations.config.mcpServers ?? {})
  const working = [
    launch.folder,
    ...servers.flatMap((server) => ('command' in server && server.workingDirectory) || []),
  ]
  const isWorkedIn = (path: string): boolean => working.some((folder) => below(path, realPath(folder)) !== undefined)
  if (!isWorkedIn(real) || below(launch.folder, real) !== undefined) return [real, log]
  // Files are unreachable anyway, and a mount on a SQLite journal that has gone would leave a folder in its place.
  const folders = readdirSync(real, { withFileTypes: true }).filter((entry) => entry.isDirectory())
  return [...folders.map(({ name }) => join(real, name)).filter((path) => !isWorkedIn(path)), log]
}

/** An MCP server is confined too, so the script that its command line names must be in sight. */
function serverScripts({ integrations, launch }: EngineSetup): string[] {
  const servers = Object.values(integrations.config.mcpServers ?? {})
  return servers
    .flatMap((server) => ('command' in server ? [server.command, ...(server.args ?? [])] : []))
    .filter((word) => isAbsolute(word) && /\.(?:[cm]?[jt]s|py|rb|sh)$/.test(word))
    .filter((path) => entryAt(realPath(path))?.isFile() && below(launch.folder, realPath(path)) === undefined)
}

export function sandboxConfig(setup: EngineSetup, bounds?: SandboxBounds): SessionConfig['sandboxConfig'] {
  const profile = sandboxProfileOf(setup.launch)
  if (profile === 'off') return { enabled: false }
  const { hidden = [], readOnly = [], writable = [], ownFiles, network = false } = bounds ?? {}
  return policyOf(network || profile === 'open', {
    hidden: ownFiles ? hidden : [...docketData(setup), ...hidden],
    readOnly: [...serverScripts(setup), ...readOnly],
    writable: [realPath(setup.scratch), ...writable],
  })
}

/** A running session's sandbox, whose bounds are set anew before each call. */
export class Sandbox {
  readonly #setup: EngineSetup
  readonly #reserved = new Set<string>()
  readonly #failedServers = new Set<string>()
  #current?: { json: string; set: Promise<unknown> }

  constructor(setup: EngineSetup) {
    this.#setup = setup
  }

  async enclose(session: CopilotSession, bounds: SandboxBounds): Promise<void> {
    for (const path of bounds.reserved) this.#reserved.add(path)
    // Where the sandbox cannot have a network, commands would not start at all with one.
    const network = bounds.network && (await sandboxSupport('open')).enabled ? bounds.network : undefined
    const config = sandboxConfig(this.#setup, { ...bounds, network })
    const json = JSON.stringify(config)
    if (this.#current?.json !== json)
      this.#current = { json, set: session.rpc.options.update({ sandboxConfig: config }) }
    await this.#current.set.catch((error: unknown) => {
      this.#current = undefined
      throw error
    })
  }

  /** Tells of each MCP server that fails to start in the sandbox, once. The agent would only lack its tools. */
  blockedServers({ type, data }: RawEvent): DocketEvent[] {
    if (!type.startsWith('session.mcp_server') || sandboxProfileOf(this.#setup.launch) === 'off') return []
    return (Array.isArray(data.servers) ? data.servers.map(asFields) : [data]).flatMap((server) => {
      const subject = String(server.serverName ?? server.name)
      if (server.status !== 'failed' || this.#failedServers.has(subject)) return []
      this.#failedServers.add(subject)
      return newEvent('sandbox.blocked', { kind: 'server', subject })
    })
  }

  tidy(): Promise<void> {
    return releaseReserved(this.#setup.launch.folder, this.#reserved)
  }
}
