import { cpSync } from 'node:fs'
import { openDatabase } from '../../../src/main/store/open.ts'
import { unpackAll } from '../../support/tamper.ts'
import { type Bench, remove } from '../harness/bench.ts'
import { tour } from '../harness/tour.ts'
import { Window } from '../harness/window.ts'

export const about = 'the views that read events, on a packed session, against the same session with nothing packed'

const PAGE = { before: 50, after: 50 }
const PLACES = 20

/** What a step of the tour asks of the store at a place in the session. */
const REQUESTS: Record<string, (seq: number) => [channel: string, input: object]> = {
  'Jump to the middle': (seq) => ['transcript.page', { agentId: '', seq, ...PAGE }],
  'Replay from the middle': (seq) => ['transcript.page', { agentId: '', seq, asOf: seq, ...PAGE }],
  'Tools tab': (seq) => ['calls.page', { seq, ...PAGE }],
  'Events tab': (seq) => ['events.page', { seq, ...PAGE }],
}

export async function run(bench: Bench) {
  const events = bench.size(100_000)
  const { home, id: sessionId } = await bench.stored(1, events)
  const plainHome = bench.folder()
  cpSync(home, plainHome, { recursive: true })
  const db = openDatabase(plainHome)
  db.write(() => unpackAll(db))
  db.close()

  async function timeRequests(folder: string) {
    await using window = await Window.open(folder)
    const times = {}
    for (const [step, requestAt] of Object.entries(REQUESTS)) {
      const startedAt = performance.now()
      for (let place = 1; place <= PLACES; place++) {
        const [channel, input] = requestAt(Math.floor((events * place) / PLACES))
        await window.evaluate(`docket.invoke('${channel}', ${JSON.stringify({ sessionId, ...input })}).then(() => 0)`)
      }
      times[step] = (performance.now() - startedAt) / PLACES
    }
    return times
  }

  const { painted, packed, plain } = await bench.compare(3, {
    async painted() {
      await using window = await Window.open(plainHome)
      return await tour(window)
    },
    packed: () => timeRequests(home),
    plain: () => timeRequests(plainHome),
  })
  remove(plainHome)
  // A paint comes a frame sooner or later by chance, which is a third of its time. So the requests are timed apart.
  for (const step of Object.keys(REQUESTS))
    bench.report.ratio(step, painted[step] + packed[step] - plain[step], painted[step], 1.1)
}
