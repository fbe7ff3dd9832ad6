import type { DocketEvent } from '../../shared/events/index.ts'
import { isCredential, kindOfKey } from './assignments.ts'
import type { Found } from './found.ts'
import { findCredentials } from './patterns.ts'

/** A shorter value would turn up in ordinary text. */
const SHORTEST_KNOWN = 8
/** A field's name is only looked at if it is long enough to be a token. */
const SHORTEST_TOKEN = 20
/** Masking one value can uncover the start of the next. */
const MOST_PASSES = 4
const MASK = /\[masked:[a-z-]+:\d+\]/
const ESCAPE = '\x1b'
const TERMINAL_CODE = new RegExp(`${ESCAPE}(?:\\[[\\d;:?]{0,40}[A-Za-z]|\\(B)`, 'g')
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

function findKnown(text: string, secret: string): Found[] {
  if (!text.includes(secret)) return []
  const found: Found[] = []
  const blanked = text.replace(new RegExp(MASK, 'g'), (each) => '\0'.repeat(each.length))
  for (let start = blanked.indexOf(secret); start >= 0; start = blanked.indexOf(secret, start + secret.length))
    found.push({ start, end: start + secret.length, kind: 'secret' })
  return found
}

/** The places count no terminal codes, if those are given. The codes inside a credential are kept, after its mask. */
function hide(text: string, found: Found[], codes: RegExpExecArray[] = []): string {
  let [masked, copied, skipped, next] = ['', 0, 0, 0]
  const passCodes = (place: number): string => {
    let passed = ''
    for (let code = codes[next]; code && code.index - skipped <= place; code = codes[++next]) {
      passed += code[0]
      skipped += code[0].length
    }
    return passed
  }
  for (const { start, end, kind } of found) {
    passCodes(start)
    masked += text.slice(copied, start + skipped) + mask(kind, end - start) + passCodes(end - 1)
    copied = end + skipped
  }
  return copied === 0 ? text : masked + text.slice(copied)
}

/** Colour can split a name or a value, and can be all that parts a token from the word before it: both readings count. */
function maskWith(find: (text: string) => Found[], text: string): string {
  const found = text.includes(ESCAPE) ? find(text.replace(TERMINAL_CODE, '')) : []
  const masked = found.length > 0 ? hide(text, found, [...text.matchAll(TERMINAL_CODE)]) : text
  return hide(masked, find(masked))
}

/** Replaces each credential with its kind and length, such as `[masked:github-token:40]`. */
export function maskText(text: string): string {
  if (text.length < SHORTEST_KNOWN) return text
  let current = known.reduce((masked, secret) => maskWith((each) => findKnown(each, secret), masked), text)
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const next = maskWith(findCredentials, current)
    if (next === current) break
    current = next
  }
  return current
}

function maskField(key: string, text: string): string {
  const masked = maskText(text)
  if (masked !== text || !isCredential(key, text) || MASK.test(text)) return masked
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
    const label = name === 'value' && typeof fields.name === 'string' ? fields.name : name
    const masked = maskValue(fields[name], label, depth + 1)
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
