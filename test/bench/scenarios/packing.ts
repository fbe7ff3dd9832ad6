import { cpSync } from 'node:fs'
import { openDatabase } from '../../../src/main/store/open.ts'
import { unpackAll } from '../../support/tamper.ts'
import { type Bench, remove } from '../harness/bench.ts'
import { tour } from '../harness/tour.ts'
import { Window } from '../harness/window.ts'

export const about = 'each view of a packed session in a fresh window, against the same session with nothing packed'

export async function run(bench: Bench) {
  const { home } = await bench.stored(1, bench.size(100_000))
  const plainHome = bench.folder()
  cpSync(home, plainHome, { recursive: true })
  const db = openDatabase(plainHome)
  db.write(() => unpackAll(db))
  db.sqlite.exec('VACUUM')
  db.close()
  const side = (folder: string) => async () => {
    await using window = await Window.open(folder)
    return await tour(window)
  }
  const { packed, plain } = await bench.compare(9, { packed: side(home), plain: side(plainHome) })
  remove(plainHome)
  for (const step of Object.keys(packed)) bench.report.ratio(step, packed[step], plain[step], 1.1)
}
