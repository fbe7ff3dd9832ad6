import { execFileSync } from 'node:child_process'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { brief, project } from './project.ts'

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
  ]
  for (const args of allowed) expect(brief(await shell(`git ${args}`)), args).toBe('allow read-only-command')
  const asked = [
    'log -p',
    'show HEAD~1',
    'show --oneline -s -p HEAD~1',
    'show HEAD:.env',
    'show :0:.env',
    `show ${git('rev-parse', 'HEAD:.env')}`,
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
