import type { ExportOptions, Verification } from '../../../shared/audit/record.ts'
import type { DocketEvent, StoredEvent } from '../../../shared/events/index.ts'
import { readReceived } from '../../store/seals.ts'
import type { Connection } from '../../store/connection.ts'
import { sessionKey } from '../../store/keys.ts'
import { countEvents } from '../../store/sessions.ts'
import type { Tick } from '../../platform/progress.ts'
import { EventScreen } from '../../audit/received/screen.ts'
import { checkedRecords, requireIntact } from '../../seals/verify-stored.ts'
import { withholder } from '../withholding.ts'
import { readingStart } from '../../store/readings.ts'

interface Source {
  db: Connection
  sessionId: string
  options: ExportOptions
}

/** The events that a report may show, as they verify. With `earlier`, only as far as that pass went. */
export function* verifiedEvents(
  { db, sessionId, options }: Source,
  tick: Tick,
  earlier?: Verification,
): Generator<StoredEvent, Verification> {
  const isWithheld = withholder(options, countEvents(db, sessionId))
  const chosen = new Set(options.withhold)
  const screen = readReceived(db, sessionKey(db, sessionId)) && new EventScreen()
  const records = checkedRecords(db, sessionId, { receipt: earlier?.receipt ?? undefined }, tick)
  const withheld: number[] = []
  const start = readingStart(db, sessionKey(db, sessionId))
  for (let next = records.next(); ; next = records.next()) {
    if (next.done) return { ...requireIntact(next.value), withheld }
    const { seq, content, copy } = next.value
    if (earlier && seq > earlier.events) return earlier
    const fields = content?.event ?? copy
    const event = fields && (screen?.pass(seq, fields, content?.body ?? '') ?? (fields as unknown as DocketEvent))
    // An earlier reading of the log is verified, but not shown.
    if (seq < start) continue
    if (event && !isWithheld(seq, event)) {
      if (copy) withheld.push(seq)
      yield { seq, event }
      continue
    }
    withheld.push(seq)
    // Without its output, a result still says how the call ended. The first pass only counts its diff's lines.
    if (event?.type === 'tool.result' && !chosen.has(seq)) {
      const { callId, outcome, exitCode, diff } = event.data
      yield {
        seq,
        event: { ...event, data: { callId, outcome, exitCode, result: '', diff: earlier ? undefined : diff } },
      }
    }
  }
}
