// Writes stored sessions of any size, without running anything:
//   ELECTRON_RUN_AS_NODE=1 electron test/support/seed.ts HOME EVENTS [SESSIONS]
import { randomUUID } from 'node:crypto'
import { fileURLToPath } from 'node:url'
import { appendEvents } from '../../src/main/store/append.ts'
import { openDatabase } from '../../src/main/store/open.ts'
import { ensureSession, saveLaunch } from '../../src/main/store/sessions.ts'
import { type DocketEvent, newEvent } from '../../src/shared/events/index.ts'

function* callEvents(turn: number, step: number, parentId?: string) {
  const callId = randomUUID()
  const path = `src/module-${turn % 50}/file-${step}.ts`
  const [toolName, args] = [
    ['view', { path }],
    ['bash', { command: `npm test -- ${path}` }],
    ['edit', { path }],
  ][step % 3] as [string, object]
  const denied = (turn + step) % 17 === 0
  yield newEvent('tool.called', { callId, sourceCallId: `call_${turn}_${step}`, toolName, arguments: args }, parentId)
  if (toolName !== 'view')
    yield newEvent('permission.requested', { callId, action: toolName, reason: { code: 'no-rule' } }, parentId)
  const decision =
    toolName === 'view' && !denied
      ? ({ by: 'rule', rule: 'read-in-folder', scope: 'built-in', waitedMs: 0 } as const)
      : ({ by: 'user', scope: 'once', waitedMs: 1200 } as const)
  yield newEvent(denied ? 'permission.denied' : 'permission.granted', { callId, ...decision }, parentId)
  const result = Array.from({ length: 20 }, (_, line) => `PASS check ${line} of turn ${turn}`).join('\n')
  const diff =
    toolName === 'edit' && !denied
      ? `--- a/${path}\n+++ b/${path}\n@@ -1,2 +1,2 @@\n-const turn = ${turn - 1}\n+const turn = ${turn}\n export { turn }\n`
      : undefined
  yield newEvent('tool.result', { callId, result, outcome: denied ? 'denied' : 'succeeded', diff }, parentId)
}

function* turnEvents(turn: number) {
  const message = (content: string, parentId?: string) =>
    newEvent('assistant.message_completed', { messageId: randomUUID(), content }, parentId)
  yield newEvent('user.message_submitted', { content: `Prompt ${turn}: tidy the module` })
  yield message(`Looking at turn ${turn}.`)
  for (let step = 0; step < 6; step++) yield* callEvents(turn, step)
  if (turn % 4 === 0) {
    const callId = randomUUID()
    const started = newEvent('subagent.started', { agentName: `helper-${turn}`, callId, brief: 'Check the rest.' })
    yield newEvent('tool.called', { callId, toolName: 'task', arguments: { description: 'Check the rest' } })
    yield newEvent('permission.granted', { callId, by: 'rule', rule: 'bookkeeping', scope: 'built-in', waitedMs: 0 })
    yield started
    yield* callEvents(turn, 0, started.id)
    yield message('The rest is fine.', started.id)
    yield newEvent('subagent.completed', { agentName: `helper-${turn}`, callId, outcome: 'completed' }, started.id)
    yield newEvent('tool.result', { callId, result: 'The rest is fine.', outcome: 'succeeded' })
  }
  yield newEvent('usage.recorded', { inputTokens: 1200, outputTokens: 80, durationMs: 900 })
  yield message(`## Reply ${turn}\n\nThe module is **tidy** now.\n\n\`\`\`ts\nconst turn = ${turn}\n\`\`\``)
  yield newEvent('run.ended', { outcome: 'completed' })
}

/** Each session has whole turns, and so a few more events than asked for. Returns their ids, oldest first. */
export function seedSessions(home: string, events: number, sessions = 1) {
  const db = openDatabase(home)
  db.sqlite.pragma('synchronous = OFF')
  const ids = Array.from({ length: sessions }, (_, index) => {
    const sessionId = randomUUID()
    let clock = Date.now() - (sessions - index) * 3_600_000 - events * 400
    let batch: DocketEvent[] = [
      newEvent('session.started', {
        sessionId,
        source: 'live',
        title: `Seeded session ${index + 1}`,
        folder: `/projects/app-${index % 12}`,
        model: 'scripted',
      }),
    ]
    ensureSession(db, sessionId)
    const folder = `/projects/app-${index % 12}`
    saveLaunch(db, sessionId, { folder, project: folder, mode: 'ask' })
    for (let turn = 1, stored = 0; stored < events; turn++) {
      batch.push(...turnEvents(turn))
      if (batch.length < 5000 && stored + batch.length < events) continue
      for (const event of batch) event.timestamp = new Date((clock += 400)).toISOString()
      stored += appendEvents(db, sessionId, batch).length
      batch = []
    }
    return sessionId
  })
  db.close()
  return ids
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [home, events, sessions = 1] = process.argv.slice(2)
  console.log(seedSessions(home, Number(events), Number(sessions)).join('\n'))
}
