// The user's own model endpoints, and their keys.
import type { KeysView } from '../../shared/api/settings.ts'
import { DocketError } from '../../shared/errors.ts'
import type { Endpoint } from '../../shared/settings.ts'
import { deleteSecret, keychainAvailable, readSecret, writeSecret } from '../secrets/keychain.ts'
import { readSettings, updateSettings } from '../settings.ts'
import { text } from './messages.ts'

const secretName = (endpointId: string): string => `endpoint:${endpointId}`

export const readEndpointKey = (endpointId: string): Promise<string | undefined> => readSecret(secretName(endpointId))

export async function describeKeys(): Promise<KeysView> {
  const ids = readSettings().endpoints.map(({ id }) => id)
  const keys = await Promise.all(ids.map(readEndpointKey))
  return { keychain: await keychainAvailable(), keyed: ids.filter((_, index) => keys[index]) }
}

export function checkedBaseUrl(address: string): string {
  const url = URL.parse(address.trim())
  if (!url || !/^https?:$/.test(url.protocol)) throw new DocketError('usage', text.badAddress(address))
  if (url.username || url.password || url.search) throw new DocketError('usage', text.keyInAddress)
  return url.origin + url.pathname.replace(/\/+$/, '')
}

/** A key goes into a header, and a pasted one often brings a line break with it. */
export function checkedKey(key: string | undefined): string | undefined {
  if (key && !/^[!-~]*$/.test(key.trim())) throw new DocketError('usage', text.badKey)
  return key?.trim() || undefined
}

export function findEndpoint(id: string): Endpoint {
  const endpoint = readSettings().endpoints.find((each) => each.id === id)
  if (!endpoint) throw new DocketError('no-endpoint', text.noEndpoint)
  return endpoint
}

export async function saveEndpoint(given: Endpoint, apiKey: string | undefined): Promise<void> {
  const endpoint = { ...given, baseUrl: checkedBaseUrl(given.baseUrl) }
  const key = checkedKey(apiKey)
  const previous = readSettings().endpoints.find(({ id }) => id === endpoint.id)
  // A saved key never follows an endpoint to another server.
  const moved = !previous || new URL(previous.baseUrl).origin !== new URL(endpoint.baseUrl).origin
  if (key) await writeSecret(secretName(endpoint.id), key)
  else if (moved || apiKey !== undefined) await deleteSecret(secretName(endpoint.id))
  const { endpoints } = readSettings()
  updateSettings({
    endpoints: previous
      ? endpoints.map((each) => (each.id === endpoint.id ? endpoint : each))
      : [...endpoints, endpoint],
  })
}

export async function removeEndpoint(id: string): Promise<void> {
  await deleteSecret(secretName(id))
  const { endpoints, lastModel } = readSettings()
  updateSettings({
    endpoints: endpoints.filter((each) => each.id !== id),
    lastModel: lastModel?.providerId === id ? undefined : lastModel,
  })
}
