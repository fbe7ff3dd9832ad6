import { appendFileSync, copyFileSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { sweepLogs } from '../../src/main/import/follow.ts'
import { Scan } from '../../src/main/import/scan.ts'
import { siftLogs } from '../../src/main/import/settled.ts'
import { TextMaker } from '../bench/corpus-text.ts'
import { CLAUDE_FILES, CODEX_FILES, codexLog, idAt, message, meta } from '../support/agent-logs.ts'
import { copilotLog, importStore, said } from '../support/logs.ts'
import { scratch } from '../support/scratch.ts'

const FILES = {
  ...CLAUDE_FILES,
  ...Object.fromEntries(Object.entries(CODEX_FILES).map(([name, text]) => [basename(name), text])),
  'garden.jsonl': `${copilotLog([said('One.'), said('Two.')])}damaged\n`,
  'garden-copy.jsonl': copilotLog([said('One.')]),
}

const manyLogs = (count: number) =>
  scratch(
    Object.fromEntries(
      Array.from({ length: count }, (_, n) => [`${n}/events.jsonl`, copilotLog([said('Hi.')], `s${n}`)]),
    ),
  )

// A log that lies directly in the folder that is named may have files beyond it, and so is never set aside.
test.for([1, 2, 3, 4, 5, 6])(
  'as files come, grow and go, setting logs aside changes no result: seed %i',
  async (seed) => {
    const [random, above] = [new TextMaker(seed), scratch({ 'logs/notes.txt': '' })]
    const [sifting, planning, folder] = [importStore(), importStore(), join(above, 'logs')]
    const outcomeOf = async ({ run, read }, path: string) => {
      const { sessions, totals } = await run(path, 'histories')
      const reports = sessions.map((session) => ({ ...session, events: read(session.id).summary.events }))
      return { totals, reports: reports.sort((one, other) => one.path.localeCompare(other.path)) }
    }
    let added = 0
    for (let round = 0; round < 25; round++) {
      const [name, text] = random.pick(Object.entries(FILES))
      const [path, lines] = [join(folder, name), text.split(/(?<=\n)/)]
      mkdirSync(dirname(path), { recursive: true })
      if (random.chance(0.15)) rmSync(path, { force: true })
      else writeFileSync(path, lines.slice(0, random.between(2, 2 * lines.length)).join(''))
      const expected = await outcomeOf(planning, folder)
      expect(await outcomeOf(sifting, above)).toEqual(expected)
      added += expected.totals.added
    }
    expect(added).toBeGreaterThan(30)
  },
)

test.for([renameSync, copyFileSync])(
  'a new part joins the copy of its session that was read last: %o',
  async (bring) => {
    const numbered = (start: number, time: number, records: object[]) =>
      codexLog(records.map((record, index) => [time + index, { ...record, ordinal: start + index }]))
    const name = `rollout-${idAt(0)}`
    const home = scratch({ [`old/1/${name}.jsonl`]: numbered(0, 0, [meta(0), message('user', 'One.')]), 'new/1/x': '' })
    const [{ run, read }, live] = [importStore(), join(home, 'new/1', name)]
    await run(join(home, 'old'))
    bring(join(home, `old/1/${name}.jsonl`), `${live}.jsonl`)
    appendFileSync(`${live}.jsonl`, numbered(2, 2, [message('user', 'Two.'), message('user', 'Drop.')]))
    await run(join(home, 'new'))
    const base = { history_base: { thread_id: idAt(0), end_ordinal_exclusive: 3 } }
    writeFileSync(`${live}_${idAt(9)}.jsonl`, numbered(3, 9, [meta(0, base), message('user', 'Instead.')]))
    expect((await run(join(home, 'new'))).sessions).toMatchObject([{ path: `${live}.jsonl` }])
    expect(read(idAt(0)).summary.rewound).toHaveLength(1)
  },
)

test('only the logs that have changed or been renamed are left to plan', async () => {
  const [folder, { db, run }] = [manyLogs(600), importStore()]
  await run(folder)
  const [grown, renamed, gone] = [7, 520, 530].map((n) => join(folder, `${n}/events.jsonl`))
  writeFileSync(grown, copilotLog([said('Hi.'), said('More.')], 's7'))
  writeFileSync(join(dirname(renamed), 'workspace.yaml'), 'name: Roses\n')
  rmSync(gone)
  const scan = new Scan([folder], false, () => {})
  const { settled, unsettled } = await siftLogs(db, scan)
  expect(settled.size).toBe(597)
  expect(new Set(unsettled.map(({ path }) => path))).toEqual(new Set([grown, renamed, gone]))
  expect(new Set(scan.files.keys())).toEqual(new Set([grown, renamed]))
  expect((await run(folder)).totals).toMatchObject({ sessions: 600, changed: 3 })
})

test("the hooks' sweep finds the log that grew among many, and lets other work in after each folder", async () => {
  const [folder, { db, run }] = [manyLogs(600), importStore()]
  await run(folder)
  writeFileSync(join(folder, '99/events.jsonl'), copilotLog([said('Hi.'), said('More.')], 's99'))
  let [turns, next] = [0, undefined]
  const takeTurn = () => (next = setImmediate(() => (turns++, takeTurn())))
  takeTurn()
  expect(await sweepLogs(db, { logFolders: [folder], since: 0 })).toEqual(['s99'])
  clearImmediate(next)
  expect(turns).toBeGreaterThan(600)
})
