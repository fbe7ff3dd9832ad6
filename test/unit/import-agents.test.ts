// Gemini CLI, Qwen Code, Pi and OpenCode. Recorded runs, and model-written records in the shapes of their source.
import { createHash } from 'node:crypto'
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { historyFolders } from '../../src/main/import/histories.ts'
import { isRewound } from '../../src/shared/projection/summary.ts'
import { GEMINI_FILES, OPENCODE_ROWS, openCodeDatabase, PI_FILES, QWEN_FILES, recordsOf } from '../support/histories.ts'
import { at, importOne, importStore, jsonl, readFixture } from '../support/logs.ts'
import { scratch } from '../support/scratch.ts'

/** The sessions, oldest first. */
async function importAll(path: string, store = importStore()) {
  const { sessions, problems } = await store.run(path)
  expect(problems).toEqual([])
  return sessions
    .map(({ id }) => store.read(id))
    .sort((a, b) => a.summary.toolCalls - b.summary.toolCalls)
    .reverse()
}

function expectTour({ summary, calls, prompts, dataOf }, replies: number, model = 'scripted') {
  expect(prompts[0]).toBe('[[script-1]]')
  expect(summary).toMatchObject({ title: '[[script-1]]', folder: '/home/dev/project', model })
  expect(summary.tokens).toEqual({ input: 100 * replies, output: 10 * replies })
  expect(
    calls
      .slice(0, 6)
      .map(({ outcome }) => outcome)
      .join(),
  ).toBe('succeeded,succeeded,succeeded,succeeded,failed,failed')
  expect([calls[3].linesAdded, calls[3].linesRemoved, calls[4].exitCode]).toEqual([1, 1, 2])
  const words = JSON.stringify(
    dataOf('assistant.message_completed').map(({ content, reasoning }) => [reasoning, content]),
  )
  expect(words).toMatch(/Begin with the shell.*Starting.*All done/)
  for (const usage of dataOf('usage.recorded'))
    expect(usage).toMatchObject({ model, inputTokens: 100, outputTokens: 10, cacheReadTokens: 0, cacheWriteTokens: 0 })
}

const expectChild = ({ agents, calls }) => {
  const spawn = calls.find(({ kind }) => kind === 'agent')
  expect(agents).toMatchObject([{ callId: spawn.callId, outcome: 'completed' }])
  expect(calls.find(({ target }) => target === 'touch child.txt')).toMatchObject({
    agentId: agents[0].id,
    outcome: 'succeeded',
  })
}

const remembered = ({ summary, events }) =>
  events.flatMap(({ type, data }, index) =>
    type === 'user.message_submitted' && !isRewound(summary, index + 1) ? data.content : [],
  )

test.each([
  ['qwen', 'QWEN_RUNTIME_DIR', 'projects', '.qwen'],
  ['pi', 'PI_CODING_AGENT_SESSION_DIR', '', '.pi'],
])('the logs of %s are also looked for under %s', async (source, variable, below, usual) => {
  const moved = scratch()
  vi.stubEnv(variable, moved)
  onTestFinished(() => void vi.unstubAllEnvs())
  expect((await historyFolders([source])).slice(0, 2)).toEqual([join(moved, below), expect.stringContaining(usual)])
})

