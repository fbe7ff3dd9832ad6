import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { decide } from '../../../src/main/policy/calls/decide.ts'
import { brief, project } from './project.ts'
import { actionOf } from '../../support/actions.ts'

test.each([
  ['view', 'a.txt', [], 'allow read-in-folder'],
  ['view', 'loop', [], 'allow read-in-folder'],
  ['view', '.env', [], 'ask secret-file'],
  ['view', '.env::$DATA', [], 'ask secret-file'],
  ['view', 'alias', [], 'ask secret-file'],
  ['view', '.env', ['read(**)'], 'ask secret-file'],
  ['view', '.env', ['read(.env)'], 'allow read(.env)'],
  ['view', 'keys/Server.PEM', ['read(keys/*.PEM)'], 'allow read(keys/*.PEM)'],
  ['view', '../other/out.txt', ['read(**)'], 'ask outside-folder'],
  ['view', '../other/out.txt', ['read(../other/**)'], 'allow read(../other/**)'],
  ['view', '../app-two/a.txt', [], 'ask outside-folder'],
  ['view', 'out/../out.txt', [], 'ask outside-folder'],
  ['view', '~/notes.txt', [], 'ask outside-folder'],
  ['view', 'src/main.ts', ['deny read(*.ts)'], 'deny read(*.ts)'],
  ['view', 'src/main.ts', ['read(**)', 'ask read(src)'], 'ask ask-rule'],
  ['view', 'src/main.ts', ['ask read(src)', 'deny read(**/*.{js,ts})'], 'deny read(**/*.{js,ts})'],
  ['view', '../other/deep/file.txt', ['read(../**)', 'deny read(out/**)'], 'deny read(out/**)'],
  ['view', 'db/docket.db', ['read(../data/**)'], 'deny docket-data'],
  ['view', '../DATA/docket.db', [], 'deny docket-data'],
  ['view', '../data/worktrees/w1/a.txt', [], 'ask outside-folder'],
  ['view', '../data/sessions/s1/tmp/output.txt', [], 'allow own-output'],
  ['view', '../data/sessions/s2/tmp/output.txt', [], 'deny docket-data'],
  ['view', '../data/runtime/session-state/s1/events.jsonl', [], 'deny docket-data'],
  ['create', '../data/runtime/session-state/s1/plan.md', [], 'allow agent-notes'],
  ['view', '../data/runtime/session-state/s2/plan.md', [], 'deny docket-data'],
  ['create', 'src/new/file.ts', [], 'ask write'],
  ['create', 'app/[id]/(group)/page.ts', ['write(app/[id]/(group)/**)'], 'allow write(app/[id]/(group)/**)'],
  ['create', 'src/deep/file.ts', ['write(src/*.ts)'], 'ask write'],
  ['create', 'dangling', ['write(**)'], 'ask outside-folder'],
  ['create', 'out/new.txt', ['write(out/**)'], 'ask outside-folder'],
  ['create', '.git/hooks/pre-commit', ['write(**)'], 'ask protected-file'],
  ['edit', 'AGENTS.md', ['write(AGENTS.md)'], 'allow write(AGENTS.md)'],
  ['edit', 'private/notes.txt', ['write(**)', 'deny read(private/**)'], 'deny read(private/**)'],
  ['edit', undefined, ['write(**)'], 'ask bad-arguments'],
])('%s %s under %j: %s', async (tool, path, rules, expected) => {
  expect(brief(await project().call(tool, { path }, rules))).toBe(expected)
})

test.each([
  ['read-only', true, 'src/a.ts', 'deny mode-read-only'],
  ['allow-edits', false, 'src/a.ts', 'allow mode-allow-edits'],
  ['allow-edits', false, '.GIT/config', 'ask protected-file'],
  ['allow-edits', false, '.github/hooks/a.json', 'ask protected-file'],
  ['allow-edits', false, '.env', 'ask secret-file'],
  ['allow-edits', false, '../other/a', 'ask outside-folder'],
  ['autonomous', true, 'src/a.ts', 'allow mode-autonomous'],
  ['autonomous', true, 'src/CLAUDE.md', 'ask protected-file'],
  ['autonomous', false, 'src/a.ts', 'ask write'],
])('in %s mode (sandboxed: %s), writing %s: %s', async (mode, sandboxed, path, expected) => {
  expect(brief(await project().call('create', { path }, [], { mode, sandboxed }))).toBe(expected)
})

