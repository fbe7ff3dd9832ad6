import type { DocketEvent } from '../../shared/events/index.ts'
import { CREDENTIAL_KEY, credentialAt, HINT, isCredential, kindOfKey } from './patterns.ts'

/** A shorter value would turn up in ordinary text. */
const SHORTEST_KNOWN = 8
/** A field's name is only looked at if it is long enough to be a token. */
const SHORTEST_TOKEN = 20
/** Masking one value can uncover the start of the next. */
const MOST_PASSES = 4
const MASK = /(\[masked:[a-z-]+:\d+\])/
/** Fields that tie the record together. Nothing in them is hidden, whatever it looks like. */
const IDENTIFIER = /^(?:callId|messageId|sessionId|shownSha256)$/

let known: string[] = []

const mask = (kind: string, length: number): string => `[masked:${kind}:${length}]`

/** Hides this exact value from now on, in this thread, wherever it turns up. */
export function rememberSecret(value: string): void {
  const secret = value.trim()
  if (secret.length >= SHORTEST_KNOWN && !known.includes(secret))
    known = [...known, secret].sort((one, other) => other.length - one.length)
}

function maskKnown(text: string, secret: string): string {
  if (!text.includes(secret)) return text
  const pieces = text.split(MASK)
  return pieces
    .map((piece, index) => (index % 2 ? piece : piece.replaceAll(secret, mask('secret', secret.length))))
    .join('')
}

function maskFound(text: string): string {
  let masked = ''
  let copied = 0
  HINT.lastIndex = 0
  for (let hint = HINT.exec(text); hint; hint = HINT.exec(text)) {
    const found = credentialAt(text, hint.index, hint[0])
    if (!found) continue
    masked += text.slice(copied, found.start) + mask(found.kind, found.end - found.start)
    HINT.lastIndex = copied = found.end
  }
  return copied === 0 ? text : masked + text.slice(copied)
}

/** Replaces each credential with its kind and length, such as `[masked:github-token:40]`. */
export function maskText(text: string): string {
  if (text.length < SHORTEST_KNOWN) return text
  let current = known.reduce(maskKnown, text)
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const next = maskFound(current)
    if (next === current) break
    current = next
  }
  return current
}

function maskField(key: string, text: string): string {
  const masked = maskText(text)
  if (masked !== text || !CREDENTIAL_KEY.test(key) || MASK.test(text) || !isCredential(key, text)) return masked
  return mask(kindOfKey(key), text.length)
}

/** Copies only the objects on the way to something that changed. */
function maskValue(value: unknown, key: string, depth: number): unknown {
  if (typeof value === 'string') return depth === 1 && IDENTIFIER.test(key) ? value : maskField(key, value)
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) {
    const items = value.map((item) => maskValue(item, key, depth + 1))
    return items.some((item, index) => item !== value[index]) ? items : value
  }
  const fields = value as Record<string, unknown>
  let changed: Record<string, unknown> | undefined
  for (const name in fields) {
    const masked = maskValue(fields[name], name, depth + 1)
    const shown = name.length < SHORTEST_TOKEN ? name : maskText(name)
    if (shown === name && Object.is(masked, fields[name])) continue
    changed ??= { ...fields }
    if (shown !== name) delete changed[name]
    changed[shown] = masked
  }
  return changed ?? value
}

/** The event with its credentials masked, or the same object when it has none. */
export function maskEvent<E extends DocketEvent>(event: E): E {
  if (event.type === 'record.sealed') return event
  const data = maskValue(event.data, '', 0)
  return data === event.data ? event : { ...event, data }
}
