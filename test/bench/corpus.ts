// Writes a made-up Copilot CLI history, FOLDER/session-state/<id>/events.jsonl. One seed always gives the same bytes.
//   ELECTRON_RUN_AS_NODE=1 electron test/bench/corpus.ts FOLDER SESSIONS EVENTS [SEED]
import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { TextMaker } from './corpus-text.ts'

const MODEL = 'claude-sonnet-4.5'

interface Agent {
  depth: number
  id?: string
  callId?: string
}

interface Call {
  name: string
  input: Record<string, string>
  result: { content: string; detailedContent?: string }
  permission?: object
}

const TOOLS: Record<string, (text: TextMaker, cwd: string) => Omit<Call, 'name'>> = {
  bash(text) {
    const command = `${text.pick(['npm test --', 'npx tsc --noEmit', 'git log --', 'npx eslint'])} ${text.path()}`
    const description = text.words(3, 7)
    const output = text.output(
      () => `${text.pick(['PASS', 'INFO', 'WARN'])} ${text.words(3, 9)} (${text.between(1, 900)} ms)`,
    )
    const commands = [{ identifier: command.split(' ')[0], readOnly: false }]
    const reach = { possiblePaths: [], possibleUrls: [], hasWriteFileRedirection: false }
    return {
      input: { command, description },
      result: { content: `${output}\n<exited with exit code 0>` },
      permission: { kind: 'shell', fullCommandText: command, intention: description, commands, ...reach },
    }
  },
  view: (text, cwd) => ({
    input: { path: `${cwd}/${text.path()}` },
    result: { content: text.output((index) => `${index + 1}. ${text.code()}`, 2) },
  }),
  edit(text, cwd) {
    const [file, line] = [text.path(), text.between(1, 400)]
    const [removed, added] = [text.several(1, 8, text.code), text.several(1, 14, text.code)]
    const diff =
      `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n` +
      `@@ -${line},${removed.length} +${line},${added.length} @@\n-${removed.join('\n-')}\n+${added.join('\n+')}\n`
    const path = `${cwd}/${file}`
    return {
      input: { path, old_str: removed.join('\n'), new_str: added.join('\n') },
      result: { content: `File ${path} updated with changes.`, detailedContent: diff },
      permission: { kind: 'write', intention: 'Edit file', fileName: path, diff },
    }
  },
  grep: (text, cwd) => ({
    input: { pattern: text.word(), path: cwd },
    result: { content: text.output(() => `${text.path()}:${text.between(1, 900)}:${text.code()}`) },
  }),
  task: (text) => ({
    input: {
      agent_type: text.pick(['explore', 'general-purpose', 'code-review']),
      description: text.words(3, 5),
      prompt: text.prose(2, 5),
    },
    result: { content: text.markdown() },
  }),
}

type Totals = Record<'events' | 'prompts' | 'toolCalls' | 'failures' | 'subagents' | 'permissions' | 'bytes', number>

