// The lines of an audit file, version 1.
import { isUtf8 } from 'node:buffer'
import { asFields, type Fields, isFields } from '../../../shared/json.ts'
import type { ChainSeal, FileSeal } from '../signature.ts'
import { Flaw } from './flaw.ts'

const FORMAT = 'docket-audit'

export const headerLine = (sessionId: string): string => JSON.stringify({ format: FORMAT, version: 1, sessionId })

export const withheldLine = (seq: number, chain: string, digest: string): string =>
  JSON.stringify({ seq, chain, digest })

/** A record's line, up to its event. */
export const recordOpening = (seq: number, chain: string, salt: string): string =>
  `{"seq":${seq},"chain":"${chain}","salt":"${salt}","event":`

export const sealLine = ({ count, chain, withheld, signedAt, publicKey, signature }: FileSeal): string =>
  JSON.stringify({ seal: { count, chain, withheld, signedAt, publicKey, signature } })

/** A parsed value takes many times the memory of its text. */
const VALUE_LIMIT = 2_000_000
const [QUOTE, BACKSLASH, COMMA, BRACKET, BRACE] = Buffer.from('"\\,[{')

function countValues(given: Buffer | string): number {
  const json = typeof given === 'string' ? Buffer.from(given) : given
  let values = 0
  for (let index = 0, inText = false; index < json.length; index++) {
    const byte = json[index]
    if (byte === BACKSLASH) index++
    else if (byte === QUOTE) inText = !inText
    else if (!inText && (byte === COMMA || byte === BRACKET || byte === BRACE)) values++
  }
  return values
}

export function parseObject(json: Buffer | string): Fields | undefined {
  if (json.length > VALUE_LIMIT && countValues(json) > VALUE_LIMIT) throw new Flaw('line-too-long')
  try {
    const value: unknown = typeof json === 'string' || isUtf8(json) ? JSON.parse(json.toString()) : undefined
    return isFields(value) ? value : undefined
  } catch {
    return undefined
  }
}

/** Requires canonical JSON: with repeated keys, two parsers could read two different values. */
const isExact = (line: Buffer, parsed: Fields): boolean => JSON.stringify(parsed) === line.toString()

/** Returns the session's id. */
export function parseHeader(line: Buffer): string {
  const header = parseObject(line)
  if (header?.format !== FORMAT) throw new Flaw('not-audit-file')
  const { version, sessionId } = header
  if (typeof version === 'number' && version > 1) throw new Flaw('newer-version')
  if (version !== 1 || typeof sessionId !== 'string' || Object.keys(header).length !== 3 || !isExact(line, header))
    throw new Flaw('bad-header')
  return sessionId
}

/**
 * Hashes and salts are in hex. A file has each whole chain value, and a pack in the store has only the start of most.
 * `hashedAs` is the digest of the salt and the body, if this process has worked it out already.
 */
export type ChainRecord = { seq: number; chain: string } & (
  | { salt: string; body: Buffer | string; hashedAs?: string }
  | { digest: string }
)

const RECORD_START =
  /^\{"seq":([1-9]\d{0,14}),"chain":"([0-9a-f]{64})",(?:"salt":"([0-9a-f]{32})","event":|"digest":"([0-9a-f]{64})"\}$)/
const CLOSING_BRACE = 0x7d

export function parseRecord(line: Buffer): ChainRecord {
  const match = RECORD_START.exec(line.toString('latin1', 0, 200))
  if (!match || line.at(-1) !== CLOSING_BRACE) throw new Flaw('malformed')
  const [start, seq, chain = '', salt, digest = ''] = match
  return salt
    ? { seq: Number(seq), chain, salt, body: line.subarray(start.length, -1) }
    : { seq: Number(seq), chain, digest }
}

export const isSealLine = (line: Buffer): boolean => line.toString('latin1', 0, 8) === '{"seal":'

const isSeqList = (value: unknown): boolean => Array.isArray(value) && value.every(Number.isSafeInteger)

const isSigned = ({ count, chain, signedAt, publicKey, signature }: Fields): boolean =>
  Number.isSafeInteger(count) &&
  [chain, signedAt, publicKey, signature].every((value) => typeof value === 'string') &&
  /^\d{4}-[\d:.TZ+-]{5,35}$/.test(signedAt as string) &&
  !Number.isNaN(Date.parse(signedAt as string))

export function parseFileSeal(line: Buffer): FileSeal {
  const parsed = parseObject(line) ?? {}
  const seal = asFields(parsed.seal)
  const hasNothingElse = Object.keys(parsed).length === 1 && Object.keys(seal).length === 6
  if (!hasNothingElse || !isSigned(seal) || !isSeqList(seal.withheld) || !isExact(line, parsed))
    throw new Flaw('malformed')
  return seal as unknown as FileSeal
}

export function parseChainSeal(data: Fields): ChainSeal {
  const { erased = [], late = [] } = data
  const hasRanges = Array.isArray(late) && late.every((range: unknown[]) => isSeqList(range) && range.length === 2)
  if (!isSigned(data) || !isSeqList(erased) || !hasRanges) throw new Flaw('malformed')
  return data as unknown as ChainSeal
}
