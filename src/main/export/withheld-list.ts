// What a person chose to withhold from each session. Every export reads it, whichever process makes the export. It is a
// file beside the database, so that putting an older database back reveals nothing.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { type ExportOptions, NOTHING_WITHHELD, type Withholding } from '../../shared/audit/record.ts'
import { DocketError, messageOf } from '../../shared/errors.ts'
import type { InputOf } from '../../shared/api/index.ts'
import type { Connection } from '../store/connection.ts'
import { sessionKey } from '../store/keys.ts'
import { countEvents } from '../store/sessions.ts'
import { text } from './messages.ts'
import { listReadInto, sameEvents } from './same-events.ts'

type List = Map<string, Withholding>

const listFile = (home: string): string => join(home, 'withheld.json')

function readList(home: string): List {
  const file = listFile(home)
  try {
    return new Map(existsSync(file) ? (JSON.parse(readFileSync(file, 'utf8')) as [string, Withholding][]) : [])
  } catch (error) {
    throw new DocketError('settings', text.unreadableList(file, messageOf(error)))
  }
}

/** The database's write lock keeps two processes from changing the file at once. */
function changeList(db: Connection, change: (list: List) => void): void {
  db.write(() => {
    const list = readList(db.home)
    change(list)
    writeFileAtomic.sync(listFile(db.home), JSON.stringify([...list]), { mode: 0o600 })
  })
}

const sorted = (seqs: number[]): number[] => [...new Set(seqs)].sort((a, b) => a - b)

/** The choices that apply to a session: its own, and those of sessions whose logs it took over. */
function choicesFor(db: Connection, list: List, sessionId: string): [string, Withholding][] {
  const others = [...list.keys()].filter((id) => listReadInto(db, id).includes(sessionId))
  return [sessionId, ...others].map((id) => [id, list.get(id) ?? NOTHING_WITHHELD])
}

export function readWithholding(db: Connection, sessionId: string): Withholding {
  const list = readList(db.home)
  const choices = choicesFor(db, list, sessionId)
  const seqs = choices.flatMap(([id, { withhold }]) => sameEvents(db, id, withhold, sessionId))
  const events = countEvents(db, sessionId)
  return {
    // A database that was put back from a backup may have fewer events.
    withhold: sorted(seqs.filter((seq) => seq <= events)),
    withholdOutput: choices.some(([, { withholdOutput }]) => withholdOutput),
    includeContent: list.get(sessionId)?.includeContent ?? false,
  }
}

export function changeWithholding(
  db: Connection,
  { sessionId, add = [], remove = [], ...switches }: InputOf<'withheld.change'>,
): void {
  sessionKey(db, sessionId)
  changeList(db, (list) => {
    for (const [id, before] of choicesFor(db, list, sessionId)) {
      const removed = new Set(sameEvents(db, sessionId, remove, id))
      const kept = before.withhold.filter((seq) => !removed.has(seq))
      list.set(id, { ...before, ...switches, withhold: id === sessionId ? sorted(kept.concat(add)) : kept })
    }
  })
}

/** Before a session is deleted: those that took its logs over get, as their own, the choices that came through it. */
export function passOnWithholding(db: Connection, sessionId: string): void {
  if (readList(db.home).size === 0) return
  changeList(db, (list) => {
    for (const heir of listReadInto(db, sessionId)) list.set(heir, readWithholding(db, heir))
  })
}

/** Only once the deletion has committed, since the file is not rolled back with the database. */
export function forgetWithholding(db: Connection, sessionId: string): void {
  if (readList(db.home).has(sessionId)) changeList(db, (list) => list.delete(sessionId))
}

export const listSessionsWithheldFrom = (db: Connection): string[] =>
  [...readList(db.home)].flatMap(([id, { withhold }]) => (withhold.length > 0 ? [id, ...listReadInto(db, id)] : []))

/** An export's own options, with what the person chose for the session added. */
export function withWithholding(db: Connection, sessionId: string, options: ExportOptions): ExportOptions {
  const chosen = readWithholding(db, sessionId)
  return {
    ...options,
    withhold: chosen.withhold.concat(sameEvents(db, sessionId, options.withhold ?? [], sessionId)),
    withholdOutput: chosen.withholdOutput || options.withholdOutput,
    includeContent: options.includeContent ?? chosen.includeContent,
  }
}
