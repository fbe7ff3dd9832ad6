import type { ExportOptions, Verification } from '../../shared/audit/record.ts'
import { DocketError } from '../../shared/errors.ts'
import { readReceived } from '../store/seals.ts'
import type { Connection } from '../store/connection.ts'
import { sessionKey } from '../store/keys.ts'
import { countEvents } from '../store/sessions.ts'
import { text } from '../audit/messages.ts'
import type { Write } from './output.ts'
import type { Tick } from '../platform/progress.ts'
import { type FileSeal, fileStatement, fingerprintOf, type SigningKey, signStatement } from '../chain/signature.ts'
import { headerLine, recordOpening, sealLine, withheldLine } from '../chain/verify/format.ts'
import { requireIntact, unsealedRanges, verifyInTurns } from '../seals/verify-stored.ts'
import { qualifiesRecord, withholder } from './withholding.ts'

/** The very bytes that were checked are written, and nothing is signed until all of them were. */
export async function writeAuditFile(
  db: Connection,
  sessionId: string,
  options: ExportOptions,
  key: SigningKey | undefined,
  write: Write,
  tick: Tick,
): Promise<Verification> {
  const received = readReceived(db, sessionKey(db, sessionId))
  if (received && (options.withhold?.length || options.withholdOutput))
    throw new DocketError('read-only', text.receivedIsReadOnly)
  const isWithheld = withholder(options, countEvents(db, sessionId))
  const claim = { count: 0, chain: '', withheld: [] as number[] }
  write(`${headerLine(received?.originalId ?? sessionId)}\n`)
  const verification = await verifyInTurns(db, sessionId, tick, ({ seq, chain, digest, content }) => {
    if (content && (qualifiesRecord(content.event) || !isWithheld(seq, content.event))) {
      write(recordOpening(seq, chain, content.salt))
      write(content.body)
      write('}\n')
    } else {
      write(`${withheldLine(seq, chain, digest)}\n`)
      claim.withheld.push(seq)
    }
    claim.count = seq
    claim.chain = chain
  })
  requireIntact(verification)
  const seal = received?.seal ?? signFile(sessionId, claim, key)
  write(`${sealLine(seal)}\n`)
  return {
    ...verification,
    sealedLate: [...verification.sealedLate, ...unsealedRanges(verification)],
    withheld: seal.withheld,
    fingerprint: fingerprintOf(seal.publicKey),
    unsealed: 0,
  }
}

export function signFile(
  sessionId: string,
  claim: Pick<FileSeal, 'count' | 'chain' | 'withheld'>,
  key?: SigningKey,
): FileSeal {
  if (!key) throw new Error('An audit file of an own session needs the signing key.')
  const dated = { ...claim, signedAt: new Date().toISOString() }
  return { ...dated, ...signStatement(fileStatement(sessionId, dated), key) }
}
