import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startScriptedModel } from '../../../src/main/demo/scripted-model.ts'
import { commitAll } from '../../support/repository.ts'
import { bash, steps } from '../../support/script.ts'
import { TextMaker } from '../corpus-text.ts'
import type { Bench } from '../harness/bench.ts'
import { timeDocket } from '../harness/processes.ts'
import { openTab } from '../harness/tour.ts'
import { shows, Window } from '../harness/window.ts'

export const about = 'a run that changes a tenth of a repository of 20,000 files, against one of 100'

export async function run(bench: Bench) {
  const text = new TextMaker(bench.seed)
  const change = (round: number) => steps([{ calls: [bash(`sh change.sh ${round}`)] }])
  let script = change(0)
  const model = await startScriptedModel((turn) => script(turn))

  function side(files: number) {
    const folder = bench.folder()
    for (let file = 0; file < files; file++) {
      const part = join(folder, `part-${file % 10}`, String(Math.floor(file / 500)))
      mkdirSync(part, { recursive: true })
      writeFileSync(join(part, `${file}.ts`), `${text.several(20, 60, text.code).join('\n')}\n`)
    }
    writeFileSync(join(folder, 'change.sh'), 'for file in part-0/*/*.ts; do echo "// round $1" >> "$file"; done\n')
    commitAll(folder)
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
  const { large, small } = await bench.compare(3, { large: side(bench.size(20_000)), small: side(100) })
  await model.close()
  for (const work of Object.keys(large)) bench.report.ratio(work, large[work], small[work])
}
