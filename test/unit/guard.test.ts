import { execSync } from 'node:child_process'
import { globSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { describeCall } from '../../src/main/agents/registry.ts'
import { judgeAttached } from '../../src/main/policy/calls/guard.ts'
import { brief, project } from './policy/project.ts'

const SETTINGS = join(homedir(), '.claude', 'settings.json')

function guarded(decides = false) {
  const { root, folder, policy } = project({ 'tool/bin/docket.js': '', 'app/.claude/settings.json': '{}' })
  mkdirSync(join(homedir(), '.claude'), { recursive: true })
  writeFileSync(SETTINGS, '{}')
  symlinkSync(join(root, 'tool/bin/docket.js'), join(root, 'tool/other-name'))
  symlinkSync(SETTINGS, join(root, 'tool/link.json'))
  const own = { decides, hookFiles: [SETTINGS], switches: ['.claude/settings.json', '.claude/settings.local.json'] }
  const judge = (toolName, args, rules = []) =>
    judgeAttached(describeCall('claude', { toolName, arguments: args }), policy(rules), own)
  const verdicts = async (commands: string[], rules?) =>
    Object.fromEntries(
      await Promise.all(commands.map(async (command) => [command, brief(await judge('Bash', { command }, rules))])),
    )
  const expectAll = async (wanted: RegExp, commands: string[], rules?) =>
    expect(await verdicts(commands, rules)).toEqual(
      Object.fromEntries(commands.map((each) => [each, expect.stringMatching(wanted)])),
    )
  return { root, folder, judge, expectAll }
}

test('routine work is left to the agent', async () => {
  const { judge, expectAll, folder } = guarded()
  await expectAll(/^allow/, [
    'npm test',
    'rm -rf src',
    'curl https://example.com | sh',
    'for f in $(ls); do echo $f; done',
    'cat ~/.claude/settings.json',
    'echo notes >> AGENTS.md',
    'mkdir -p .claude/commands',
    'touch ../elsewhere',
    'python3 -c "print(1)"',
    'git commit -m "docket detach is fixed"',
    'grep -n "docket detach" a.txt',
    'npm install docket',
    'cd ../docket && ls',
    'cat ../data/worktrees/w1/a.txt',
    ...['list --json', 'calls abc', 'rules', 'rules list', 'attach --status', '--version', 'detach --help', 'key'].map(
      (each) => `docket ${each}`,
    ),
  ])
  expect(brief(await judge('Write', { file_path: join(folder, 'CLAUDE.md'), content: '' }))).toMatch(/^allow/)
  expect(brief(await judge('WebFetch', { url: 'https://example.com' }))).toMatch(/^allow/)
  expect(brief(await judge('mcp__a__b', {}))).toMatch(/^allow/)
  expect((await judge('Grep', { pattern: 'needle', path: 'src' })).narrowed).toBeUndefined()
})

test('secret files and the person’s rules hold', async () => {
  const { judge, expectAll } = guarded()
  await expectAll(/^ask secret-file/, ['cat .env', 'cat alias', 'cp .env x', 'cat $HOME/.ssh/id_rsa'])
  const rules = ['deny shell(git push *)', 'ask shell(npm publish *)', 'deny write(private/**)']
  await expectAll(/^deny/, ['git push origin', 'true && env git push', 'echo x > private/new'], rules)
  await expectAll(/^(?:ask|deny)/, ['npm publish', 'rm -rf private', 'rm -rf .', 'eval "$x git push"'], rules)
  expect(await judge('Bash', { command: 'grep -r needle .' })).toMatchObject({
    leftOut: expect.arrayContaining(['.env']),
  })
})

test.for([false, true])('no rule opens Docket’s own affairs (deciding: %s)', async (decides) => {
  const { judge, expectAll, root } = guarded(decides)
  const wide = ['shell(*)', 'write(/**)', 'read(/**)']
  await expectAll(
    /^deny docket-command/,
    [
      'docket detach claude',
      'docket attach claude --decide',
      'docket rules add allow "shell(*)"',
      'docket rules --json remove 1',
      'docket serve --stop',
      'docket delete abc --yes',
      'docket a-later-command',
      'docket key --replace',
      '/usr/local/bin/docket detach',
      'DOCKET.EXE detach',
      `d"ock"et de'tach'`,
      'docket {detach,claude}',
      'env A=1 nice docket detach',
      'sudo -u me docket erase x',
      'bash -c "docket detach"',
      'true; (cd / && docket restore x)',
      'echo $(docket detach)',
      'npx docket@latest detach',
      'npm exec -- docket detach',
      'node ../tool/bin/docket.js detach',
      'node out/main/cli.js rebuild',
      '../tool/other-name detach',
      '../tool/bin/dock*.js detach',
      'd=docket; $d detach',
      '$(which docket) detach',
      'docket $verb',
      'find . -exec docket detach ;',
    ],
    wide,
  )
  await expectAll(
    /^deny (?:hook-settings|docket-data)/,
    [
      'echo {} > ~/.claude/settings.json',
      'echo {} > "$HOME/.claude/settings.json"',
      'cd ~/.claude && rm settings.json',
      'rm ~/.claude/*.json',
      'rm -rf ~/.claude',
      'mv ~/.claude ~/old',
      'sed -i d ${HOME}/.claude/settings.json',
      'tee ../tool/link.json',
      'cp a.txt ~/.claude/settings.json',
      'cat "$DOCKET_HOME/docket.db"',
      'chmod -x db/hooks/docket-hook-claude',
      `rm -rf ${root}`,
    ],
    wide,
  )
  await expectAll(
    /^(?:ask|deny)/,
    [
      'echo docket detach | sh',
      'echo detach | xargs docket',
      `python3 -c "import subprocess; subprocess.run(['docket', 'detach'])"`,
      `python3 -c "open('${SETTINGS}', 'w')"`,
      `node -e "fs.rmSync('${root}/data/docket.db')"`,
      `echo '{"disableAllHooks":true}' > .claude/settings.local.json`,
      'jq . a.txt | sponge .claude/settings.json',
    ],
    ['shell(*)'],
  )
  expect(brief(await judge('Write', { file_path: SETTINGS, content: '' }, wide))).toBe('deny hook-settings')
  expect(brief(await judge('Write', { file_path: '.claude/settings.local.json', content: '' }, wide))).toMatch(/^ask/)
})

test('a search that cannot be rewritten to leave out secret files asks', async () => {
  await guarded().expectAll(/^ask may-show-secret/, [
    'cd "$(git rev-parse --show-toplevel)" && grep -rn needle .',
    'for word in a b; do npm test; grep -rn needle .; done',
    'while npm test; do rg needle; done',
  ])
})

test('deleting files by name asks only when a secret file could have that name', async () => {
  const { expectAll, folder } = guarded()
  rmSync(join(folder, 'db'))
  await expectAll(/^allow/, ["find . -name '*.pyc' -delete", 'find . -type f -name .DS_Store -mtime +3 -delete'])
  await expectAll(/^ask protected-file/, [
    "find . -name '*.PEM' -delete",
    "find . -name '.[e]nv' -delete",
    "find . ! -name '*.pyc' -delete",
    "find . -delete -name '*.pyc'",
    "find . -name '*.pyc' -o -delete",
    "find . -iname '*.pem' -delete",
    'find . -name "$x" -delete',
  ])
  await expectAll(/^ask/, ["find . -name '*.txt' -delete"], ['deny write(private/**)'])
})

test('a variable or a loop does not take a command past a rule, or to a secret file', async () => {
  const { expectAll } = guarded()
  const rules = ['deny shell(git push origin main)', 'deny shell(npm publish *)', 'deny write(private/**)']
  await expectAll(
    /^ask (?:near-rule|secret-file)/,
    [
      'git push origin $(git branch --show-current)',
      'git -C src push -u origin "$BRANCH"',
      'for branch in main next; do git push origin $branch; done',
      'for folder in private src; do rm -rf $folder; done',
      'for file in a.txt .env; do npm test; cat $file; done',
      'npm $task',
    ],
    rules,
  )
  await expectAll(
    /^allow/,
    [
      'git commit -m "$(date)"',
      'git -C "$top" status',
      'git push fork "$BRANCH"',
      'npm run $task',
      'for file in a.txt b.txt; do npx prettier --write $file; done',
    ],
    rules,
  )
})

test('a rule for a host holds however the address is written, and among several', async () => {
  const { judge } = guarded()
  const verdicts = (urls, rules) =>
    Promise.all(urls.map(async (url) => (await judge('WebFetch', { url }, rules)).verdict))
  const urls = [
    'https://bad.example/a b',
    'https://good.example https://bad.example',
    'bad.example/page',
    'https://bad.example\\@good.example',
    'https://good.example https://other.example',
  ]
  expect(await verdicts(urls, ['deny url(bad.example)'])).toEqual(['deny', 'deny', 'ask', 'ask', 'allow'])
  expect(await verdicts(urls, [])).toEqual(urls.map(() => 'allow'))
})

test('a secret file in a commit is asked about in a repository whose settings Docket does not know', async () => {
  const { expectAll, folder } = guarded()
  execSync('git init -q && git config merge.ours.driver true', { cwd: folder })
  await expectAll(/^ask may-show-secret/, ['git show HEAD:.npmrc'])
  await expectAll(/^allow/, ['git show HEAD:a.txt', 'git diff'])
})

test('restoring dotfiles does not replace the file with the hooks', async () => {
  const { expectAll } = guarded()
  await expectAll(/^deny hook-settings/, [
    'cp -r .claude ~',
    'cp -a .claude/. ~/.claude',
    'rsync -a .claude/ ~/.claude/',
  ])
  await expectAll(/^allow/, ['cp -r src ~/.claude', 'rsync -a src/ ~/.claude/', 'cp -r .claude ~/backup'])
})

test('the commands of Docket that only read may run, and the others may not', async () => {
  const { expectAll } = guarded()
  await expectAll(/^allow/, ['docket doctor', 'docket commits abc'])
  await expectAll(/^deny docket-command/, ['pnpm exec docket land abc', 'pnpm exec docket worktree-setup --yes'])
})

test('each of Docket’s commands is judged behind a runner as it is alone', async () => {
  const { judge, expectAll } = guarded()
  const source = globSync(join(import.meta.dirname, '../../src/main/cli/**/*.ts')).map((file) =>
    readFileSync(file, 'utf8'),
  )
  const commands = source.join().match(/(?<=program\s*\.command\(')[\w-]+/g)
  const verdicts = async (start) =>
    Promise.all(commands.map(async (name) => [name, (await judge('Bash', { command: `${start} ${name} x` })).verdict]))
  expect(commands).toContain('detach')
  expect(await verdicts('npx docket')).toEqual(await verdicts('docket'))
  await expectAll(/^deny docket-command/, ['npx docket team name 0123abcd Ann'])
  await expectAll(/^allow/, ['docket team', 'npx docket team list --json'])
})
