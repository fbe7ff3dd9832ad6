import { z } from 'zod'
import {
  type DeletionNote,
  EXPORT_FORMATS,
  type KeyInfo,
  type MissingSession,
  type TracingStatus,
  type SecretReach,
  type Verification,
  type Withholding,
} from '../audit/record.ts'
import {
  type LedgerChoices,
  type LedgerRow,
  type LedgerTotals,
  type MarkedCall,
  MARKS,
  NOTE_LIMIT,
  type Overview,
  type Tally,
  TALLY_KINDS,
  type Wait,
} from '../audit/review.ts'
import { DECISION_CLASSES } from '../views.ts'
import { channel, seq, sessionId } from './channel.ts'

const line = z.string().max(4096)
const limit = z.int().min(1).max(500)
const slice = { sessionId, offset: seq, limit }

const filter = z
  .strictObject({
    signer: line,
    project: line,
    since: z.number(),
    until: z.number(),
    agent: line,
    subagent: line,
    model: line,
    branch: line,
    file: line,
    changed: z.boolean(),
    decision: z.enum(DECISION_CLASSES),
    mark: z.enum(MARKS),
    reviewed: z.boolean(),
  })
  .partial()

const seqs = z.array(seq).max(1_000_000)

/** Where a dialog asks first, the answer is null or false when the person cancels. */
export const auditChannels = {
  'audit.export': channel<{ path: string } | null>()({ sessionId, format: z.enum(EXPORT_FORMATS) }),
  'withheld.get': channel<Withholding>()({ sessionId }),
  'withheld.change': channel()({
    sessionId,
    add: seqs.optional(),
    remove: seqs.optional(),
    withholdOutput: z.boolean().optional(),
    includeContent: z.boolean().optional(),
  }),
  /** Follows the whole stored chain. Null when a later check took its place. */
  'record.check': channel<Verification | null>()({ sessionId }),
  /** Verifies as a cancellable job, and against a key or receipt that the person has from elsewhere. */
  'record.compare': channel<Verification | null>()({ sessionId, key: line.optional(), receipt: line.optional() }),
  /** Accepts one session's loss of sealed events or, with no `sessionId`, the loss of all missing sessions. */
  'record.accept': channel<boolean>()({ sessionId: sessionId.optional() }),
  'missing.list': channel<MissingSession[]>()({}),
  /** The events that hold a text. */
  'record.find': channel<number[]>()({ sessionId, text: z.string().min(1).max(100_000) }),
  'record.erase': channel<boolean>()({ sessionId, seqs: seqs.min(1), reason: line.optional() }),
  /** Erases a secret from every session. Null when the person did not confirm it. */
  'record.eraseSecret': channel<SecretReach | null>()({
    text: z.string().min(1).max(100_000),
    reason: line.optional(),
  }),
  'record.delete': channel<boolean>()({ sessionId }),
  /** Those of these sessions that are no longer stored. */
  'deletions.among': channel<string[]>()({ sessionIds: z.array(sessionId) }),
  'deletions.list': channel<DeletionNote[]>()({ limit }),

  'auditFile.pick': channel<string | null>()({}),
  /** Verifies a file and, if it holds, stores it as a session that can only be read. */
  'auditFile.open': channel<{ verification: Verification; sessionId?: string } | null>()({ path: line }),
  'signingKey.get': channel<KeyInfo>()({}),

  'review.overview': channel<Overview>()({ sessionId }),
  'review.marked': channel<MarkedCall[]>()({
    ...slice,
    mark: z.enum(MARKS).optional(),
    reviewed: z.boolean().optional(),
  }),
  /** Records that a person has reviewed a call's findings, or takes that back. */
  'review.set': channel()({ sessionId, seq, reviewed: z.boolean(), note: z.string().max(NOTE_LIMIT).optional() }),
  'review.tallies': channel<Tally[]>()({ ...slice, kind: z.enum(TALLY_KINDS) }),
  /** The latest times that an agent waited for a person. */
  'review.waits': channel<Wait[]>()({ sessionId }),

  'ledger.choices': channel<LedgerChoices>()({}),
  'ledger.totals': channel<LedgerTotals>()({ filter }),
  'ledger.page': channel<LedgerRow[]>()({ filter, below: z.tuple([z.number(), z.number()]).optional(), limit }),
  'ledger.export': channel<{ path: string } | null>()({ filter }),

  'tracing.status': channel<TracingStatus>()({}),
  /** A null endpoint turns it off. */
  'tracing.set': channel<boolean>()({
    endpoint: line.nullable(),
    includeContent: z.boolean(),
    authorization: line.optional(),
  }),
  'tracing.send': channel()({}),
}
