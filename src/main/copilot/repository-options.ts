import { randomUUID } from 'node:crypto'
import { rename, writeFile } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { targetOf } from '../../shared/integrations.ts'
import { asFields } from '../../shared/json.ts'
import type { Launch } from '../../shared/launch.ts'
import type { Settings } from '../../shared/settings.ts'
import { hookLine } from '../integrations/repository-text.ts'
import { HOOK_FOLDER, type RepositoryConfig, SKILL_FOLDERS } from '../integrations/repository.ts'
import { trustOf } from '../integrations/trust.ts'
import { dataFolder, privateFolder } from '../paths.ts'
import type { Part } from './integrations.ts'
import type { McpServers } from './session-config.ts'

/** The runtime reads hooks only from files. It gets a copy in Docket's data, which no agent may write. */
async function copyHooks({ hooks, sha256 }: RepositoryConfig): Promise<string> {
  const byEvent: Record<string, object[]> = {}
  for (const { event, matcher, action } of hooks) {
    // A script that is named by this variable is still in the repository.
    const env = { COPILOT_HOOK_DIR: HOOK_FOLDER, ...asFields(action.env) }
    ;(byEvent[event] ??= []).push({ matcher: matcher || undefined, ...action, env })
  }
  const copy = privateFolder(dataFolder(), 'hooks', sha256)
  // Another session may be reading the same copy.
  const draft = join(copy, randomUUID())
  await writeFile(draft, JSON.stringify({ version: 1, hooks: byEvent }))
  await rename(draft, join(copy, 'hooks.json'))
  return copy
}

function runtimeServer(folder: string, server: RepositoryConfig['servers'][string]): McpServers[string] {
  if ('url' in server) return server
  const { cwd = '.', ...rest } = server
  return { ...rest, type: 'stdio', workingDirectory: resolve(folder, cwd) }
}

export async function repositoryPart({ project, folder }: Launch, settings: Settings): Promise<Part> {
  const trust = await trustOf(project, folder)
  if (!trust) return {}
  if (trust.state === 'unreadable') return { inUse: { repository: { state: trust.state } } }
  const { state, config } = trust
  const { sha256, hooks, skills } = config
  if (state !== 'trusted') return { inUse: { repository: { state, sha256 } } }

  // Under the name of one of the user's own servers, it would inherit that server's rules.
  const servers = Object.entries(config.servers).filter(
    ([name]) => !settings.mcpServers.some((own) => own.name === name),
  )
  return {
    config: {
      hookDirectories: hooks.length > 0 ? [await copyHooks(config)] : [],
      skillDirectories: SKILL_FOLDERS.filter((root) => skills.some((path) => path.startsWith(root))).map((root) =>
        join(folder, root),
      ),
      mcpServers: Object.fromEntries(servers.map(([name, server]) => [name, runtimeServer(folder, server)])),
    },
    inUse: {
      mcpServers: servers.map(([name, server]) => ({ name, from: 'repository', target: targetOf(server) })),
      repository: {
        state,
        sha256,
        hooks: hooks.map((hook) =>
          hookLine({ ...hook, action: { ...hook.action, env: undefined, headers: undefined } }),
        ),
        skills,
      },
    },
  }
}
