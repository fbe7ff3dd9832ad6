// What a model's service said when a request failed. The runtime tells it with each attempt, and often not in its final error.
import type { RunError } from '../../../shared/events/index.ts'
import { asNumber, asText, type Fields } from '../../../shared/json.ts'
import { clip } from '../../../shared/text.ts'
import { parseObject } from '../logs/reading/salvage.ts'
import type { RawEvent } from './raw-event.ts'

/** From the data of `model.call_failure`, whose message is the service's error, or a transport's, as JSON. */
export function wordsOf({ errorMessage }: Fields): string {
  const said = asText(errorMessage) ?? ''
  return clip(asText(parseObject(said.trim())?.message) ?? said.replace(/^"(.*)"$/s, '$1'), 1000)
}

/** The data of `session.error`, with the words of the failed request that caused it. Copilot's own errors are whole. */
export function withWords(data: Fields, failure?: Fields): Fields {
  const [message, words] = [asText(data.message) ?? '', failure?.byokKind ? wordsOf(failure) : '']
  if (!words || message.includes(words)) return data
  // The runtime calls every 403 a failed authentication, be it for a country, a firewall or moderation.
  if (data.statusCode === 403) return { ...data, errorType: 'authorization', message: `403 ${words}` }
  return { ...data, message: `${message.replace(/\n\s*Check .*/, '')}\n${words}` }
}

const LASTING = /^Request too large for .* per min|requires more system memory/

/** A failure that no retry can mend, although its status makes the runtime retry for a minute or more. */
export function lastingFailure({ type, agentId, data }: RawEvent): RunError | undefined {
  if (type !== 'model.call_failure' || agentId || !data.byokKind) return undefined
  const [message, statusCode] = [wordsOf(data), asNumber(data.statusCode)]
  if (data.errorCode === 'insufficient_quota') return { kind: 'quota', message, statusCode }
  return LASTING.test(message) ? { kind: 'query', message, statusCode } : undefined
}
