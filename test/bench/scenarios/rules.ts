import type { Bench } from '../harness/bench.ts'
import { timeDocket } from '../harness/processes.ts'
import { counted } from '../harness/report.ts'

export const about = 'trying a rule on the history of 500 sessions, against that of 5'

export async function run(bench: Bench) {
  async function side(sessions: number) {
    const { home } = await bench.stored(sessions, 400)
    return () => timeDocket(home, ['rules', 'past', '--allow', 'shell(npm test *)'])
  }
  const sessions = bench.size(500)
  const { large, small } = await bench.compare(3, { large: await side(sessions), small: await side(5) })
  bench.report.ratio(`docket rules past, ${counted(bench.logs(sessions, 400).toolCalls)} calls`, large, small)
}
