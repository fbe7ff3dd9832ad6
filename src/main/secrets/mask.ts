import type { DocketEvent } from '../../shared/events/index.ts'

const known = new Set<string>()
export function rememberSecret(value: string): void {
  if (value.length >= 8) known.add(value)
}
export function maskText(text: string): string {
  for (const value of known) text = text.replaceAll(value, `[masked:secret:${value.length}]`)
  return text.replace(/gh[pousr]_\w{30,}/g, (token) => `[masked:github-token:${token.length}]`)
}
export function maskEvent<E extends DocketEvent>(event: E): E {
  const text = JSON.stringify(event.data)
  const masked = maskText(text)
  return masked === text ? event : { ...event, data: JSON.parse(masked) as unknown }
}
