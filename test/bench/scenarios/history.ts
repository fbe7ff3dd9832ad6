import assert from 'node:assert'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { type Bench, remove } from '../harness/bench.ts'
import { installPeers } from '../harness/peers.ts'
import { docket, runScript, timeDocket } from '../harness/processes.ts'
import { counted } from '../harness/report.ts'
import { openSearch, timeSearch, wordsByKind } from '../harness/searching.ts'
import { writeHistory } from '../history/corpus.ts'

export const about = "a year of six agents' logs, against ccusage, ripgrep and the last release"

const WEEK_MS = 7 * 86_400_000
const RELEASE_READS = { claude: '.claude', codex: '.codex', copilot: '.copilot' }

const bytesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0)

export async function run(bench: Bench) {
  const peers = installPeers()
  const [logs, home] = [bench.folder(), bench.folder()]
  const { files, bytes, records, sessions } = writeHistory(logs, bench.size(15_000), bench.seed)
  console.log(`  ${counted(files)} files, ${counted(records)} records, ${counted(Math.round(bytes / 1e6))} MB`)
  const env = { HOME: logs }

  async function firstImport() {
    const args = ['import', '--json', ...Object.values(RELEASE_READS).map((name) => join(logs, name))]
    const read = sessions.filter(({ source }) => source in RELEASE_READS)
    const former = bench.folder()
    const release = await runScript(former, [peers.release, ...args])
    remove(former)
    // A session's line is printed once all of it is committed.
    const awaited = new Set(read.filter(({ endedAt }) => endedAt > Date.now() - WEEK_MS).map(({ id }) => id))
    const [recent, startedAt] = [awaited.size, performance.now()]
    let weekMs = Infinity
    function onLine(line: string) {
      if (awaited.delete(JSON.parse(line).id) && awaited.size === 0) weekMs = performance.now() - startedAt
    }
    const ours = await docket(home, args, { onLine })
    for (const { output } of [release, ours]) assert.equal(output.trim().split('\n').length, read.length)
    bench.report.faster('A first import, against the release, on its three formats', ours.ms, release.ms, 2)
    bench.report.time(`  until the last week's ${recent} sessions can be read`, weekMs, 2000)
    bench.report.time('  the other three formats', await timeDocket(home, ['import', '--all'], { env }))
  }

  async function usage() {
    bench.report.time('The first docket usage', await timeDocket(home, ['usage']))
    const { ccusage, alone, afterLook } = await bench.compare(5, {
      async ccusage() {
        const { ms, output } = await runScript(home, [peers.ccusage, 'daily', '--offline'], { env })
        assert.match(output, /Total/)
        return ms
      },
      alone: () => timeDocket(home, ['usage']),
      async afterLook() {
        const { ms, errors } = await docket(home, ['import', '--all'], { env })
        assert.match(errors, new RegExp(`${counted(sessions.length)} sessions, 0 new events`))
        return ms + (await timeDocket(home, ['usage']))
      },
    })
    bench.report.faster('docket usage, against ccusage daily --offline', alone, ccusage, 8)
    bench.report.faster('  after docket import --all finds nothing new, both counted', afterLook, ccusage, 3)
  }

  async function search() {
    await using window = await openSearch(home)
    for (const [kind, words] of wordsByKind(sessions)) {
      const wordOf = (round: number) => words[(bench.seed + round * 997) % words.length]
      const { ripgrep, painted } = await bench.compare(5, {
        // Counting is the cheapest way in which it looks at every match.
        async ripgrep(round) {
          const args = ['--count', '--ignore-case', '--fixed-strings', '--hidden', '--no-ignore', wordOf(round), logs]
          return (await runScript(home, args, { node: 'rg' })).ms
        },
        painted: (round) => timeSearch(window, wordOf(round)),
      })
      bench.report.faster(`A ${kind} word, from typing to painted hits, against ripgrep`, painted, ripgrep, 5)
    }
  }

  await firstImport()
  await usage()
  bench.report.share('The data folder, against the logs', bytesIn(home), bytes, 0.6)
  await search()
  remove(logs)
  // The scenario that erases from such a store need not make another.
  bench.once('year', () => ({ home, sessions }))
}
