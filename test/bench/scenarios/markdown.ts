import { TextMaker } from '../corpus-text.ts'
import type { Bench } from '../harness/bench.ts'
import { deltasOf, type Stream, textOf } from '../harness/stream.ts'
import { startStreamingModel } from '../harness/streaming.ts'
import { shows, Window } from '../harness/window.ts'

export const about = "the page's processor time for a delta at the end of a 200 KB reply, against its beginning"

/** The page draws its last block anew with each delta, so a sample spans a block of the greatest length. */
const SAMPLE_LENGTH = 2000
/** Slower than the frames, so that each delta is drawn by itself. */
const PER_SECOND = 50

/** Each is how a reply opens, and a piece that it repeats. */
const SHAPES: Record<string, [string, (text: TextMaker) => string]> = {
  'Headings, prose, lists and code': ['', (text) => `${text.markdown()}\n\n`],
  'One block of code': ['```ts\n', (text) => `${text.code()}\n`],
  'One list': ['', (text) => `- **${text.word()}**: ${text.sentence()}\n`],
  'One table': ['| File | Note |\n|---|---|\n', (text) => `| \`${text.path()}\` | ${text.sentence()} |\n`],
}

async function busyMs(window: Window) {
  const { metrics } = await window.devTools.send('Performance.getMetrics')
  return 1000 * metrics.find(({ name }) => name === 'TaskDuration').value
}

/** Script, style, layout and paint on the page's main thread. */
async function costPerDelta(window: Window, stream: Stream, sample: string) {
  const deltas = deltasOf(sample, 16)
  const before = await busyMs(window)
  await stream.send(deltas, PER_SECOND)
  return ((await busyMs(window)) - before) / deltas.length
}

export async function run(bench: Bench) {
  const text = new TextMaker(bench.seed)
  await using model = await startStreamingModel()
  await using window = await Window.open(bench.folder())
  await window.devTools.send('Performance.enable', { timeDomain: 'threadTicks' })
  let tasks = 0

  async function reply(opening: string, piece: () => string, length: number) {
    const stream = await model.startTask(window, bench.folder(), `Reply ${++tasks}.`)
    // The same text at both ends.
    const sample = textOf(SAMPLE_LENGTH, piece)
    const beginning = await costPerDelta(window, stream, opening + sample)
    await stream.send(deltasOf(textOf(length, piece) + piece().replace(/[a-z]{3}/, 'QQQ'), 500), 200)
    await window.painted(shows('[data-draft]', 'QQQ'))
    // Highlighting catches up.
    await window.evaluate('probe.frames(1000)')
    const end = await costPerDelta(window, stream, sample)
    stream.end()
    await window.painted(`!document.querySelector('[data-draft]')`)
    return { beginning, end }
  }

  // Code that has not been compiled yet would make the first beginning look slow.
  await reply('', () => `${text.markdown()}\n\n`, 20_000)
  for (const [name, [opening, piece]] of Object.entries(SHAPES)) {
    const { cost } = await bench.compare(2, { cost: () => reply(opening, () => piece(text), bench.size(200_000)) })
    bench.report.ratio(name, cost.end, cost.beginning, 1.5)
  }
}