describe('Gemini CLI', () => {
  const header = { sessionId: 'plum', projectHash: 'f00d', startTime: at(0), lastUpdated: at(0) }
  const said = (id: string, content: unknown, seconds = 1) => ({ id, timestamp: at(seconds), type: 'user', content })
  const reply = (id: string, more = {}) => ({
    id,
    timestamp: at(2),
    type: 'gemini',
    content: 'Yes.',
    model: 'g',
    ...more,
  })

  test('a resumed run with a subagent, from its main file', async () => {
    const root = scratch({ ...GEMINI_FILES, 'project/.project_root': '/home/dev/project' })
    const [session] = await importAll(join(root, 'project/chats/session-1.jsonl'))
    const replies = new Set(
      Object.values(GEMINI_FILES)
        .flatMap(recordsOf)
        .filter(({ tokens }) => tokens)
        .map(({ id }) => id),
    )
    expectTour(session, replies.size, 'gemini-2.5-flash')
    expectChild(session)
    expect(session.prompts).toHaveLength(2)
  })

  test('an old document and the lines that it was upgraded to are one session', async () => {
    const tokens = { input: 50, output: 5, cached: 20, thoughts: 7, tool: 3, total: 65 }
    const messages = [said('a', 'Pick plums.'), reply('b', { tokens })]
    const root = scratch({
      'chats/session-1.json': JSON.stringify({ ...header, messages }, undefined, 2),
      'chats/session-1.jsonl': jsonl([header, ...messages, said('c', [{ text: 'More.' }], 3)]),
      'chats/logs.json': '[]',
    })
    const [one, other] = await importAll(root)
    expect([one.summary.id, other.summary.id, one.prompts]).toEqual(['plum', 'plum', ['Pick plums.', 'More.']])
    expect(one.dataOf('usage.recorded')).toMatchObject([{ inputTokens: 53, outputTokens: 12, cacheReadTokens: 20 }])
  })

  test('a document that grows adds only what is new, and one that is cut short is named', async () => {
    const [store, file] = [importStore(), join(scratch(), 'session-1.json')]
    for (const messages of [[said('a', 'One.')], [said('a', 'One.'), said('b', 'Two.')]]) {
      writeFileSync(file, JSON.stringify({ ...header, messages }))
      expect((await store.run(file)).sessions[0].sourceChanged).toBeUndefined()
    }
    expect(store.read('plum').prompts).toEqual(['One.', 'Two.'])
    writeFileSync(file, '{"sessionId": "plum"')
    expect((await importStore().run(file)).problems[0].message).toContain('not a whole JSON document')
  })

  test('a rewind marks what was forgotten, and refusals say who refused', async () => {
    const refused = (id: string, status: string, error: string) => ({
      id,
      name: 'run_shell_command',
      args: { command: id },
      status,
      result: [{ functionResponse: { id, response: { error } } }],
    })
    const toolCalls = [
      refused('no', 'cancelled', '[Operation Cancelled] Reason: User denied execution.'),
      refused('policy', 'error', 'Tool execution denied by policy.'),
      refused('hook', 'error', 'Tool execution blocked: not here'),
      refused('stop', 'error', 'Agent execution stopped by hook: enough'),
    ]
    const records = [
      header,
      said('a', 'Keep.'),
      said('b', 'Drop.'),
      reply('r', { toolCalls }),
      { $rewindTo: 'b' },
      said('c', 'Instead.'),
    ]
    const session = await importOne({ 'a.jsonl': jsonl(records) })
    expect(remembered(session)).toEqual(['Keep.', 'Instead.'])
    expect(session.calls.map(({ outcome, by }) => `${outcome} ${by}`)).toEqual([
      'denied user',
      'denied agent',
      'denied agent',
      'denied agent',
    ])
  })
})

describe('Qwen Code', () => {
  test('a call through the bridge is a call of the tool behind it', async () => {
    const record = (uuid: string, type: string, part) => ({
      uuid,
      sessionId: 'fig',
      timestamp: at(1),
      type,
      message: { parts: [part] },
    })
    const bridged = (id: string, name: string, args) =>
      record(id, 'assistant', { functionCall: { id, name: 'tool_call', args: { name, arguments: args } } })
    const records = [
      record('a', 'user', { text: 'Look it up.' }),
      bridged('b', 'web_fetch', { url: 'https://example.com/' }),
      bridged('c', 'mcp__notes__add', {}),
      bridged('d', 'read_mcp_resource', { server_name: 'notes', uri: 'note://1' }),
    ]
    const { calls } = await importOne({ 'a.jsonl': jsonl(records) })
    expect(calls.map(({ kind, target }) => `${kind} ${target}`)).toEqual([
      'url https://example.com/',
      'mcp notes/add',
      'mcp notes/read_resource',
    ])
  })

  test('a run with a subagent, and its fork, which counts only its own', async () => {
    const notes = Object.keys(QWEN_FILES)[1].replace('.jsonl', '.meta.json')
    const [session, fork] = await importAll(scratch({ ...QWEN_FILES, [notes]: '{"resolvedApprovalMode":"yolo"}' }))
    expect(session.calls.flatMap(({ mode }) => mode ?? [])).toEqual(['yolo'])
    expectTour(session, 11)
    expectChild(session)
    expect(new Set(session.calls.map(({ verdict, by }) => `${verdict} ${by}`))).toEqual(new Set(['allowed agent']))
    expect(fork.summary).toMatchObject({ userPrompts: 1, toolCalls: 1, title: '[[script-2]]' })
    expect(fork.calls).toMatchObject([{ outcome: 'denied', by: 'agent' }])
  })

  test('a rewind, a name, and a subagent with no log', async () => {
    const records = recordsOf(readFixture('adapters/qwen/tour.jsonl'))
    const more = (uuid: string, fields: object) => ({ ...records[0], uuid, message: undefined, ...fields })
    const session = await importOne({
      'a.jsonl': jsonl([
        ...records,
        more('r', { type: 'system', subtype: 'rewind', systemPayload: {} }),
        more('p', { parentUuid: 'r', message: { parts: [{ text: 'Again.' }] } }),
        more('t', {
          type: 'system',
          subtype: 'custom_title',
          systemPayload: { customTitle: 'Mine', titleSource: 'manual' },
        }),
        more('u', {
          type: 'system',
          subtype: 'custom_title',
          systemPayload: { customTitle: 'Its', titleSource: 'auto' },
        }),
      ]),
    })
    expect([remembered(session), session.summary.title, session.agents[0].calls]).toEqual([['Again.'], 'Mine', 1])
  })
})

