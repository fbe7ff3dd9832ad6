import type { Launch } from '../../shared/launch.ts'
import { gitHubToken } from '../copilot/account.ts'
import { startDemoModel } from '../demo/demo.ts'
import { checkedKey, readEndpointKey } from '../models/endpoints.ts'
import { listEndpointModels } from '../models/probe.ts'
import { readSettings } from '../settings.ts'

export interface ModelAccess extends Pick<Launch, 'endpoint' | 'model'> {
  credential?: string
  close?: () => Promise<void>
}

/** How to reach a session's model now. A key or address that was corrected in Settings applies to old sessions too. */
export async function openModelAccess(launch: Launch, apiKey: string | undefined): Promise<ModelAccess> {
  if (launch.demo) {
    const server = await startDemoModel()
    return { endpoint: { kind: 'openai', baseUrl: server.baseUrl }, model: launch.model, close: () => server.close() }
  }
  if (!launch.endpoint) return { model: launch.model, credential: await gitHubToken() }

  const { id } = launch.endpoint
  const saved = readSettings().endpoints.find((each) => each.id === id)
  const endpoint = saved ?? launch.endpoint
  const credential = checkedKey(apiKey ?? (saved && (await readEndpointKey(saved.id))) ?? process.env.DOCKET_API_KEY)
  // A server with one model takes any name, and any other will say what is wrong with this one.
  const model = launch.model ?? (await listEndpointModels(endpoint, credential).catch(() => []))[0]?.id ?? 'default'
  return { endpoint, model, credential }
}