test('every file of a patch is judged', async () => {
  const patch = '*** Begin Patch\n*** Update File: a.txt\n*** Move to: ../other/a.txt\n*** End Patch'
  expect(brief(await project().call('apply_patch', patch, ['write(**)']))).toBe('ask outside-folder')
})

test('a project can be a worktree in the data folder, or be reached through a link', async () => {
  const { root, folder, call, shell } = project()
  const worktree = { folder: join(root, 'data/worktrees/w1') }
  expect(brief(await call('view', { path: 'a.txt' }, [], worktree))).toBe('allow read-in-folder')
  expect(brief(await call('view', { path: '../../docket.db' }, [], worktree))).toBe('deny docket-data')
  const linked = { folder: join(root, '.claude') }
  symlinkSync(folder, linked.folder)
  expect(brief(await call('edit', { path: join(linked.folder, 'a.txt') }, ['write(*.txt)'], linked))).toBe(
    'allow write(*.txt)',
  )
  expect(brief(await shell('cat a.txt', [], linked))).toBe('allow read-only-command')
})

test.each([
  ['read_bash', {}, [], 'allow bookkeeping'],
  ['task', {}, [], 'allow subagent'],
  ['task', {}, ['deny tool(task)'], 'deny tool(task)'],
  ['novel', {}, [], 'ask tool'],
  ['novel', {}, ['tool(novel)'], 'allow tool(novel)'],
  ['bash', { command: 'id' }, ['tool(*)'], 'ask command'],
  ['bash', { command: 7 }, [], 'ask bad-arguments'],
  ['web_fetch', { url: 'https://Example.com./a' }, ['url(example.com)'], 'allow url(example.com)'],
  ['web_fetch', { url: 'https://example.com@evil.test/' }, ['url(example.com)'], 'ask url'],
  ['web_fetch', { url: 'https://notexample.com/' }, ['url(*.example.com)'], 'ask url'],
  ['web_fetch', { url: 'file:///etc/passwd' }, ['url(*)'], 'ask bad-arguments'],
  ['glob', { pattern: '*', paths: '..' }, [], 'ask outside-folder'],
])('%s %j under %j: %s', async (tool, args, rules, expected) => {
  expect(brief(await project().call(tool, args, rules))).toBe(expected)
})

test('an MCP tool asks whatever it is called, until a rule names it', async () => {
  const { policy } = project()
  const call = actionOf('view', { path: 'a.txt' }, { server: 'files', tool: 'view' })
  expect(await decide(call, policy())).toMatchObject({ verdict: 'ask', suggestions: ['mcp(files/view)'] })
  expect(brief(await decide(call, policy(['mcp(files/*)'])))).toBe('allow mcp(files/*)')
  expect(brief(await decide(call, policy(['mcp(files/*)'], { mode: 'read-only' })))).toBe('ask mcp')
})

test('an allowed command names every rule that it needed, and the narrowest scope', async () => {
  const rules = [
    { effect: 'allow', pattern: 'shell(make)', scope: 'everywhere' },
    { effect: 'allow', pattern: 'shell(npm test *)', scope: 'session' },
  ]
  expect(await project().shell('make && npm test | head > log', [], { rules, mode: 'allow-edits' })).toEqual({
    verdict: 'allow',
    rule: 'shell(make), shell(npm test *), mode-allow-edits',
    scope: 'session',
  })
})

test.each([
  ['npm test -- -t x | tail', ['shell(npm test *)']],
  ['npm run build > log.txt', ['shell(npm run build *)', 'write(log.txt)']],
  ['timeout 9 python3 run.py', ['shell(python3 run.py)']],
  ['rm -f *.txt', ["shell(rm -f '*.txt')"]],
  ["python3 <<'E'\nprint(1)\nE", []],
  ['sudo make install', []],
  ['make && cat .env', []],
  ['make $TARGET', []],
  [`deploy ghp_${'a1'.repeat(18)}`, []],
])('%j suggests %j', async (command, suggestions) => {
  expect(await project().shell(command)).toMatchObject({ verdict: 'ask', suggestions })
})

test('a malformed rule fails the decision, whatever the call', async () => {
  await expect(project().call('view', { path: 'a.txt' }, ['deny shell(rm'])).rejects.toThrow('shell(rm')
})

test.each([
  ['nested', `echo ${'$(echo '.repeat(5000)}`],
  ['long', `echo ${'a '.repeat(200_000)}`],
  ['many-part', `${'ls;'.repeat(600)}id`],
  ['wrapped', `${'env '.repeat(2000)}id`],
])('an absurdly %s command asks', async (_, command) => {
  expect(brief(await project().shell(command))).toBe('ask unclear-command')
})