describe('Pi', () => {
  test('a run, and its named fork, which counts only its own', async () => {
    const [session, fork] = await importAll(scratch(PI_FILES))
    expectTour(session, 7)
    expect(session.summary.decisions.none).toBe(6)
    expect(fork.summary).toMatchObject({ userPrompts: 1, toolCalls: 1, title: 'Second try', tokens: { input: 200 } })
  })

  const header = { type: 'session', id: 'pear', timestamp: at(0), cwd: '/pear' }
  const said = (content: string, seconds: number, ids = {}) => ({
    type: 'message',
    timestamp: at(seconds),
    message: { role: 'user', content, timestamp: seconds },
    ...ids,
  })

  test('a branch marks the one that it leaves', async () => {
    const entries = [
      said('Keep.', 1, { id: 'a', parentId: null }),
      said('Drop.', 2, { id: 'b', parentId: 'a' }),
      said('Instead.', 3, { id: 'c', parentId: 'a' }),
    ]
    expect(remembered(await importOne({ 'a.jsonl': jsonl([header, ...entries]) }))).toEqual(['Keep.', 'Instead.'])
  })

  test("a script's calls are listed from its result", async () => {
    const entry = (id: string, parentId, message) => ({ type: 'message', id, parentId, timestamp: at(2), message })
    const calls = [
      { id: 'c/1', name: 'bash', arguments: { command: 'rm a' }, status: 'ok' },
      { id: 'c/2', name: 'mcp__notes__add', status: 'error', error: 'Tool execution was blocked' },
      { id: 'c/3', name: 'read', arguments: { path: 'b' }, status: 'unfinished' },
    ]
    const entries = [
      said('Tidy up.', 1, { id: 'a', parentId: null }),
      entry('b', 'a', { role: 'assistant', content: [{ type: 'toolCall', id: 'c', name: 'codemode', arguments: {} }] }),
      entry('d', 'b', { role: 'toolResult', toolCallId: 'c', content: [], nestedCalls: { calls, complete: true } }),
    ]
    const session = await importOne({ 'a.jsonl': jsonl([header, ...entries]) })
    expect(session.calls.map(({ kind, target, outcome }) => [kind, target, outcome])).toEqual([
      ['tool', '', 'succeeded'],
      ['shell', 'rm a', 'succeeded'],
      ['mcp', 'notes/add', 'denied'],
      ['read', 'b', 'unknown'],
    ])
  })

  test('a log of the first version counts once after Pi has upgraded it', async () => {
    const [store, file] = [importStore(), join(scratch({ 'a.jsonl': jsonl([header, said('Old.', 1)]) }), 'a.jsonl')]
    await store.run(file)
    writeFileSync(
      file,
      jsonl([
        { ...header, version: 3 },
        said('Old.', 1, { id: 'a', parentId: null }),
        said('New.', 2, { id: 'b', parentId: 'a' }),
      ]),
    )
    await store.run(file)
    expect(store.read('pear').prompts).toEqual(['Old.', 'New.'])
  })
})

