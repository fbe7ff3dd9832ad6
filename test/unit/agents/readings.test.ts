// Arguments that an agent reads otherwise than they look, and what only a real service sends.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test } from 'vitest'
import { withOwnResult } from '../../../src/main/agents/clearance.ts'
import { failureOf, Translator } from '../../../src/main/agents/codex/launch/translator.ts'
import { Transcript } from '../../../src/main/agents/live/transcript.ts'
import { describeCall, findAdapter } from '../../../src/main/agents/registry.ts'
import { shellScript } from '../../../src/main/hooks/client-script.ts'
import { decide } from '../../../src/main/policy/calls/decide.ts'
import { judgeAttached } from '../../../src/main/policy/calls/guard.ts'
import { scratch } from '../../support/scratch.ts'
import { brief, project } from '../policy/project.ts'

const RULES = [
  'deny read(private)',
  'deny mcp(my-notes/*)',
  'mcp(my-files/*)',
  'deny url(example.com)',
  'tool(Artifact)',
]
const judged = (agent, toolName, args, mcp?) =>
  decide(describeCall(agent, { toolName, arguments: args, mcp }), project().policy(RULES))

test.each([
  ['claude', 'Grep', { pattern: 'needle', glob: '*.ts,.env' }, 'ask may-show-secret'],
  ['claude', 'Grep', { pattern: 'needle', glob: '*.ts *.pem' }, 'ask may-show-secret'],
  ['claude', 'Glob', { pattern: '/etc/*.conf', path: 'src' }, 'ask outside-folder'],
  ['claude', 'Glob', { pattern: 'src/**' }, 'allow'],
  ['claude', 'Agent', { prompt: 'Go.', isolation: 'remote' }, 'ask tool'],
  ['claude', 'Artifact', { file_path: 'a.txt' }, 'allow tool'],
  ['claude', 'Artifact', { file_paths: ['a.txt', '.env'] }, 'ask secret-file'],
  ['claude', 'Projects', { local_path: 'private/notes.txt' }, 'deny read'],
  ['claude', 'Monitor', { ws: { url: 'https://example.com/feed' } }, 'deny url'],
  ['claude', 'ReadMcpResourceTool', { server: 'my-notes', uri: 'note://1' }, 'deny mcp'],
  ['codex', 'shell', { command: ['./program', '-c', 'ls'] }, 'ask command'],
  ['gemini', 'read_mcp_resource', { uri: 'my-notes:note://1' }, 'deny mcp'],
  ['gemini', 'read_mcp_resource', { uri: 'jdbc:mysql://db/notes' }, 'ask near-rule'],
  ['gemini', 'read_mcp_resource', { uri: 'note://1' }, 'ask near-rule'],
  ['gemini', 'grep_search', { pattern: 'needle', dir_path: 'src', include_pattern: '*' }, 'allow'],
  ['gemini', 'grep_search', { pattern: 'needle', path: 'src', include_pattern: '*' }, 'ask may-show-secret'],
  ['gemini', 'grep_search', { pattern: 'needle', include: '*.ts' }, 'ask may-show-secret'],
  ['gemini', 'grep_search', { pattern: 'needle', no_ignore: true }, 'ask may-show-secret'],
])('%s: %s %j', async (agent, tool, args, expected) => {
  expect(brief(await judged(agent, tool, args))).toMatch(new RegExp(`^${expected}`))
})

test.each([
  ['keys', 'ask'],
  ['./keys/', 'ask'],
  ['ke*', 'ask'],
  ['.', 'ask'],
  [':!*.ts', 'ask'],
  ['*.ts, *.txt', 'allow'],
  ['*.{ts,txt}', 'allow'],
  ['src/main.ts', 'allow'],
  ['./src/**/*.ts', 'allow'],
])('a search of %j, as ripgrep or git grep may read it: %s', async (glob, verdict) => {
  const call = { toolName: 'grep_search', arguments: { pattern: 'needle', include_pattern: glob } }
  expect((await decide(describeCall('gemini', call), project().policy())).verdict).toBe(verdict)
})

test.each(['a.txt', 'missing'])("OpenCode's search of %s covers the folder around it", async (path) => {
  expect(await judged('opencode', 'grep', { pattern: 'needle', path })).toMatchObject({
    verdict: 'allow',
    leftOut: expect.arrayContaining(['.env', 'private']),
  })
  expect(brief(await judged('opencode', 'grep', { pattern: 'needle', path, include: '*' }))).toBe('ask may-show-secret')
})

