import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { CopilotClient, SessionConfig } from '@github/copilot-sdk'
import { DocketError } from '../../shared/errors.ts'
import type { SandboxState } from '../../shared/events/index.ts'
import type { Launch } from '../../shared/launch.ts'
import { dataFolder, privateFolder, WORK_FOLDERS } from '../paths.ts'
import { agentEnvironment } from '../secrets/environment.ts'
import { askRuntime, runtimeFolder } from './client.ts'
import { text } from './messages.ts'

/** `closed` also cuts the network, because nobody looks at an autonomous agent's commands first. */
export type SandboxProfile = 'off' | 'open' | 'closed'

export const sandboxProfileOf = ({ mode, sandbox }: Launch): SandboxProfile =>
  mode === 'autonomous' ? 'closed' : sandbox ? 'open' : 'off'

async function sandboxSupportOf(client: CopilotClient, profile: SandboxProfile): Promise<SandboxState> {
  const { supported, reason, capabilities } = await client.rpc.sandbox.getHostSupport()
  if (!supported) return { enabled: false, reason }
  const needed = ['shell', 'denied_paths', ...(profile === 'open' ? ['network'] : [])]
  const missing = capabilities.find((capability) => needed.includes(capability.name) && !capability.supported)
  return missing ? { enabled: false, reason: missing.reason ?? `No support for ${missing.name}.` } : { enabled: true }
}

/** A session that was promised a sandbox never runs without one. */
export async function requireSandbox(client: CopilotClient, profile: SandboxProfile): Promise<void> {
  if (profile === 'off') return
  const { enabled, reason = '' } = await sandboxSupportOf(client, profile)
  if (!enabled) throw new DocketError('no-sandbox', text.noSandbox(reason))
}

/** Whether this machine can sandbox an autonomous session. */
export async function sandboxSupport(): Promise<SandboxState> {
  const env = { ...(await agentEnvironment([])), COPILOT_OFFLINE: 'true' }
  return askRuntime({ baseDirectory: privateFolder(runtimeFolder(dataFolder())), env }, (client) =>
    sandboxSupportOf(client, 'closed'),
  )
}

export function sandboxConfig(profile: SandboxProfile, home: string): SessionConfig['sandboxConfig'] {
  if (profile === 'off') return { enabled: false }
  const open: readonly string[] = [...WORK_FOLDERS, 'sessions']
  return {
    enabled: true,
    allowBypass: false,
    userPolicy: {
      filesystem: {
        deniedPaths: readdirSync(home)
          .filter((name) => !open.includes(name))
          .map((name) => join(home, name)),
      },
      network: { allowOutbound: profile === 'open', allowLocalNetwork: false },
    },
  }
}