describe('OpenCode', () => {
  test('a database in use gives a session with its subagent, and a fork that counts only its own', async () => {
    const { db, file } = openCodeDatabase()
    const before = [file, `${file}-wal`].map((each) => readFileSync(each))
    db.exec("BEGIN IMMEDIATE; UPDATE session SET title = 'Not committed'")
    const [session, fork] = await importAll(join(file, '..'))
    expectTour(session, 11)
    expectChild(session)
    expect(fork.summary).toMatchObject({ userPrompts: 1, toolCalls: 1, title: '[[script-2]]' })
    expect(fork.calls).toMatchObject([{ outcome: 'denied', by: 'user', mode: 'build' }])
    expect([file, `${file}-wal`].every((each, index) => readFileSync(each).equals(before[index]))).toBe(true)
  })

  const session = {
    table: 'session',
    id: 'ses_fig',
    directory: '/fig',
    title: 'Figs',
    time_created: 1e12,
    time_updated: 1e12,
  }
  let clock = 1e12
  const message = (n: number, data: object) => ({
    table: 'message',
    id: `m${n}`,
    session_id: 'ses_fig',
    time_created: 1e12 + n,
    time_updated: ++clock,
    data: { time: { created: 1e12 + n }, ...data },
  })
  const part = (n: number, data: object) => ({
    table: 'part',
    id: `p${n}`,
    message_id: `m${n}`,
    time_updated: ++clock,
    data,
  })
  const said = (n: number, text: string) => [message(n, { role: 'user' }), part(n, { type: 'text', text })]

  test('a session that is being written is followed, through an undo and a deletion', async () => {
    const { db, file, put } = openCodeDatabase([session, ...said(1, 'Keep.')])
    const store = importStore()
    const after = async (...rows: object[]) => (
      put(rows),
      await store.run(`${file}#ses_fig`, 'watch'),
      store.read('ses_fig')
    )
    const bash = (state: object) => part(2, { type: 'tool', tool: 'bash', callID: 'c', state })
    expect((await after(message(2, { role: 'assistant' }), bash({ status: 'pending', input: {} }))).calls).toEqual([])
    const input = { command: 'ls' }
    expect((await after(bash({ status: 'running', input }))).calls).toMatchObject([
      { target: 'ls', outcome: 'unknown' },
    ])
    const tokens = { input: 5, output: 2, reasoning: 1, cache: { read: 20, write: 30 } }
    const ended = await after(
      bash({ status: 'completed', input }),
      message(2, { role: 'assistant', tokens, time: { created: 1e12 + 2, completed: 1e12 + 3 } }),
      ...said(4, 'Drop.'),
    )
    expect(ended.calls).toMatchObject([{ outcome: 'succeeded' }])
    db.exec("DELETE FROM message WHERE id = 'm4'")
    const last = await after(...said(5, 'Instead.'))
    expect(last.summary).toMatchObject({ title: 'Figs', userPrompts: 3, tokens: { input: 55, output: 3 } })
    expect(last.summary.rewound).toHaveLength(1)
    expect((await store.run(file)).totals.added).toBe(0)
    put(OPENCODE_ROWS)
    db.exec("DELETE FROM session WHERE id = 'ses_fig'")
    expect((await store.run(file)).sessions.at(-1)).toMatchObject({ id: 'ses_fig', sourceChanged: 'deleted' })
  })

  test('a long session is read to its end past a spoilt row, and another database is refused', async () => {
    const rows = Array.from({ length: 250 }, (_, n) => said(n + 1, `Fig ${n}`)).flat()
    const { db, file } = openCodeDatabase([session, ...rows, { ...part(7, {}), data: '{"torn' }])
    const [{ prompts, dataOf, summary }] = await importAll(file)
    expect([prompts.length, dataOf('import.damaged_line').length, summary.rewound]).toEqual([249, 1, []])
    db.exec('DROP TABLE part')
    expect((await importStore().run(file)).problems).toMatchObject([{ code: 'not-a-log', harmless: false }])
  })
})

test.for<[string, object[]]>([
  ['messages without content', [{ type: 'user', sessionId: 's', uuid: 'u', message: { role: 'user', text: 'Hi' } }]],
  ['messages of another type', [{ type: 'message', sessionId: 's', id: 'm', role: 'user', content: [], message: {} }]],
  [
    'another header',
    [
      { type: 'session_start', id: 's' },
      { type: 'message', id: 'm', timestamp: at(1), parentId: null, message: { role: 'user', content: [] } },
    ],
  ],
  ['a bare conversation', [{ role: 'user', message: { content: [{ type: 'text', text: 'Hi' }] } }]],
])('the log of an unknown agent, with %s, is refused by name', async ([, records]) => {
  const file = join(scratch({ 'other.jsonl': jsonl(records) }), 'other.jsonl')
  const { sessions, problems } = await importStore().run(file)
  expect([sessions, problems]).toMatchObject([
    [],
    [{ message: expect.stringContaining(`${file} is not an agent log`) }],
  ])
})

test('each import records the hash of the bytes that it read', async () => {
  const lines = PI_FILES['project/tour.jsonl'].split(/(?<=\n)/)
  const pieces = [lines.slice(0, 6).join(''), lines.slice(6).join('')]
  const [store, file] = [importStore(), join(scratch(), 'a.jsonl')]
  for (const piece of [...pieces, '']) {
    appendFileSync(file, piece)
    await store.run(file)
  }
  expect(store.read(recordsOf(lines[0])[0].id).dataOf('import.read')).toMatchObject(
    pieces.map((piece, index) => ({
      file,
      offset: index * pieces[0].length,
      bytes: piece.length,
      sha256: createHash('sha256').update(piece).digest('hex'),
    })),
  )
})
