import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { decide } from '../../../src/main/policy/calls/decide.ts'
import { scratch } from '../../support/scratch.ts'
import { actionOf } from '../../support/actions.ts'
import { agentPlaces } from '../../../src/main/agents/registry.ts'

export const SECRET = 'needle SECRET\n'

/** Made up, and put together here so that this file holds no token itself. */
export const TOKEN = ['ghp', 'Zk3vQ9xLm27RtYb8Nc4WdHs6Jf1Pa5UeGo0i'].join('_')

/** Rules from lines such as `deny shell(rm *)`. With no effect named, a line allows. */
export const rulesOf = (lines: string[]) =>
  lines.map((line) => {
    const [, effect = 'allow', pattern] = /^(?:(deny|ask) )?([^]*)$/.exec(line)
    return { effect, pattern, scope: 'project' }
  })

/** A project with secrets and links, beside a folder that is not part of it and Docket's data. */
export function project(files = {}) {
  const root = scratch({
    'app/a.txt': 'needle a\n',
    'app/b.txt': 'needle b\n',
    'app/AGENTS.md': 'needle\n',
    'app/.env': SECRET,
    'app/.env.example': 'needle\n',
    'app/src/main.ts': 'needle main\n',
    'app/keys/Server.PEM': SECRET,
    'app/private/notes.txt': 'needle PRIVATE\n',
    'other/out.txt': SECRET,
    'other/deep/file.txt': SECRET,
    'data/docket.db': SECRET,
    'data/sessions/s1/tmp/output.txt': 'long output',
    'data/worktrees/w1/a.txt': '',
    ...files,
  })
  const folder = join(root, 'app')
  const links = { out: '../other/deep', alias: '.env', dangling: '../other/new', db: '../data', loop: 'loop' }
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(folder, name))
  const policy = (lines = [], more = {}) => ({
    folder,
    dataFolder: join(root, 'data'),
    scratchFolder: join(root, 'data/sessions/s1/tmp'),
    ...agentPlaces('copilot', join(root, 'data'), 's1'),
    mode: 'ask',
    sandboxed: false,
    rules: rulesOf(lines),
    ...more,
  })
  const call = (toolName, args, lines?, more?) => decide(actionOf(toolName, args), policy(lines, more))
  const shell = (command, lines?, more?) => call('bash', { command }, lines, more)
  return { root, folder, policy, call, shell }
}

/** The verdict with its rule or reason, such as `ask secret-file`. */
export const brief = (judgement) => `${judgement.verdict} ${judgement.rule ?? judgement.reason.code}`