function writeSession(root: string, index: number, events: number, text: TextMaker, totals: Totals) {
  const id = text.uuid()
  const [folder, cwd] = [join(root, 'session-state', id), `/home/dev/project-${index % 12}`]
  // No other word holds "zq".
  const rareWord = `zq${text.hex(6)}x${index}z`
  const startTime = new Date(Date.UTC(2026, 8, 1) + index * 3_600_000).toISOString()
  let [clock, left, turns, previousId] = [Date.parse(startTime), events, 0, null as string | null]
  mkdirSync(folder, { recursive: true })
  const path = join(folder, 'events.jsonl')
  const file = openSync(path, 'w')

  function write(type: string, data: object, agentId?: string) {
    const timestamp = new Date((clock += text.between(5, 1500))).toISOString()
    const event = { type, data, id: text.uuid(), timestamp, parentId: previousId, agentId }
    const line = Buffer.from(`${JSON.stringify(event)}\n`)
    writeFileSync(file, line)
    previousId = event.id
    left--
    totals.events++
    totals.bytes += line.length
  }

  function delegate(parent: Agent, callId: string, { input, result }: Call) {
    const agent = { id: text.uuid(), callId, depth: parent.depth + 1 }
    const about = {
      toolCallId: callId,
      agentName: input.agent_type,
      agentDisplayName: `${input.agent_type} agent`,
      model: MODEL,
    }
    const startedAt = clock
    totals.subagents++
    write('subagent.started', { ...about, agentDescription: input.description, parentId: parent.id }, agent.id)
    work(agent, result.content)
    write('subagent.completed', { ...about, durationMs: clock - startedAt }, agent.id)
  }

  function turn(agent: Agent, content: string, tools: string[]) {
    const act = (type: string, data: object) => write(type, { ...data, parentToolCallId: agent.callId }, agent.id)
    const calls = tools.map((name) => ({ toolCallId: `toolu_${text.hex(24)}`, name, ...TOOLS[name](text, cwd) }))
    const toolRequests = calls.map(({ toolCallId, name, input }) => ({
      toolCallId,
      name,
      arguments: input,
      type: 'function',
    }))
    const turnId = String(turns++)
    act('assistant.turn_start', { turnId })
    act('assistant.message', {
      messageId: text.uuid(),
      model: MODEL,
      content,
      toolRequests,
      outputTokens: text.between(40, 900),
    })
    for (const call of calls) {
      const { toolCallId, name, input, result, permission } = call
      totals.toolCalls++
      act('tool.execution_start', { toolCallId, toolName: name, arguments: input })
      if (permission && text.chance(0.5)) {
        const [requestId, permissionRequest] = [
          text.uuid(),
          { ...permission, toolCallId, canOfferSessionApproval: true },
        ]
        totals.permissions++
        write('permission.requested', { requestId, permissionRequest }, agent.id)
        write('permission.completed', { requestId, toolCallId, result: { kind: 'approved' } }, agent.id)
      }
      if (name === 'task') delegate(agent, toolCallId, call)
      const success = name === 'task' || !text.chance(0.05)
      const ending = success ? { result } : { error: { message: `Failed: ${text.sentence()}`, code: 'failure' } }
      totals.failures += Number(!success)
      act('tool.execution_complete', { toolCallId, success, model: MODEL, ...ending })
    }
    act('assistant.turn_end', { turnId })
  }

  /** It stops calling tools while there are still events enough to close every open turn and subagent. */
  function work(agent: Agent, answer: string) {
    for (let steps = text.between(1, 7); steps > 0 && left >= 20 + 7 * agent.depth; steps--) {
      const delegates = agent.depth < 2 && left >= 50 && text.chance(0.08)
      const tool = () => text.pick(['bash', 'bash', 'view', 'view', 'edit', 'grep'])
      turn(agent, text.prose(1, 3), delegates ? ['task'] : text.several(1, 3, tool))
    }
    turn(agent, answer, [])
  }

  const context = { cwd, gitRoot: cwd, branch: 'main' }
  const producer = { version: 1, producer: 'copilot-agent', copilotVersion: '1.0.34' }
  write('session.start', { sessionId: id, ...producer, startTime, selectedModel: MODEL, context })
  for (let placed = false; left >= 4; totals.prompts++) {
    const placing: boolean = !placed && left <= Math.max(events / 2, 199)
    placed ||= placing
    write('user.message', { content: text.prose(1, 4) + (placing ? ` ${rareWord}` : ''), attachments: [] })
    work({ depth: 0 }, text.markdown())
  }
  while (left > 0) write('session.info', { infoType: 'model', message: `Model changed to: ${MODEL}` })
  closeSync(file)
  // The runtime needs this to resume a session.
  const workspace = {
    id,
    cwd,
    git_root: cwd,
    branch: 'main',
    summary_count: 0,
    created_at: startTime,
    updated_at: new Date(clock).toISOString(),
  }
  writeFileSync(
    join(folder, 'workspace.yaml'),
    Object.entries(workspace)
      .map((pair) => `${pair.join(': ')}\n`)
      .join(''),
  )
  return { id, path, rareWord }
}

/** Each session has exactly `events` records, 10 or more, and one prompt near its middle holds its `rareWord`. */
export function writeCorpus(folder: string, { sessions = 1, events = 400, seed = 1 } = {}) {
  const text = new TextMaker(seed)
  const totals = { events: 0, prompts: 0, toolCalls: 0, failures: 0, subagents: 0, permissions: 0, bytes: 0 }
  const written = Array.from({ length: sessions }, (_, index) => writeSession(folder, index, events, text, totals))
  return { ...totals, sessions: written }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [folder, ...counts] = process.argv.slice(2)
  const [sessions, events, seed] = counts.map(Number)
  const corpus = writeCorpus(folder, { sessions, events, seed })
  console.log(JSON.stringify({ ...corpus, sessions: corpus.sessions.length, first: corpus.sessions[0] }))
}
