import assert from 'node:assert'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startScriptedModel } from '../../../src/main/session/demo/scripted-model.ts'
import { bash, call } from '../../support/script.ts'
import type { Bench } from '../harness/bench.ts'
import { baseline, docket } from '../harness/processes.ts'
import { counted } from '../harness/report.ts'

export const about = 'docket run with calls allowed by rule, against the bare SDK with an empty hook and handler'

export async function run(bench: Bench) {
  const [files, folder] = [bench.size(1000), bench.folder()]
  for (let file = 0; file < files; file++) writeFileSync(join(folder, `${file}.txt`), `${bench.seed} ${file}\n`)
  const read = (index: number) => call('view', { path: join(folder, `${index}.txt`) })
  const command = (index: number) => bash(`wc -l ${index}.txt`)
  // The figures are the calls to a reply and the calls in all.
  const cases = [
    ['reads, one to a reply', read, 1, bench.size(500)],
    ['reads, ten to a reply', read, 10, files],
    ['commands, ten to a reply', command, 10, 10 * bench.size(50)],
  ] as const

  for (const [name, make, perReply, count] of cases) {
    // It counts for itself, as the runtime shortens a long conversation.
    let made = 0
    const model = await startScriptedModel(({ tools }) =>
      made < count && tools.length > 0
        ? { calls: Array.from({ length: perReply }, () => make(made++)) }
        : { text: 'Done.' },
    )
    async function onBareSdk(...more: string[]) {
      made = 0
      const { ms, succeeded } = await baseline('calls', [bench.folder(), folder, model.baseUrl, ...more])
      assert.equal(succeeded, count)
      return ms
    }
    const { ours, bare, asking } = await bench.compare(5, {
      async ours() {
        made = 0
        const home = bench.folder()
        const { ms } = await docket(home, [
          'run',
          'Go',
          '--cwd',
          folder,
          '--base-url',
          model.baseUrl,
          '--model',
          'scripted',
        ])
        const { id } = JSON.parse((await docket(home, ['list', '--json'])).output)
        const calls = (await docket(home, ['calls', id, '--json'])).output
        assert.equal(calls.match(/"succeeded".*"by":"rule"/g)?.length, count)
        return ms
      },
      bare: () => onBareSdk(),
      ...(make === command && { asking: () => onBareSdk('ask') }),
    })
    await model.close()
    bench.report.ratio(`${counted(count)} ${name}`, ours, bare, 1.2)
    if (asking) bench.report.ratio("  the bare SDK with the rule that backs up Docket's gate", asking, bare)
  }
}
