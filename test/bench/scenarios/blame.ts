import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { authored, STYLES } from '../../support/authored.ts'
import { scoreHistories } from '../../support/authored-history.ts'
import type { Bench } from '../harness/bench.ts'
import { docket, runScript, timeDocket } from '../harness/processes.ts'
import { counted } from '../harness/report.ts'
import { shows, Window } from '../harness/window.ts'

export const about =
  'a 2,000-line file among 1,000 and 10,000 sessions, against git blame and start-up; accuracy on fresh histories'

const FILE = 'src/index.js'
const [COMMITS, BLOCKS] = [100, 4]

const block = (n: number) =>
  `export function step${n}(state) {\n  const next = apply(state, 'step-${n}', ${n * 7})\n  return next\n}\n\n`

async function onPage(home: string, file: string) {
  await using window = await Window.open(home)
  await window.click(['nav button', 'Blame'], shows('form button[type=submit]'))
  await window.evaluate(`document.querySelector('form input').focus()`)
  await window.devTools.send('Input.insertText', { text: file })
  return await window.click(['form button[type=submit]'], shows('[role=listbox] [role=option]', 'export function'))
}

async function speed(bench: Bench, sessions: number) {
  const [home, folder] = [bench.folder(), bench.folder()]
  const { db, session, commit, write } = authored(home, folder)
  const blocks: string[] = []
  for (let n = 0; n < COMMITS; n++) {
    const added = Array.from({ length: BLOCKS }, (_, each) => block(n * BLOCKS + each))
    blocks.splice((n * 37) % (blocks.length + 1), 0, added.join(''))
    if (n % 3 === 0) write(FILE, blocks.join(''))
    else session(STYLES[n % STYLES.length]).edit(FILE, blocks.join(''))
    commit()
  }
  // Half of the rest write other files of this project, and half a file of the same name in other projects.
  const others = Array.from({ length: 50 }, () => bench.folder())
  for (const other of others) mkdirSync(join(other, '.git'))
  db.write(() => {
    for (let n = db.column<number>('SELECT count(*) FROM sessions')[0]; n < sessions; n++) {
      const [at, path] = n % 2 ? [folder, `src/file-${n}.js`] : [others[(n / 2) % others.length], FILE]
      session('diff', 'Go', { at }).call('Write', { file_path: join(at, path), content: block(n) })
    }
  })
  db.close()
  const args = ['blame', FILE, '--json']
  const { output } = await docket(home, args, { cwd: folder })
  const blamed = output.match(/"sessionId":"/g).length
  if (blamed < 1300) throw new Error(`Only ${blamed} of the agents' 1,320 lines were found.`)
  const empty = bench.folder()
  const { ours, git, startUp } = await bench.compare(9, {
    ours: () => timeDocket(home, args, { cwd: folder }),
    git: async () => (await runScript(home, ['blame', FILE], { node: 'git', cwd: folder })).ms,
    startUp: () => timeDocket(empty, ['list']),
  })
  bench.report.time('git blame', git)
  bench.report.time('Start-up: docket list with no session', startUp)
  bench.report.ratio(`docket blame, ${counted(sessions)} sessions, against their sum`, ours, git + startUp, 2)
  bench.report.ratio('The same, against start-up and twice git blame', ours, 2 * git + startUp)
  const { page } = await bench.compare(3, { page: () => onPage(home, join(folder, FILE)) })
  bench.report.ratio('The Blame page, to painted lines, against git blame', page, git)
}

async function accuracy(bench: Bench) {
  const seeds = Array.from({ length: bench.size(60) }, (_, n) => bench.seed + n)
  const { lines, peoplesLinesBlamed, ...score } = await scoreHistories(seeds, bench.folder)
  console.log(
    `  ${seeds.length} histories, ${counted(lines)} lines, ${peoplesLinesBlamed} of people's lines given to an agent`,
  )
  for (const [name, least] of Object.entries({ precision: 0.99, recall: 0.95 })) {
    const result = `${name} ${(score[name] * 100).toFixed(2)}%`
    console.log(`  ${result}, at least ${least * 100}%: ${score[name] >= least ? 'met' : 'MISSED'}`)
    if (score[name] < least) bench.report.failures.push(result)
  }
}

export async function run(bench: Bench) {
  for (const sessions of [1000, 10_000]) await speed(bench, bench.size(sessions))
  await accuracy(bench)
}
