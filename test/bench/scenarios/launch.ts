import { setTimeout as pause } from 'node:timers/promises'
import type { Bench } from '../harness/bench.ts'
import { counted } from '../harness/report.ts'
import { BLANK, SESSION, shows, Window } from '../harness/window.ts'

export const about = 'from starting the process to a painted list of sessions, against a blank Electron window'

/** The browser notes this by itself, so it is right even if it came before the probe did. */
const FIRST_PAINT = `new Promise((resolve) => new PerformanceObserver((list) => {
  for (const { startTime } of list.getEntriesByName('first-contentful-paint')) resolve(performance.timeOrigin + startTime)
}).observe({ type: 'paint', buffered: true }))`

async function launch(home: string, app?: string) {
  await using window = new Window(home, app)
  await window.connect()
  const at = await (app ? window.evaluate(FIRST_PAINT) : window.painted(shows(SESSION)))
  // Chromium writes its caches a little later.
  await pause(700)
  return at - window.startedAt
}

export async function run(bench: Bench) {
  const sessions = bench.size(10_000)
  const [{ home }, blankHome] = [await bench.stored(sessions, 20), bench.folder()]
  const first = [await launch(home), await launch(blankHome, BLANK)] as const
  const { ours, blank } = await bench.compare(21, { ours: () => launch(home), blank: () => launch(blankHome, BLANK) })
  bench.report.ratio(`Launch with ${counted(sessions)} sessions`, ours, blank, 1.5)
  bench.report.ratio('  the first time, with no caches (one run)', ...first)
}
