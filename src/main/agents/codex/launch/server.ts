// Starting `codex app-server` with the gate in place, and nothing of the repository's that was not trusted.
import { dirname, join, sep } from 'node:path'
import { DocketError } from '../../../../shared/errors.ts'
import { asFields, asList, asNumber, asText, type Fields, isFields } from '../../../../shared/json.ts'
import { VERSION } from '../../../platform/version.ts'
import type { AgentSetup, McpServerConfig } from '../../launch.ts'
import { JsonLines } from '../../live/json-lines.ts'
import { text } from '../../live/messages.ts'
import { isSecretVariable, ownVariables } from '../../live/program.ts'
import { type CommandHook, GATE_PATIENCE_SECONDS, runHook } from '../../live/relayed-hooks.ts'
import { foldersDownTo, instructionsIn, type Trusted, trustedIn } from '../../live/repository.ts'
import type { SandboxedSetup } from '../../live/sandbox/launcher.ts'
import { withSettingsServers } from '../../live/settings-servers.ts'
import { HOOK_CLIENT } from '../../settings-files.ts'
import { texts } from '../../tools.ts'
import { codex } from '../index.ts'

export const SIGN_IN = 'codex login'
const ENDPOINT_KEY = 'DOCKET_API_KEY'

export const request = (lines: JsonLines, method: string, params: Fields = {}): Promise<Fields> =>
  lines.request((id) => ({ id, method, params }))

export function settle(lines: JsonLines, { id, result, error }: Fields): void {
  lines.settle(id, result, error ? String(asFields(error).message) : undefined)
}

