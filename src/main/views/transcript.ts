import type { InputOf } from '../../shared/api/index.ts'
import type { DocketEvent, StoredEvent } from '../../shared/events/index.ts'
import type { Call, Page, TranscriptRow } from '../../shared/views.ts'
import { findAdapter } from '../agents/registry.ts'
import type { Connection } from '../store/connection.ts'
import { readAgent } from '../store/derived.ts'
import { eventKey } from '../store/keys.ts'
import { eventAt } from '../store/log.ts'
import { readPage } from '../store/paging.ts'
import { type CallRecord, SessionAt } from './timeline/past.ts'

const PREVIEW_CHARACTERS = 4000
const DIFF_LINES = 40
const OUTPUT_LINES = 8

function diffPreview(diff: string): TranscriptRow['preview'] {
  const text = diff.slice(0, PREVIEW_CHARACTERS).split('\n', DIFF_LINES).join('\n')
  return { kind: 'diff', text, clipped: text.length < diff.length }
}

function outputPreview(agent: string, output: string): TranscriptRow['preview'] {
  const end = output.slice(-PREVIEW_CHARACTERS)
  // The row already shows the exit code.
  const lines = (findAdapter(agent)?.withoutExitNote?.(end) ?? end).trimEnd().split('\n')
  const text = lines.slice(-OUTPUT_LINES).join('\n')
  return text
    ? { kind: 'output', text, clipped: lines.length > OUTPUT_LINES || output.length > PREVIEW_CHARACTERS }
    : undefined
}

function previewOf(db: Connection, { session, summary }: SessionAt, call: Call): TranscriptRow['preview'] {
  if (call.kind !== 'write' && call.kind !== 'shell') return undefined
  const at = (seq: number | null): DocketEvent | undefined =>
    seq === null ? undefined : eventAt(db, eventKey(session, seq))?.event
  const result = call.outcome === 'denied' ? undefined : at(call.resultSeq)
  if (result?.type === 'tool.result') {
    if (result.data.diff) return diffPreview(result.data.diff)
    return call.kind === 'shell' || call.outcome === 'failed'
      ? outputPreview(summary.agent, result.data.output ?? result.data.result)
      : undefined
  }
  // What a write would change, or would have changed.
  const request = call.kind === 'write' ? at(call.requestSeq) : undefined
  const diff = request?.type === 'permission.requested' ? request.data.request?.diff : undefined
  return typeof diff === 'string' ? diffPreview(diff) : undefined
}

function callRow(db: Connection, at: SessionAt, call: Call): TranscriptRow {
  const { seq, callId, toolName, agentId, calledAt, childAgentId } = call
  const child = childAgentId === null ? undefined : readAgent(db, at.session, childAgentId)
  const data = { callId, toolName, arguments: undefined }
  return {
    seq,
    event: {
      id: callId,
      type: 'tool.called',
      timestamp: new Date(calledAt).toISOString(),
      parentId: agentId || undefined,
      data,
    },
    call,
    preview: previewOf(db, at, call),
    child: child && at.agent(child),
  }
}

function eventRow(stored: StoredEvent | null): TranscriptRow[] {
  delete stored?.event.data.extra
  return stored ? [stored] : []
}

export function readTranscript(
  db: Connection,
  { sessionId, agentId, ...request }: InputOf<'transcript.page'>,
): Page<TranscriptRow> {
  return db.read(() => {
    const at = new SessionAt(db, sessionId, request.asOf)
    const { session } = at
    const page = readPage<{ key: number } & (CallRecord | { call: null })>(
      db,
      session,
      request,
      'SELECT key, call, steps FROM transcript LEFT JOIN calls USING (key, session, agent_id) WHERE session = ? AND agent_id = ?',
      session,
      agentId,
    )
    const items = page.items.flatMap((row) =>
      row.call === null ? eventRow(eventAt(db, row.key)) : callRow(db, at, at.call(row)),
    )
    return { ...page, items }
  })
}
