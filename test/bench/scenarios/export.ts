import { join } from 'node:path'
import { type Bench, remove } from '../harness/bench.ts'
import { baseline, docket, timeDocket } from '../harness/processes.ts'
import { counted } from '../harness/report.ts'

export const about = 'docket export and docket verify, against reading, parsing and hashing the audit file'

export async function run(bench: Bench) {
  const { home, id } = await bench.stored(1, bench.size(100_000))
  const { events } = JSON.parse((await docket(home, ['show', id, '--json'])).output)
  const folder = bench.folder()
  const [file, again] = [join(folder, 'session.docket.jsonl'), join(folder, 'again.docket.jsonl')]
  await docket(home, ['export', id, '--out', file])
  const { bare, exported, verified, stored } = await bench.compare(11, {
    bare: async () => (await baseline('hash', [file])).ms,
    exported: () => timeDocket(home, ['export', id, '--out', again]).finally(() => remove(again)),
    verified: () => timeDocket(home, ['verify', file]),
    stored: () => timeDocket(home, ['verify', id]),
  })
  remove(folder)
  bench.report.ratio(`Export ${counted(events)} events`, exported, bare, 2)
  bench.report.ratio('Verify the file', verified, bare, 2)
  bench.report.ratio('Verify the stored session', stored, bare, 2)
}
