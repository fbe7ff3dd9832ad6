// A session's record as evidence carries it: an audit file whose withheld events are followed by their outlines.
import { randomBytes } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { PrivatePart, SessionPreview } from '../../shared/audit/evidence.ts'
import type { SeqRange } from '../../shared/audit/record.ts'
import { DocketError } from '../../shared/errors.ts'
import { type DocketEvent, newEvent } from '../../shared/events/index.ts'
import { checkSession } from '../audit/check.ts'
import { digestOf, extendChain, SALT_BYTES } from '../chain/chain.ts'
import { NOTE_LIMIT } from '../chain/evidence/commits.ts'
import { chainStatement, receiptOf, type SigningKey, signStatement } from '../chain/signature.ts'
import { headerLine, recordOpening, sealLine, withheldLine } from '../chain/verify/format.ts'
import { signFile } from '../export/audit-file.ts'
import { readWithholding } from '../export/withheld-list.ts'
import { qualifiesRecord } from '../export/withholding.ts'
import { readOverview } from '../ledger/overview.ts'
import { updateLedger } from '../ledger/update.ts'
import type { Tick } from '../platform/progress.ts'
import { checkedRecords, requireIntact, unsealedRanges } from '../seals/verify-stored.ts'
import type { Connection } from '../store/connection.ts'
import { readSession } from '../store/sessions.ts'
import { text } from './messages.ts'
import { outlineEvent } from './outline.ts'

/** An audit file that is written in memory. */
class Draft {
  readonly #sessionId: string
  readonly #lines: string[]
  readonly withheld: number[] = []
  #head = { count: 0, chain: '' }
  #bytes = 0

  constructor(sessionId: string) {
    this.#sessionId = sessionId
    this.#lines = [headerLine(sessionId)]
  }

  add(seq: number, chain: string, line: string): void {
    // In a note the record is a JSON string, where escapes can double its size.
    if ((this.#bytes += Buffer.byteLength(line)) > NOTE_LIMIT / 2)
      throw new DocketError('too-large', text.tooLarge(this.#sessionId))
    this.#lines.push(line)
    this.#head = { count: seq, chain }
  }

  append(event: DocketEvent): void {
    const [salt, body, seq] = [randomBytes(SALT_BYTES).toString('hex'), JSON.stringify(event), this.#head.count + 1]
    const chain = extendChain(this.#head.chain, digestOf(salt, body))
    this.add(seq, chain, `${recordOpening(seq, chain, salt)}${body}}`)
  }

  /** The seal in the chain keeps the outlines from reading as sealed late, and names the events that really are. */
  finish(key: SigningKey, unsealed: SeqRange[]): string {
    const late = unsealed.length > 0 ? unsealed : undefined
    const claim = { ...this.#head, signedAt: new Date().toISOString(), late }
    this.append(newEvent('record.sealed', { ...claim, ...signStatement(chainStatement(this.#sessionId, claim), key) }))
    const seal = signFile(this.#sessionId, { ...this.#head, withheld: this.withheld }, key)
    return `${this.#lines.join('\n')}\n${sealLine(seal)}\n`
  }
}

/** Refuses a record that does not verify, or for which one of `receipts` does not hold. */
export async function recordForEvidence(
  db: Connection,
  sessionId: string,
  { receipts, included }: { receipts: string[]; included: PrivatePart[] },
  key: SigningKey,
  tick: Tick,
): Promise<{ preview: SessionPreview; record: string }> {
  // This also holds the tables that the findings come from to the events.
  requireIntact(await checkSession(db, sessionId, {}, tick))
  const { agent } = readSession(db, sessionId)
  const [draft, unmet, outlines] = [new Draft(sessionId), new Set(receipts), [] as { seq: number; event: object }[]]
  const { withhold, withholdOutput } = readWithholding(db, sessionId)
  const chosen = new Set(withhold)
  const outlineOf = (seq: number, event: DocketEvent): Promise<DocketEvent | undefined> | undefined =>
    chosen.has(seq)
      ? undefined
      : outlineEvent(event, agent, withholdOutput && event.type === 'tool.result' ? [] : included)
  const records = checkedRecords(db, sessionId, {}, tick)
  let next = records.next()
  for (; !next.done; next = records.next()) {
    const { seq, chain, digest, content, copy } = next.value
    unmet.delete(receiptOf({ count: seq, chain }))
    const event = content?.event ?? copy
    const isWhole = event && (event.type === 'record.sealed' || qualifiesRecord(event))
    const outline = isWhole ? event : event && (await outlineOf(seq, event as unknown as DocketEvent))
    if (content && outline && isDeepStrictEqual(JSON.parse(JSON.stringify(outline)), event)) {
      draft.add(seq, chain, `${recordOpening(seq, chain, content.salt)}${content.body.toString()}}`)
    } else {
      draft.add(seq, chain, withheldLine(seq, chain, digest))
      draft.withheld.push(seq)
      if (outline) outlines.push({ seq, event: outline })
    }
  }
  const verification = requireIntact(next.value)
  const [wrong] = unmet
  if (wrong !== undefined) throw new DocketError('wrong-receipt', text.wrongReceipt(sessionId, wrong))
  for (const outline of outlines) draft.append(newEvent('record.restated', outline))
  const record = draft.finish(key, unsealedRanges(verification))

  // Read last, so that the findings of a session that is still running cover every call in the record.
  await updateLedger(db, sessionId, tick)
  const [{ marks: findings }, { toolCalls: calls }] = [readOverview(db, sessionId), readSession(db, sessionId)]
  const [withheld, bytes] = [draft.withheld.length, Buffer.byteLength(record)]
  return { preview: { sessionId, agent, calls, events: verification.events, withheld, bytes, findings }, record }
}
