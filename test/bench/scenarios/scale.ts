import type { Bench } from '../harness/bench.ts'
import { counted } from '../harness/report.ts'
import { tour } from '../harness/tour.ts'
import { Window } from '../harness/window.ts'

export const about = 'each view of a session of a million events in a fresh window, against one of ten thousand'

export async function run(bench: Bench) {
  async function side(events: number) {
    const { home } = await bench.stored(1, events)
    return async () => {
      await using window = await Window.open(home)
      return await tour(window)
    }
  }
  const events = bench.size(1_000_000)
  // A paint comes a frame sooner or later by chance, so the medians need many rounds.
  const { large, small } = await bench.compare(7, { large: await side(events), small: await side(10_000) })
  for (const step of Object.keys(large))
    bench.report.ratio(`${step}, ${counted(events)} events`, large[step], small[step], 1.5)
}
