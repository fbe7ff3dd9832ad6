import { execFileSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { brief, project, TOKEN } from './project.ts'

/** Its first commit holds the secret files, and its second only changes a.txt. */
function repository() {
  const made = project()
  const git = (...args) =>
    execFileSync(
      'git',
      ['-c', 'user.name=t', '-c', 'user.email=t@example.com', '-c', 'commit.gpgsign=false', ...args],
      { cwd: made.folder, encoding: 'utf8', stdio: 'pipe' },
    ).trim()
  const write = (name, text) => writeFileSync(join(made.folder, name), text)
  git('init')
  git('add', '-f', '.')
  git('commit', '-m', 'first')
  write('a.txt', 'second')
  git('commit', '-am', 'second')
  return { ...made, git, write }
}

test('git may show anything but the lines of a secret file', async () => {
  const { shell, git, write } = repository()
  write('b.txt', 'changed')
  const allowed = [
    'status -sb',
    'diff',
    'diff -U1 HEAD~1',
    'log --oneline -5',
    'log --stat',
    'log -p -n 1',
    'show',
    'show --stat HEAD~1',
    'show HEAD~1:a.txt',
    '--no-pager -C src branch -a',
    'blame a.txt',
    'blame HEAD~1 -- a.txt',
    'show HEAD:src',
    'diff HEAD~1:a.txt HEAD:a.txt',
  ]
  for (const args of allowed) expect(brief(await shell(`git ${args}`)), args).toBe('allow read-only-command')
  const asked = [
    'log -p',
    'show HEAD~1',
    'show --oneline -s -p HEAD~1',
    'show HEAD:.env',
    'show :0:.env',
    `show ${git('rev-parse', 'HEAD:.env')}`,
    `show --stat v-g${git('rev-parse', '--short', 'HEAD:.env')}`,
    `show ${git('rev-parse', 'HEAD:.env')}^{}^{}`,
    `show ${git('rev-parse', 'HEAD:private')}:notes.txt`,
    `diff ${git('rev-parse', 'HEAD:a.txt')}..${git('rev-parse', 'HEAD:.env')}`,
    `cat-file -p ${git('rev-parse', 'HEAD:.env')}`,
    'diff HEAD:src HEAD:private',
    'blame .env',
    'cat-file -p HEAD:.env',
    'grep needle',
  ]
  for (const args of asked) expect((await shell(`git ${args}`, ['shell(git *)'])).verdict, args).toBe('ask')

  expect(brief(await shell('git diff', ['deny read(b.txt)']))).toBe('ask may-show-secret')
  write('.env', 'changed')
  expect(await shell('git diff')).toMatchObject({ reason: { code: 'may-show-secret', subject: '.env' } })
  expect(brief(await shell('git diff -- b.txt'))).toBe('allow read-only-command')
})

test.each(['core.fsmonitor', 'diff.external', 'diff.x.textconv', 'filter.x.clean', 'gpg.program'])(
  'a repository that sets %s is asked about, and judging it starts nothing',
  async (setting) => {
    const { shell, git, write, root } = repository()
    write('.gitattributes', '* diff=x filter=x')
    write('b.txt', 'needle c\n')
    git('config', setting, `touch ${join(root, 'ran')}`)
    for (const command of ['git status', 'git diff'])
      expect(await shell(command)).toMatchObject({ verdict: 'ask', reason: { subject: setting } })
    expect(existsSync(join(root, 'ran'))).toBe(false)
    expect(brief(await shell('git status', ['shell(git *)']))).toBe('allow shell(git *)')
  },
)

test('so is a hook that a reading command starts, and a setting in a repository within', async () => {
  const { shell, git, write } = repository()
  git('-C', 'src', 'init')
  git('-C', 'src', 'commit', '--allow-empty', '-m', 'inner')
  git('rm', '-r', '--cached', 'src')
  git('add', 'src')
  expect((await shell('git status')).verdict).toBe('allow')
  git('-C', 'src', 'config', 'filter.x.clean', 'id')
  expect((await shell('git status')).reason.subject).toBe('filter.x.clean')
  git('config', 'core.hooksPath', 'keys')
  write('keys/post-index-change', '')
  expect((await shell('git status')).reason.subject).toBe('post-index-change')
})

test('only the commands known to print no file pass a broad rule', async () => {
  const { shell, git, write } = repository()
  write('private/notes.txt', 'staged')
  git('add', 'private')
  const verdict = async (args) => (await shell(`git ${args}`, ['shell(git *)', 'deny read(private/**)'])).verdict
  const asked =
    'stash show -p,stash list -p,status -v,status --verb,commit -av --dry-run,add -p,reflog -p,checkout -p,merge-tree a b,an-alias'
  for (const args of asked.split(',')) expect(await verdict(args), args).toBe('ask')
  for (const args of 'stash,stash pop,stash show --stat,commit -am vp,add -A,checkout -b top,reflog -5,--version'.split(
    ',',
  ))
    expect(await verdict(args), args).toBe('allow')
})

test('a pathspec is judged by the files that it reaches', async () => {
  const { shell } = repository()
  const verdict = async (args) => (await shell(`git ${args}`, ['shell(git *)', 'deny write(src/*.ts)'])).verdict
  for (const args of [
    "rm -q '*n.ts'",
    "rm ':(icase)SRC'",
    'rm -r .',
    '-C keys restore ..',
    "checkout HEAD -- '*.ts'",
    "rm 'AG*'",
  ])
    expect(await verdict(args), args).toBe('ask')
  for (const args of ["rm '?.txt'", 'restore a.txt', 'checkout -b next', 'clean -fd', 'mv a.txt c.txt'])
    expect(await verdict(args), args).toBe('allow')
})

test('git grep is judged by the files that git would search', async () => {
  const { shell, git } = repository()
  git('rm', '-r', '--cached', '.env', 'keys')
  for (const args of ['grep -n needle', "grep -e needle -- '*.ts'", 'grep needle HEAD -- src', 'stash list'])
    expect(brief(await shell(`git ${args}`)), args).toBe('allow read-only-command')
  for (const args of ['grep needle HEAD', 'grep --untracked needle', 'grep needle HEAD:keys'])
    expect((await shell(`git ${args}`, ['shell(git *)'])).verdict, args).toBe('ask')
  expect(brief(await shell('git -C private grep needle', ['ask read(*.txt)']))).toBe('ask may-show-secret')
})

test('git gets to say that a revision is wrong, unless the same line could make it', async () => {
  const { shell } = repository()
  for (const command of [
    'git diff nosuch...HEAD',
    'git show nosuch | head',
    'git log -p nosuch --',
    'git grep x nosuch',
  ])
    expect(brief(await shell(command)), command).toBe('allow read-only-command')
  expect(brief(await shell('git tag later HEAD~1 && git show later', ['shell(git *)']))).toBe('ask git-unchecked')
})

test('a commit message in a quoted here-document is plain text', async () => {
  const { shell } = repository()
  const message = `Fix the "reader" (again)\n\n${'It costs $5 and more. '.repeat(20)}\n\nSigned-off-by: A <a@example.com>`
  expect((await shell(`git commit -m "$(cat <<'EOF'\n${message}\nEOF\n)"`, ['shell(git commit *)'])).verdict).toBe(
    'allow',
  )
})

test('a broad rule neither removes nor stages a secret, nor overwrites a protected file', async () => {
  const { shell, git, write } = repository()
  const verdicts = (text) =>
    Promise.all(
      text.split(',').map(async (args) => `${args} ${(await shell(`git ${args}`, ['shell(git *)'])).verdict}`),
    )
  const expectAll = async (text, verdict) =>
    expect(await verdicts(text)).toEqual(text.split(',').map((args) => `${args} ${verdict}`))
  git('rm', '--cached', '.env')
  write('.gitignore', '.env\n')
  write('AGENTS.md', 'changed')
  write('rules.patch', `${git('diff', 'AGENTS.md')}\n`)
  write('b.txt', 'changed')
  write('plain.patch', `${git('diff', 'b.txt')}\n`)
  await expectAll(
    'clean -fdX,clean -xf,stash -a,add -f .,rm -r keys,restore .,checkout -- .,apply rules.patch,apply',
    'ask',
  )
  await expectAll(
    'clean -fd,clean -ndX,clean -fdX src,stash -u,add -A,restore src,restore --staged .,apply plain.patch',
    'allow',
  )
  git('commit', '-am', 'third')
  await expectAll('checkout HEAD~1 -- .,restore --source=HEAD~1 .', 'ask')
  await expectAll('checkout HEAD~1,checkout HEAD~1 -- src,reset --hard HEAD~1', 'allow')
  write('new.js', TOKEN)
  await expectAll('add .,add -A', 'ask')
  await expectAll('commit -am x', 'allow')
  write('b.txt', TOKEN)
  await expectAll('commit -am x', 'ask')
})

test('a write rule binds what a merge, a reset or a change of branch rewrites', async () => {
  const { shell, git, write } = repository()
  git('branch', 'same')
  git('checkout', '-b', 'other')
  write('src/main.ts', 'other')
  git('commit', '-am', 'other')
  git('checkout', '-')
  const verdict = async (args) => (await shell(`git ${args}`, ['shell(git *)', 'deny write(src/**)'])).verdict
  for (const args of 'merge other,switch other,checkout -,reset --hard other,cherry-pick other,rebase other,pull'.split(
    ',',
  ))
    expect(await verdict(args), args).toBe('ask')
  for (const args of 'merge same,switch same,reset --hard,reset other,revert HEAD,switch -c new'.split(','))
    expect(await verdict(args), args).toBe('allow')
})

test('a push that names no branch is judged by the branches that it would send', async () => {
  const { shell, git } = repository()
  git('branch', '-M', 'main')
  git('remote', 'add', 'origin', '../other')
  const verdict = async (line) => (await shell(line, ['shell(git *)', 'deny shell(git push origin main)'])).verdict
  for (const line of ['git push', 'git push origin', 'git push -u origin HEAD'])
    expect(await verdict(line), line).toBe('ask')
  git('checkout', '-b', 'next')
  for (const line of ['git push', 'git push -u origin HEAD']) expect(await verdict(line), line).toBe('allow')
  for (const line of ['git push --all', 'git switch main && git push']) expect(await verdict(line), line).toBe('ask')
})

test('git shows no token, from a file of today or from the history', async () => {
  const { shell, git, write } = repository()
  git('rm', '-r', '.env', 'keys')
  write('b.txt', `token = ${TOKEN}\n`)
  git('commit', '-am', 'third')
  expect(brief(await shell('git grep needle'))).toBe('allow read-only-command')
  expect(brief(await shell('git grep token'))).toBe('ask may-show-secret')
  write('b.txt', 'clean\n')
  for (const line of ['git diff', 'git show HEAD:b.txt', 'git grep token HEAD', 'git blame HEAD -- b.txt'])
    expect(brief(await shell(line)), line).toBe('ask may-show-secret')
  expect(brief(await shell('git diff --stat'))).toBe('allow read-only-command')
})
