// What Docket asks an endpoint itself. The runtime does the rest.
import { once } from 'node:events'
import { connect } from 'node:net'
import type { ModelChoice } from '../../shared/api/settings.ts'
import { codeOf, DocketError, messageOf } from '../../shared/errors.ts'
import { asFields, asList, asText } from '../../shared/json.ts'
import type { Launch } from '../../shared/launch.ts'
import { text } from './messages.ts'

type Address = NonNullable<Launch['endpoint']>

const PATIENCE_MS = 8000

function modelsRequest({ kind, baseUrl, apiVersion }: Address, key = ''): [string, Record<string, string>] {
  switch (kind) {
    case 'anthropic':
      return [
        `${baseUrl.replace(/\/v1$/, '')}/v1/models?limit=1000`,
        { 'x-api-key': key, 'anthropic-version': '2023-06-01' },
      ]
    case 'azure': {
      const path = apiVersion ? `models?api-version=${encodeURIComponent(apiVersion)}` : 'v1/models'
      return [`${baseUrl.replace(/\/openai(\/v1)?$/, '')}/openai/${path}`, { 'api-key': key }]
    }
    case 'openai':
      return [`${baseUrl}/models`, key ? { authorization: `Bearer ${key}` } : {}]
  }
}

export async function listEndpointModels(endpoint: Address, key: string | undefined): Promise<ModelChoice[]> {
  const [url, headers] = modelsRequest(endpoint, key)
  const { host } = new URL(url)
  // A redirect could carry the key to another server.
  const response = await fetch(url, { headers, redirect: 'manual', signal: AbortSignal.timeout(PATIENCE_MS) }).catch(
    (error: Error) => {
      throw new DocketError(
        'unreachable',
        text.unreachable(host, codeOf(error.cause) ?? messageOf(error.cause ?? error)),
      )
    },
  )
  if (response.status === 401 || response.status === 403)
    throw new DocketError('authentication', text.refused(host, response.status))
  const { data } = asFields(await response.json().catch(() => undefined))
  if (!response.ok || data === undefined) throw new DocketError('no-models', text.noList(url, response.status))
  return asList(data).flatMap((model) => {
    const id = asText(asFields(model).id)
    return id ? { id, name: asText(asFields(model).display_name) ?? id } : []
  })
}

/** The runtime takes 25 seconds to give up on a server that is not there. This knows at once, where it can be sure. */
export async function whyUnreachable(baseUrl: string): Promise<string | undefined> {
  const { hostname, port, protocol } = new URL(baseUrl)
  const host = hostname.replace(/^\[|\]$/g, '')
  const isLocal = /^(localhost|127\..*|::1)$/.test(host)
  if (!isLocal && Object.keys(process.env).some((name) => /^(https?|all)_proxy$/i.test(name))) return undefined
  const socket = connect({ host, port: Number(port) || (protocol === 'https:' ? 443 : 80) })
  try {
    await once(socket, 'connect', { signal: AbortSignal.timeout(1000) })
    return undefined
  } catch (error) {
    return ['ECONNREFUSED', 'ENOTFOUND'].find((code) => code === codeOf(error))
  } finally {
    socket.destroy()
  }
}
