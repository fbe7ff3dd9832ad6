import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { docket } from '../support/cli.ts'
import { scriptedSession } from '../support/model.ts'
import { scratch } from '../support/scratch.ts'
import { bash } from '../support/script.ts'

const rules = (cwd: string, ...args: string[]) => docket(['rules', ...args, '--json'], { cwd })

test('rules are added, tried, used and revoked from another process while a session runs', async () => {
  const cwd = scratch()
  const [added] = (await rules(cwd, 'add', 'allow', ' shell(touch *) ')).json
  expect(added).toMatchObject({
    effect: 'allow',
    pattern: 'shell(touch *)',
    scope: 'project',
    place: cwd,
    lastUsedAt: null,
  })
  expect((await rules(cwd, 'try', 'touch a')).json).toEqual([
    { verdict: 'allow', rule: 'shell(touch *)', scope: 'project' },
  ])

  const paused = Promise.withResolvers<void>()
  const { run, of } = await scriptedSession(
    async ({ results }) => {
      if (results.length === 1) await paused.promise
      return results.length < 2 ? { calls: [bash(`touch ${results.length}`)] } : { text: 'Done.' }
    },
    { cwd },
  )
  const running = run()
  await expect.poll(async () => (await rules(cwd)).json[0].lastUsedAt, { timeout: 60_000 }).toEqual(expect.any(String))
  await rules(cwd, 'remove', String(added.id))
  paused.resolve()
  await running
  expect([readdirSync(cwd), of('rule.revoked')[0].data.rule.pattern]).toEqual([['0'], 'shell(touch *)'])

  const [totals, saved] = (await rules(cwd, 'past', '--allow', 'shell(touch 1)', '--calls')).json
  expect([totals, saved]).toMatchObject([
    { calls: 2, prompts: 1, saved: 1, allowedDenied: 0 },
    { figure: 'saved', target: 'touch 1', note: 'shell(touch 1)' },
  ])
})

test.each([
  [['add', 'allow', 'shell(a | b)'], 2, /one plain command/],
  [['add', 'allow', `shell(gh --token ghp_${'aB3d'.repeat(9)})`], 2, /credential/],
  [['add', 'deny', 'tool(x)', '--cwd', 'missing'], 1, /missing/],
  [['remove', '999'], 1, /no rule 999/],
])('docket rules %j is refused with the reason', async (args, status, reason) => {
  expect(await rules(scratch(), ...args)).toMatchObject({ status, stdout: '', stderr: expect.stringMatching(reason) })
})
