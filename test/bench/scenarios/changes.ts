import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { ChangeTracker } from '../../../src/main/changes/tracker.ts'
import { startScriptedModel } from '../../../src/main/session/demo/scripted-model.ts'
import { commitAll, git } from '../../support/repository.ts'
import { bash, steps } from '../../support/script.ts'
import { TextMaker } from '../corpus-text.ts'
import type { Bench } from '../harness/bench.ts'
import { timeDocket } from '../harness/processes.ts'
import { openTab } from '../harness/tour.ts'
import { shows, Window } from '../harness/window.ts'

export const about = 'a run that changes a tenth of a repository of 20,000 files, against one of 100'

/** A fast model takes this long to ask for a call. */
const REPLY_MS = 300

async function timed(work: () => unknown) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

/** What measuring adds to one call that changes one file, against the `git status` of the same repository. */
async function measureCalls(bench: Bench, folder: string) {
  const path = 'part-1/0/1.ts'
  // Git reads every file that is no older than its index.
  await delay(1100)
  git(folder, 'status')
  async function run(replyMs: number) {
    let recorded: Promise<unknown>
    const tracker = new ChangeTracker({
      home: bench.folder(),
      folder,
      project: folder,
      sessionId: 'bench',
      record: (events) => (recorded = events),
    })
    async function around(call) {
      await delay(replyMs)
      return timed(async () => {
        await tracker.start('call', call)
        appendFileSync(join(folder, path), '// more\n')
        tracker.end('call')
        await recorded
      })
    }
    tracker.prepare()
    const [first, later] = [await around({ command: 'make' }), await around({ command: 'make' })]
    const edit = await around({ paths: [path] })
    await tracker.close()
    return { first, later, edit }
  }
  const { calls, instant, status } = await bench.compare(15, {
    status: () => timed(() => git(folder, 'status', '--porcelain')),
    calls: () => run(REPLY_MS),
    instant: () => run(0),
  })
  bench.report.ratio("Measuring a run's first command, against git status", calls.first, status, 3)
  bench.report.ratio('  if the model took no time to ask for it', instant.first, status)
  bench.report.ratio('  a later command', calls.later, status, 2)
  bench.report.ratio('  an edit', calls.edit, status, 2)
}

export async function run(bench: Bench) {
  const text = new TextMaker(bench.seed)
  const change = (round: number) => steps([{ calls: [bash(`sh change.sh ${round}`)] }])
  let script = change(0)
  const model = await startScriptedModel((turn) => script(turn))

  function repository(files: number) {
    const folder = bench.folder()
    for (let file = 0; file < files; file++) {
      const part = join(folder, `part-${file % 10}`, String(Math.floor(file / 500)))
      mkdirSync(part, { recursive: true })
      writeFileSync(join(part, `${file}.ts`), `${text.several(20, 60, text.code).join('\n')}\n`)
    }
    writeFileSync(join(folder, 'change.sh'), 'for file in part-0/*/*.ts; do echo "// round $1" >> "$file"; done\n')
    return commitAll(folder)
  }

  function side(folder: string) {
    return async (round: number) => {
      const home = bench.folder()
      const task = ['run', 'Go', '--cwd', folder, '--base-url', model.baseUrl, '--model', 'scripted']
      script = steps([])
      const answer = await timeDocket(home, task)
      script = change(round)
      const changing = await timeDocket(home, [...task, '--allow', 'shell(sh change.sh *)'])
      await using window = await Window.open(home)
      await window.openSession()
      return {
        'docket run, changing nothing': answer,
        "docket run, with the project's first snapshots": changing,
        'The Changes tab, to its list of files': await openTab(window, 'Changes'),
        '  and to the first diff': await window.since(shows('[role=tabpanel] li', `// round ${round}`)),
      }
    }
  }
  const big = repository(bench.size(20_000))
  await measureCalls(bench, big)
  const { large, small } = await bench.compare(1, { large: side(big), small: side(repository(100)) })
  await model.close()
  for (const work of Object.keys(large)) bench.report.ratio(work, large[work], small[work])
}
