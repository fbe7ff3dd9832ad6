import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { CopilotClient } from '@github/copilot-sdk'
import { expect, onTestFinished, test } from 'vitest'
import { startScriptedModel } from '../../src/main/session/demo/scripted-model.ts'
import { decide } from '../../src/main/policy/calls/decide.ts'
import { scriptedSession } from '../support/model.ts'
import { git } from '../support/repository.ts'
import { scratch } from '../support/scratch.ts'
import { project, SECRET, TOKEN } from '../unit/policy/project.ts'
import { actionOf } from '../support/actions.ts'

/** What the model is given for each call on the real runtime, when nobody answers the gate's questions. */
async function resultsOf(model, calls, policy) {
  let given
  const endpoint = await startScriptedModel(({ results }) => {
    given = results.flat()
    return results.length < calls.length ? { calls: [calls[results.length]] } : { text: 'Done' }
  })
  const env = { PATH: process.env.PATH, COPILOT_OFFLINE: 'true' }
  const client = new CopilotClient({ baseDirectory: scratch(), useLoggedInUser: false, env })
  onTestFinished(async () => {
    await client.stop()
    await endpoint.close()
  })
  const session = await client.createSession({
    model,
    workingDirectory: policy.folder,
    streaming: true,
    provider: { baseUrl: endpoint.baseUrl },
    onPermissionRequest: () => ({ kind: 'approve-once' }),
    hooks: {
      async onPreToolUse({ toolName, toolArgs }) {
        const { verdict, narrowed } = await decide(actionOf(toolName, toolArgs), policy)
        const modifiedArgs = narrowed && { ...toolArgs, ...narrowed }
        return verdict === 'allow'
          ? { permissionDecision: 'allow', modifiedArgs }
          : { permissionDecision: 'deny', permissionDecisionReason: 'NOT ALLOWED' }
      },
    },
  })
  await session.sendAndWait({ prompt: 'Search' })
  return given
}

const FILES = {
  'app/src/.ENV.local': SECRET,
  'app/src/.aws/config': SECRET,
  'app/src/prod [1].env': SECRET,
  'app/src/.docker/config.json': SECRET,
}

test.each([
  ['scripted', 'grep'],
  ['gpt-5.4', 'rg'],
])('%s: no %s call returns the lines of a secret or denied file', async (model, name) => {
  const { policy, folder } = project(FILES)
  const finding = [
    {},
    { paths: folder },
    { paths: ['src', 'a.txt'] },
    { path: 'src' },
    { glob: '!*.md' },
    { type: 'ts' },
    { paths: 'src a.txt' },
  ]
  const refused = [
    { paths: '.env' },
    { paths: 'alias' },
    { paths: 'a.txt .env' },
    { paths: 'out' },
    { glob: '*' },
    { glob: '.e[n]v' },
    { glob: '**/*.{ts,PEM}' },
    { paths: 'private' },
  ]
  const calls = [...finding, ...refused].map((args) => ({
    name,
    arguments: { pattern: 'needle', output_mode: 'content', ...args },
  }))
  const results = await resultsOf(model, calls, policy(['deny read(private/**)']))
  expect(results.join()).not.toMatch(/SECRET|PRIVATE/)
  expect(results).toEqual([
    ...finding.map(() => expect.stringContaining('needle main')),
    ...refused.map(() => expect.stringContaining('NOT ALLOWED')),
  ])
})

test('with no rules, searches run unasked and leave secret files out', async () => {
  const { policy } = project({ 'app/src/.ENV.local': SECRET, 'app/src/.docker/config.json': SECRET })
  const calls = [{}, { paths: 'src' }, { glob: '*.ts' }, { glob: 'src/**/*.{ts,tsx}' }].map((args) => ({
    name: 'grep',
    arguments: { pattern: 'needle', output_mode: 'content', ...args },
  }))
  const results = await resultsOf('scripted', calls, policy())
  expect(results).toEqual(calls.map(() => expect.stringContaining('needle main')))
  expect(results.join()).not.toContain('SECRET')
})

test.skipIf(process.platform === 'win32')('so do grep and rg in the shell', async () => {
  const { policy } = project(FILES)
  const commands = [
    'grep -r needle .',
    "grep -rn needle . --include='*' | sort",
    'cd src && grep -r -e needle -- .',
    "rg -uu needle . -g '*'",
    'timeout 9 rg --hidden needle src',
  ]
  const calls = commands.map((command) => ({ name: 'bash', arguments: { command, description: 'Search' } }))
  const results = await resultsOf('scripted', calls, policy(['deny read(private/**)']))
  expect(results).toEqual(calls.map(() => expect.stringContaining('needle main')))
  expect(results.join()).not.toMatch(/SECRET|PRIVATE/)
})

test.skipIf(process.platform === 'win32')(
  'the runtime keeps no folder between commands, and its SQL opens no file',
  async () => {
    const { policy, folder } = project()
    const file = join(folder, 'made.db')
    const calls = [
      ...['cd src', 'pwd'].map((command) => ({
        name: 'bash',
        arguments: { command, description: 'Move', shellId: 'same' },
      })),
      ...[`ATTACH '${file}' AS made`, `SELECT 1; /**/vacuum main into '${file}'`].map((query) => ({
        name: 'sql',
        arguments: { query, description: 'Write' },
      })),
    ]
    const [, where, ...queries] = await resultsOf('scripted', calls, policy())
    expect(where.split('\n')[0]).toBe(folder)
    expect(queries).toEqual([expect.stringContaining('Blocked'), expect.stringContaining('Blocked')])
    expect(existsSync(file)).toBe(false)
  },
)

test('a file that holds a token is left out, its namesakes are not, and the agent is told', async () => {
  const leaky = `needle SECRET ${TOKEN}\n`
  const { folder } = project({
    'app/config.js': leaky,
    'app/lib/config.js': 'needle twin\n',
    'app/.gitignore': 'dist\n',
    'app/dist/deep/bundle.js': leaky,
    'app/dist/plain.js': 'needle twin\n',
  })
  git(folder, 'init', '-qb', 'trunk')
  const calls = [
    ...[{}, { paths: folder }, { paths: 'dist' }].map((args) => ({
      name: 'grep',
      arguments: { pattern: 'needle', output_mode: 'content', ...args },
    })),
    ...['rg needle .', `rg -uu needle ${folder}`, 'cd lib && rg needle ../dist', 'grep -rn needle .'].map(
      (command) => ({
        name: 'bash',
        arguments: { command, description: 'Search' },
      }),
    ),
  ]
  let given, body
  const script = (request) => {
    ;[given, body] = [request.results.flat(), JSON.stringify(request.body)]
    return request.results.length < calls.length ? { calls: [calls[request.results.length]] } : { text: 'Done' }
  }
  await (await scriptedSession(script, { cwd: folder })).run()
  expect(given).toEqual(calls.map(() => expect.stringContaining('needle twin')))
  expect(body).not.toContain('needle SECRET')
  expect(given[2]).toMatch(/left out of this search.*dist\/deep\/bundle.js/)
})