test('a saved result is read unasked, unless it leads elsewhere or a rule closes it', async () => {
  const { root, folder, policy } = project()
  const verdictOn = async (path, rules = []) => {
    const read = describeCall('claude', { toolName: 'Read', arguments: { file_path: path } })
    return brief(
      await decide(
        withOwnResult(read, (real) => real.endsWith('file.txt') || real.endsWith('alias')),
        policy(rules),
      ),
    )
  }
  expect(await verdictOn(join(root, 'other/deep/file.txt'))).toBe('allow own-output')
  expect(await verdictOn(join(folder, 'alias'))).toBe('ask secret-file')
  expect(await verdictOn(join(root, 'other/deep/file.txt'), [`deny read(${root}/other)`])).toMatch(/^deny/)
})

test('an MCP rule that limits covers a name with underscores, and one that allows does not', async () => {
  const verdictOn = async (server) => (await judged('codex', 'mcp', {}, { server, tool: 'add' })).verdict
  expect(await Promise.all(['my_notes', 'my_files', 'my-files'].map(verdictOn))).toEqual(['deny', 'ask', 'allow'])
})

test('while Docket only guards, an upload of a secret file asks and a denied socket is denied', async () => {
  const guarded = async (toolName, args) => {
    const action = describeCall('claude', { toolName, arguments: args })
    return brief(
      await judgeAttached(action, project().policy(['deny url(example.com)']), {
        decides: false,
        hookFiles: [],
        switches: [],
      }),
    )
  }
  expect(await guarded('Artifact', { file_path: '.env' })).toBe('ask secret-file')
  expect(await guarded('Artifact', { file_path: 'a.txt' })).toBe('allow left-to-agent')
  expect(await guarded('Monitor', { ws: { url: 'wss://example.com/feed' } })).toBe('deny url(example.com)')
})

test.each([
  ['read_file', { file_path: '@private/notes.txt' }, 'inexact-path'],
  ['read_file', { file_path: '%70rivate/notes.txt' }, 'inexact-path'],
  ['write_file', { file_path: 'AGENTS\0.md' }, 'inexact-path'],
  ['grep_search', { dir_path: '%70rivate' }, 'inexact-path'],
  ['replace', { file_path: 'notes.txt', old_string: 'needle' }, 'inexact-path'],
  ['run_shell_command', { command: 'cat ../a.txt', directory: 'src' }, 'bad-arguments'],
  ['read_file', { file_path: '@types/a.d.ts' }, undefined],
  ['replace', { file_path: 'a.txt', old_string: 'needle' }, undefined],
  ['replace', { file_path: '100%.txt', old_string: '' }, undefined],
  ['mcp_files_read', { file_path: '%70' }, undefined],
])("Gemini CLI's %s %j is refused as %s", async (tool_name, tool_input, code) => {
  const [{ hooks }, { folder }] = [findAdapter('gemini'), project({ 'app/@types/a.d.ts': '' })]
  const event = hooks.decode('BeforeTool', { session_id: 's', cwd: folder, tool_name, tool_input })
  expect((await hooks.refine(event, {})).call.refusal?.code).toBe(code)
})

test.skipIf(process.platform === 'win32')(
  'a hook client that is killed leaves a denial as its error output',
  async () => {
    const file = join(scratch(), 'client')
    const settings = {
      agent: 'a',
      gateEvent: 'Before',
      denial: '{"decision":"deny"}',
      deniesAhead: true,
      environment: [],
    }
    writeFileSync(file, shellScript(settings, { launcher: ['/bin/false'], file }))
    const client = spawn('/bin/sh', [file, 'Before'])
    const [errors] = await once(client.stderr, 'data')
    client.kill('SIGKILL')
    client.stdin.end()
    expect([String(errors), await text(client.stdout)]).toEqual([settings.denial, ''])
  },
)

test.each([
  ['usageLimitExceeded', 'quota'],
  ['rateLimitExceeded', 'rate_limit'],
  ['contextWindowExceeded', 'context_limit'],
  ['cyberPolicy', 'policy'],
  ['serverOverloaded', 'overloaded'],
  ['modelNotFound', 'no_model'],
  ['unauthorized', 'authentication'],
  [{ responseTooManyFailedAttempts: { httpStatusCode: 429 } }, 'rate_limit'],
  [{ httpConnectionFailed: { httpStatusCode: 401 } }, 'authentication'],
  [null, 'query'],
])("Codex's failure %j is %s", (codexErrorInfo, kind) => {
  expect(failureOf({ message: 'Failed.', codexErrorInfo }).kind).toBe(kind)
})

test('a turn that the service gives to another model counts under that model', () => {
  const events = []
  const translator = new Translator(new Transcript({ record: (more) => events.push(...more) }))
  translator.models.set(undefined, 'chosen')
  for (const totalTokens of [1, 2]) {
    translator.translate('turn/started', {})
    if (totalTokens === 1) translator.translate('model/rerouted', { fromModel: 'chosen', toModel: 'other' })
    translator.translate('thread/tokenUsage/updated', { tokenUsage: { total: { totalTokens } } })
  }
  expect(events.map(({ data }) => data.model)).toEqual(['other', 'chosen'])
})
