import { hash } from 'node:crypto'
import { RECEIVED_PREFIX, type Verification } from '../../../shared/audit/record.ts'
import { DocketError } from '../../../shared/errors.ts'
import type { Fields } from '../../../shared/json.ts'
import { appendReceived, finishReceived, isFullyReceived, type ReceivedRecord, startReceived } from './queries.ts'
import { dropSession } from '../../store/drop-session.ts'
import type { Connection } from '../../store/connection.ts'
import { text } from '../messages.ts'
import { half, type Tick } from '../../platform/progress.ts'
import type { Expectations } from '../../chain/verify/expectations.ts'
import { readAuditFile } from '../../chain/verify/file.ts'
import { restatementIn } from '../../chain/verify/kept-copies.ts'
import { findFingerprints } from '../../secrets/fingerprints.ts'
import { erasedSecrets } from '../../store/removal-list.ts'
import { EventScreen } from './screen.ts'

const BATCH_BYTES = 2 ** 20

/** Verifies an audit file and, if it holds and is wanted, stores it as a session of its own that can only be read. */
export function receiveFile(
  db: Connection,
  path: string,
  expectations: Expectations,
  tick: Tick,
  isWanted: (verification: Verification) => boolean = () => true,
): { verification: Verification; sessionId?: string; wasStored?: boolean } {
  const copies = new Map<number, Fields>()
  const erased = erasedSecrets(db.home)
  let holdsErased = false
  const { verification, seal } = readAuditFile(path, expectations, half(tick, 0), ({ content }) => {
    if (content && erased.length > 0) holdsErased ||= findFingerprints(content.body.toString(), erased).length > 0
    const restated = content && restatementIn(content.event)
    if (restated) copies.set(restated.seq, restated.event)
  })
  if (!seal || verification.sessionId === null || !isWanted(verification)) return { verification }
  if (seal.withheld.length === seal.count) throw new DocketError('empty-file', text.nothingToShow)
  if (holdsErased) throw new DocketError('erased-secret', text.holdsErased)
  // The file's session id is untrusted, and may be that of a session stored here.
  const sessionId = `${RECEIVED_PREFIX}${hash('sha256', `${seal.publicKey} ${seal.chain} ${seal.withheld.join()}`).slice(0, 24)}`
  if (isFullyReceived(db, sessionId)) return { verification, sessionId, wasStored: true }

  const session = startReceived(db, sessionId, verification.sessionId, seal)
  try {
    const screen = new EventScreen()
    let [batch, bytes]: [ReceivedRecord[], number] = [[], 0]
    const again = readAuditFile(path, {}, half(tick, 1), ({ seq, chain, digest, content }) => {
      if (content) {
        const event = screen.pass(seq, content.event, content.body)
        const isReadable = event === (content.event as unknown)
        batch.push({ seq, chain, digest, isReadable, event, salt: content.salt, body: content.body.toString() })
      } else {
        const copy = copies.get(seq)
        const passed = copy && screen.pass(seq, copy, '')
        const event = passed === (copy as unknown) ? passed : undefined
        batch.push({ seq, chain, digest, isReadable: true, event, body: event && JSON.stringify(event) })
      }
      if ((bytes += chain.length + (content?.body.length ?? 0)) < BATCH_BYTES) return
      appendReceived(db, session, sessionId, batch)
      ;[batch, bytes] = [[], 0]
    })
    if (again.seal?.signature !== seal.signature) throw new DocketError('file-changed', text.fileChanged(path))
    finishReceived(db, session, sessionId, batch)
    return { verification, sessionId }
  } catch (error) {
    db.write(() => dropSession(db, session))
    throw error
  }
}
