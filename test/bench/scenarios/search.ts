import assert from 'node:assert'
import type { Bench } from '../harness/bench.ts'
import { baseline, timeDocket } from '../harness/processes.ts'
import { openSearch, timeSearch, wordsByKind } from '../harness/searching.ts'

export const about = '500 sessions of 400 events, the top 50 with snippets, against reading and matching the files'

export async function run(bench: Bench) {
  const count = bench.size(500)
  const { folder, sessions } = bench.logs(count, 400)
  const { home } = await bench.stored(count, 400)
  await using window = await openSearch(home)
  for (const [kind, words] of wordsByKind(sessions)) {
    const wordOf = (round: number) => words[(bench.seed + round) % words.length]
    const hits = kind === 'rare' ? 1 : 50
    const { files, answered, painted, command } = await bench.compare(5, {
      async files(round) {
        const found = await baseline('scan', [folder, wordOf(round)])
        assert.equal(found.hits, hits)
        return found.ms
      },
      async answered(round) {
        const found = await window.evaluate(`(async () => {
          const startedAt = performance.now()
          const { hits } = await docket.invoke('search.query', { text: '${wordOf(round)}', limit: 50 })
          return { ms: performance.now() - startedAt, hits: hits.length }
        })()`)
        assert.equal(found.hits, hits)
        return found.ms
      },
      painted: (round) => timeSearch(window, wordOf(round + 2)),
      command: (round) => timeDocket(home, ['search', wordOf(round)]),
    })
    bench.report.faster(`A ${kind} word, from the page's request to its answer`, answered, files, 30)
    bench.report.faster('  from typing to painted hits', painted, files)
    bench.report.faster('  docket search, the whole process', command, files)
  }
}
