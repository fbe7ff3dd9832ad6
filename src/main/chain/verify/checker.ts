import type { SeqRange, Verification } from '../../../shared/audit/record.ts'
import type { Source } from '../../../shared/events/index.ts'
import { asFields, type Fields } from '../../../shared/json.ts'
import { chainStart, digestOf, extendChain } from '../chain.ts'
import {
  type ChainSeal,
  chainStatement,
  type FileSeal,
  fileStatement,
  fingerprintOf,
  receiptOf,
  signatureHolds,
} from '../signature.ts'
import { type Expectations, parseFingerprint, parseReceipt } from './expectations.ts'
import { Flaw } from './flaw.ts'
import { type ChainRecord, parseChainSeal, parseObject } from './format.ts'

/** A record whose hash extends the chain. A body of bytes is valid only until the next line is read. */
export interface CheckedRecord {
  seq: number
  chain: string
  digest: string
  /** Absent when it is withheld. */
  content?: { salt: string; body: Buffer | string; event: Fields }
  /** The stored, masked copy of an event whose secret was erased. Trust it only once the whole check has passed. */
  copy?: Fields
}

/** Follows a chain line by line, whether the lines come from a file or from the store. Each step may throw a `Flaw`. */
export class RecordChecker {
  /** The current line number, which the caller sets. */
  line = 1
  count = 0
  #sessionId: string | null = null
  #chain = ''
  #source: Source | null = null
  #lastSeal?: { seal: ChainSeal | FileSeal; covers: number; line: number }
  /** The line of each withheld event. */
  readonly #withheld = new Map<number, number>()
  readonly #erased = new Set<number>()
  readonly #afterCrash: number[] = []
  readonly #late: SeqRange[] = []
  readonly #accepted: number[] = []
  readonly #key?: string
  readonly #receipt?: { count: number; chain: string }
  readonly #ownKeys?: string[]

  /** With `ownKeys`, every seal in the chain must be by one of them. */
  constructor({ key, receipt }: Expectations, ownKeys?: string[]) {
    this.#key = key === undefined ? undefined : parseFingerprint(key)
    this.#receipt = receipt === undefined ? undefined : parseReceipt(receipt)
    this.#ownKeys = ownKeys
  }

  start(sessionId: string): void {
    this.#sessionId = sessionId
    this.#chain = chainStart(sessionId)
  }

