// An attached agent in its terminal interface, with a person who answers its prompts.
import { spawn } from 'node:child_process'
import { stripVTControlCharacters } from 'node:util'
import { expect, onTestFinished, test } from 'vitest'
import { quoted } from '../../../src/main/platform/shells.ts'
import { readRecord, told } from '../../support/attached.ts'
import { attachAgent } from './attach-suite.ts'

const [ENTER, ESCAPE] = ['\r', '\x1b']
const PATIENCE = { timeout: 60_000, interval: 200 }
/** What a terminal answers when it is asked for its cursor's place and its kind. */
const REPLIES = { '\x1b[6n': '\x1b[1;1R', '\x1b[c': '\x1b[?62c' }

export function openTerminal(agent, words: string[]) {
  const line = `stty cols 140 rows 50; exec ${words.map(quoted).join(' ')}`
  const env = { ...agent.env, TERM: 'xterm-256color' }
  const child = spawn('script', ['--quiet', '--flush', '--command', line, '/dev/null'], { cwd: agent.project, env })
  onTestFinished(() => void child.kill('SIGKILL'))
  let output = ''
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output += text
    for (const [query, reply] of Object.entries(REPLIES)) if (text.includes(query)) child.stdin.write(reply)
  })
  return {
    /** What was drawn since the last key, without spaces, which some interfaces draw by moving the cursor. */
    drawn: () => stripVTControlCharacters(output).replace(/\s/g, ''),
    press: (key: string) => ((output = ''), child.stdin.write(key)),
  }
}

interface Traits {
  /** Matches the agent's prompt for permission. */
  prompt: RegExp
  /** A call of this command that the agent's own permissions ask about. */
  asking?: (command: string) => unknown[]
  /** Whether Docket can leave a question of its own to that prompt. */
  handsOver?: boolean
  args?: string[]
}

export function terminalTest(name: string, { prompt, asking, handsOver = false, args = [] }: Traits) {
  test(`${name}: what the person answers at the agent's own prompt is on record`, async () => {
    const agent = await attachAgent(name)
    await agent.docket('rules', 'add', 'ask', 'shell(echo ruled*)', '--everywhere')
    const commands = ['echo ruled', 'touch yes', 'touch no']
    agent.scripts.prompts = commands.map((command) => ({ tools: [(asking ?? agent.tools.shell)(command)] }))
    const terminal = openTerminal(agent, [name, ...agent.args({ interactive: true, prompt: '[[prompts]]' }), ...args])
    const calls = () => readRecord(agent.dataHome)[0]?.calls ?? []

    for (const command of commands.slice(handsOver ? 0 : 1)) {
      await expect.poll(terminal.drawn, PATIENCE).toMatch(prompt)
      const waiting = () => calls().find(({ target, verdict }) => target === command && verdict === 'unanswered')
      // An answer within moments counts as one of the agent's own mode.
      await expect.poll(() => Date.now() - waiting()?.requestedAt, PATIENCE).toBeGreaterThan(1500)
      expect(readRecord(agent.dataHome)[0].status).toBe('waiting')
      terminal.press(command === 'touch no' ? ESCAPE : ENTER)
    }

    await expect
      .poll(() => calls().map(told), PATIENCE)
      .toEqual([
        `echo ruled: ${handsOver ? 'allowed by user, succeeded' : 'denied by unattended, denied'}`,
        'touch yes: allowed by user, succeeded',
        'touch no: denied by user, denied',
      ])
    expect(['yes', 'no'].filter(agent.has)).toEqual(['yes'])
    await expect.poll(() => readRecord(agent.dataHome)[0].status, PATIENCE).toMatch(/stopped|completed/)
  })
}