function toml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toml).join(',')}]`
  if (!isFields(value)) return JSON.stringify(value)
  return `{${Object.entries(value)
    .map(([key, item]) => `${JSON.stringify(key)}=${toml(item)}`)
    .join(',')}}`
}

function gateConfig({ launch, credential }: AgentSetup, command: string, trusted: boolean): Fields {
  const folders = [launch.folder, launch.project].flatMap((folder) => foldersDownTo(folder))
  const provider = { name: 'Docket', base_url: launch.endpoint?.baseUrl, ...(credential && { env_key: ENDPOINT_KEY }) }
  return {
    'hooks.PreToolUse': [
      { matcher: '.*', hooks: [{ type: 'command', command, timeout: GATE_PATIENCE_SECONDS, onFailure: 'block' }] },
    ],
    'features.hooks': true,
    // Input to a running terminal meets no hook, and these two tools run on the provider's side.
    'features.unified_exec_tty': false,
    'features.image_generation': false,
    web_search: 'disabled',
    'features.default_mode_request_user_input': true,
    'features.unbounded_connection_retries': false,
    'tools.update_plan.enabled': true,
    // Codex would otherwise mark the folder as trusted in the person's settings, and start its MCP servers.
    projects: Object.fromEntries(
      folders.map((folder) => [folder, { trust_level: trusted && folder === launch.folder ? 'trusted' : 'untrusted' }]),
    ),
    ...(launch.endpoint && {
      model_provider: 'docket',
      'model_providers.docket': { ...provider, wire_api: 'responses' },
    }),
  }
}

/** Lends a started server to `work`, and ends it if that fails. */
async function start<Result>(
  setup: AgentSetup,
  config: Fields,
  login: Record<string, string>,
  work: (lines: JsonLines, hooks: Fields[]) => Promise<Result>,
): Promise<Result> {
  const flags = Object.entries(config).flatMap(([key, value]) => ['-c', `${key}=${toml(value)}`])
  const lines = new JsonLines(setup.program!, ['app-server', ...flags], setup.scratch, {
    ...login,
    ...setup.environment,
  })
  lines.onMessage = (message) => (message.method ? undefined : settle(lines, message))
  try {
    const clientInfo = { name: 'docket', title: 'Docket', version: VERSION }
    await request(lines, 'initialize', { clientInfo, capabilities: { experimentalApi: true } })
    lines.send({ method: 'initialized' })
    const { data } = await request(lines, 'hooks/list', { cwds: [setup.launch.folder] })
    return await work(lines, asList(asFields(asList(data)[0]).hooks).map(asFields))
  } catch (error) {
    await lines.close()
    throw error
  }
}

/** The variables from which the person's provider and MCP servers take their keys. */
function variablesNamedIn(config: Fields): string[] {
  const users = [
    asFields(config.model_providers)[String(config.model_provider)],
    ...Object.values(asFields(config.mcp_servers)),
  ]
  return users
    .map(asFields)
    .flatMap((each) =>
      texts([
        each.env_key,
        each.bearer_token_env_var,
        ...asList(each.env_vars),
        ...Object.values(asFields(each.env_http_headers)),
      ]),
    )
}

const serverOf = (server: McpServerConfig): Fields =>
  'url' in server
    ? { url: server.url, http_headers: server.headers }
    : { command: server.command, args: server.args, env: server.env, cwd: server.workingDirectory }

const canOverrule = ({ eventName }: Fields): boolean => eventName === 'preToolUse' || eventName === 'permissionRequest'

/** The hooks with which Docket attaches to Codex have nothing to add to a launched session. */
const isAttaching = ({ command }: Fields): boolean => HOOK_CLIENT.test(String(command))

export interface Server {
  lines: JsonLines
  /** For starting or resuming the thread. */
  thread: Fields
  /** The person's hooks before a call, which Docket runs in Codex's place. */
  guards: CommandHook[]
  inUse: Trusted['inUse']
}

/** Codex silently skips a hook whose hash is not trusted. A first start tells the hash, and a second shows it trusted. */
export async function startServer(setup: SandboxedSetup, command: string): Promise<Server> {
  const { launch, variables, environment, credential } = setup
  const ungated = (cause: string): Error => new DocketError('ungated', text.ungated(codex.name, cause))
  const isGate = (hook: Fields): boolean => hook.source === 'sessionFlags' && hook.command === command
  const trusted = await trustedIn(launch, () => false)
  const loadsProject = trusted.files.some((path) => path.startsWith('.codex/'))
  const config = gateConfig(setup, command, loadsProject)
  const [{ hooks, own }, instructions, greeting] = await Promise.all([
    start(setup, config, variables, async (lines, hooks) => {
      const own = asFields((await request(lines, 'config/read', { cwd: launch.folder })).config)
      await lines.close(0)
      return { hooks, own }
    }),
    loadsProject ? undefined : instructionsIn(launch.folder, codex.instructionFiles),
    runHook({ command }, {}, { cwd: setup.scratch, env: environment }),
  ])
  if (!greeting.greeted) throw ungated(text.noHook)
  const isTrusted = (hook: Fields): boolean =>
    hook.trustStatus === 'trusted' ||
    (loadsProject && String(hook.sourcePath).startsWith(join(launch.folder, '.codex', sep)))
  const overruling = hooks.filter((hook) => canOverrule(hook) && !isGate(hook) && hook.enabled)
  if (overruling.some((hook) => hook.isManaged)) throw ungated(text.managedHook)
  const state = Object.fromEntries([
    ...hooks.filter(isTrusted).map(({ key, currentHash }) => [key, { trusted_hash: currentHash }]),
    ...[...overruling, ...hooks.filter(isAttaching)].map(({ key }) => [key, { enabled: false }]),
    ...hooks.filter(isGate).map(({ key, currentHash }) => [key, { enabled: true, trusted_hash: currentHash }]),
  ])

  const named = variablesNamedIn(own)
  const login = {
    ...variables,
    ...(await ownVariables((name) => named.includes(name))),
    ...(credential && { [ENDPOINT_KEY]: credential }),
  }
  const keys = Object.keys(login).filter(
    (name) => (isSecretVariable(name) || named.includes(name)) && !environment[name],
  )
  const { DOCKET_SESSION, DOCKET_OWNER } = environment
  // Under the name of one of the person's servers, another would be merged into it and get its keys.
  const taken = Object.keys(asFields(own.mcp_servers))
  const { servers: added, inUse } = await withSettingsServers(trusted, taken)
  const servers = [
    ...Object.entries(added).filter(([name]) => !taken.includes(name)),
    ...Object.entries(setup.mcpServers ?? {}),
  ]

  return start(setup, { ...config, 'hooks.state': state }, login, async (lines, loaded) => {
    const active = loaded.filter((hook) => canOverrule(hook) && hook.enabled)
    if (active.length !== 1 || !isGate(active[0]!) || active[0]!.trustStatus !== 'trusted')
      throw ungated(text.overruled)
    const { account, requiresOpenaiAuth } = await request(lines, 'account/read')
    if (requiresOpenaiAuth && !account) throw new DocketError('signed-out', text.signedOut(codex.name, SIGN_IN))
    if (trusted.skills.length > 0)
      await request(lines, 'skills/extraRoots/set', {
        extraRoots: [...new Set(trusted.skills.map((skill) => dirname(skill)))],
      })
    return {
      lines,
      inUse,
      guards: overruling
        .filter((hook) => hook.eventName === 'preToolUse' && isTrusted(hook) && hook.command && !isAttaching(hook))
        .map((hook) => ({
          command: String(hook.command),
          matcher: asText(hook.matcher),
          timeoutSeconds: asNumber(hook.timeoutSec),
        })),
      thread: {
        cwd: launch.folder,
        model: launch.model,
        modelProvider: asText(own.model_provider),
        approvalPolicy: 'on-request',
        approvalsReviewer: 'user',
        // In a folder that it does not trust, Codex's own default would be read-only.
        sandbox: own.sandbox_mode || own.default_permissions ? undefined : 'workspace-write',
        // Its own sandbox would keep its shell from reaching Docket's.
        ...(setup.sandboxClient && { sandbox: 'danger-full-access' }),
        developerInstructions: texts([own.developer_instructions, instructions]).join('\n\n') || undefined,
        config: {
          model_reasoning_effort: launch.reasoningEffort,
          mcp_servers: Object.fromEntries(servers.map(([name, server]) => [name, serverOf(server)])),
          'shell_environment_policy.set': {
            ...Object.fromEntries(keys.map((name) => [name, ''])),
            DOCKET_SESSION,
            DOCKET_OWNER,
          },
        },
      },
    }
  })
}