  add(record: ChainRecord): CheckedRecord {
    const { seq } = record
    if (seq !== this.count + 1) throw seq > this.count ? new Flaw('missing', this.count + 1) : new Flaw('repeated', seq)
    const digest = 'digest' in record ? record.digest : (record.hashedAs ?? digestOf(record.salt, record.body))
    const chain = extendChain(this.#chain, digest)
    if (!chain.startsWith(record.chain)) throw new Flaw('edited', seq)
    if (seq === this.#receipt?.count && chain !== this.#receipt.chain) throw new Flaw('wrong-receipt', seq)
    let content: CheckedRecord['content']
    if ('digest' in record) this.#withheld.set(seq, this.line)
    else content = { salt: record.salt, body: record.body, event: this.#read(seq, record.body) }
    this.#chain = chain
    this.count = seq
    return { seq, chain, digest, content }
  }

  /** A file's last line. */
  addFileSeal(seal: FileSeal): void {
    this.#checkSeal(seal, fileStatement(this.#sessionId ?? '', seal))
    const listed = new Set(seal.withheld)
    this.#requireVouched(listed)
    const withheld = [...this.#withheld.keys()]
    const wrong = seal.withheld.find((seq, index) => seq !== withheld[index])
    if (wrong !== undefined) throw new Flaw('not-withheld', wrong)
    const sealedBefore = this.#lastSeal?.covers ?? 0
    if (sealedBefore < this.count) this.#late.push([sealedBefore + 1, this.count])
    this.#lastSeal = { seal, covers: this.count, line: this.line }
  }

  /** The end of a stored chain, where content may be missing only because it was erased. */
  requireErasuresSealed(): void {
    this.#requireVouched(this.#erased)
  }

  finish(): Verification {
    const seal = this.#lastSeal?.seal
    if (this.#receipt && this.#receipt.count > this.count) throw new Flaw('truncated', this.count)
    if (this.#key && !seal) throw new Flaw('unsealed')
    if (this.#key && seal && fingerprintOf(seal.publicKey) !== this.#key)
      throw new Flaw('wrong-key', undefined, this.#lastSeal?.line)
    return {
      ...this.#facts(true),
      signerChecked: seal !== undefined && (this.#key !== undefined || this.#ownKeys !== undefined),
      receipt: receiptOf({ count: this.count, chain: this.#chain }),
      receiptCovers: this.#receipt?.count ?? null,
    }
  }

  /** Turns a `Flaw` into a failed result, and rethrows any other error. */
  fail(error: unknown): Verification {
    if (!(error instanceof Flaw)) throw error
    const { line = this.line, seq, code, message: reason } = error
    return { ...this.#facts(false), problem: { line, seq, code, reason } }
  }

  #facts(ok: boolean): Verification {
    const seal = this.#lastSeal?.seal
    return {
      ok,
      sessionId: this.#sessionId,
      events: this.count,
      withheld: [...this.#withheld.keys()],
      erased: [...this.#withheld.keys()].filter((seq) => this.#erased.has(seq)),
      source: this.#source,
      fingerprint: seal ? fingerprintOf(seal.publicKey) : null,
      signerChecked: false,
      signedAt: seal?.signedAt ?? null,
      unsealed: this.count - (this.#lastSeal?.covers ?? 0),
      sealedAfterCrash: this.#afterCrash,
      sealedLate: this.#late,
      accepted: this.#accepted,
      receipt: null,
      receiptCovers: null,
      received: false,
    }
  }

  #read(seq: number, body: Buffer | string): Fields {
    const event = parseObject(body)
    if (!event) throw new Flaw('malformed', seq)
    if (event.type === 'record.sealed') this.#addChainSeal(seq, parseChainSeal(asFields(event.data)))
    if (event.type === 'record.accepted') this.#accepted.push(seq)
    const { type, data } = event.type === 'record.restated' ? asFields(asFields(event.data).event) : event
    if (type === 'session.started' || type === 'session.resumed') {
      const { source = type === 'session.started' ? (this.#source ?? 'live') : this.#source } = asFields(data)
      this.#source = typeof source === 'string' && /^[a-z][\w-]{0,39}$/.test(source) ? source : null
    }
    return event
  }

  #addChainSeal(seq: number, seal: ChainSeal): void {
    this.#checkSeal(seal, chainStatement(this.#sessionId ?? '', seal))
    if (this.#ownKeys?.includes(seal.publicKey) === false) throw new Flaw('foreign-seal', seq)
    if (seal.afterCrash === true) this.#afterCrash.push(seq)
    // Seals from version 0.1.0 list no late events; they only say that they followed a crash.
    const first = (this.#lastSeal?.covers ?? 0) + 1
    const late: SeqRange[] = seal.late ?? (seal.afterCrash === true && first < seq ? [[first, seq - 1]] : [])
    for (const range of late) this.#late.push(range)
    for (const erased of seal.erased ?? []) this.#erased.add(erased)
    this.#lastSeal = { seal, covers: seq, line: this.line }
  }

  #checkSeal(seal: ChainSeal | FileSeal, statement: string): void {
    if (!signatureHolds(statement, seal)) throw new Flaw('bad-signature')
    if (seal.count > this.count) throw new Flaw('missing', this.count + 1)
    if (seal.count < this.count || seal.chain !== this.#chain) throw new Flaw('seal-mismatch')
  }

  #requireVouched(vouched: Set<number>): void {
    for (const [seq, line] of this.#withheld) if (!vouched.has(seq)) throw new Flaw('wrongly-withheld', seq, line)
  }
}
