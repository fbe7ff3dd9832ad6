import { readdirSync } from 'node:fs'
import { verifyStored } from '../../src/main/seals/verify-stored.ts'
import type { Connection } from '../../src/main/store/connection.ts'
import { keyOfEvent } from '../../src/main/store/event-ids.ts'
import { sessionKey } from '../../src/main/store/keys.ts'
import { bodyAt } from '../../src/main/store/log.ts'
import { readCalls } from '../../src/main/views/calls.ts'
import { type DocketEvent, isEphemeral } from '../../src/shared/events/index.ts'

/** What a soak has checked, and what it found wrong. */
export class Tally {
  recordsShown = 0
  recordsLost = 0
  effects = 0
  effectsWithoutDecision = 0
  problems: string[] = []

  get passed() {
    return this.recordsLost + this.effectsWithoutDecision + this.problems.length === 0
  }

  /** Each persistent event that a subscriber heard of must be stored, byte for byte. */
  checkShown(db: Connection, sessionId: string, shown: DocketEvent[]) {
    const session = sessionKey(db, sessionId)
    for (const event of shown.filter((each) => !isEphemeral(each))) {
      const body = bodyAt(db, keyOfEvent(db, session, event.id) ?? 0)
      this.recordsShown++
      if (body !== JSON.stringify(event)) this.recordsLost++
    }
  }

  /** Each file in the folder must be named by a call that is on record as allowed. Returns how many there are. */
  checkEffects(db: Connection, sessionId: string | undefined, folder: string) {
    const calls = sessionId ? readCalls(db, { sessionId, before: 1e9, after: 0 }).items : []
    const named = new Set(calls.flatMap(({ verdict, target }) => (verdict === 'allowed' ? target.split(' ') : [])))
    const files = readdirSync(folder)
    this.effects += files.length
    this.effectsWithoutDecision += files.filter((name) => !named.has(name)).length
    return files.length
  }

  checkChain(db: Connection, sessionId: string) {
    const { problem } = verifyStored(db, sessionId)
    this.require(!problem, `${sessionId} does not verify: ${problem?.reason}`)
  }

  require(holds: boolean, problem: string) {
    if (!holds) this.problems.push(problem)
  }
}
