// What evidence shows of each event. A type or a field that is not listed here is withheld.
import type { PrivatePart } from '../../shared/audit/evidence.ts'
import type { DocketEvent, EventType } from '../../shared/events/index.ts'
import { asFields, asText, type Fields } from '../../shared/json.ts'
import { describeCall } from '../agents/registry.ts'
import { holdsNoText, outlineArguments, WITHHELD } from './call-outline.ts'

/** Names of fields, with spaces between. Without `always`, the event shows only if one of its parts is included. */
type Shown = Partial<Record<'always' | PrivatePart, string>> & { required?: string }

const CONTEXT: Shown = {
  always:
    'sessionId source agent origin coverage folder git model endpointHost osUser versions mode sandbox instructionFiles',
  prompts: 'title',
  contents: 'rules',
}
const DECISION: Shown = {
  always: 'callId by person mode rule scope waitedMs seenAtEnd via',
  prompts: 'feedback',
  contents: 'arguments reason shownSha256',
}

const SHOWN: Partial<Record<EventType, Shown>> = {
  'session.started': CONTEXT,
  'session.resumed': CONTEXT,
  'session.context_changed': CONTEXT,
  'session.renamed': { prompts: 'title' },
  'session.mode_changed': { always: 'mode' },
  'session.rewound': { always: 'toSeq' },
  'user.message_submitted': { always: 'delivery', prompts: 'content attachments', required: 'content' },
  'assistant.message_completed': { replies: 'messageId content reasoning reasoningMs interrupted cutOff' },
  'subagent.started': { always: 'agentName agentType callId', replies: 'brief' },
  'subagent.completed': { always: 'agentName callId outcome calls' },
  'usage.recorded': {
    always: 'model inputTokens outputTokens cacheReadTokens cacheWriteTokens cost credits summed durationMs context',
  },
  'tool.called': { always: 'callId sourceCallId toolName arguments mcp mode dialect' },
  'tool.result': {
    always: 'callId outcome exitCode',
    output: 'result output cut',
    contents: 'diff',
    required: 'result',
  },
  'permission.requested': { always: 'callId', contents: 'action reason request', required: 'action' },
  'permission.granted': DECISION,
  'permission.denied': DECISION,
  'permission.bypassed': { always: 'callId' },
  'sandbox.connected': { always: 'host rule' },
  'sandbox.blocked': { always: 'kind subject rule unsure callId' },
  'changes.measured': { always: 'callIds certain count files folders before after' },
  'changes.unmeasured': { always: 'reason' },
  'changes.totalled': { always: 'linesAdded linesRemoved' },
  'changes.reverted': { always: 'paths files toSeq undoes folders before after' },
  'changes.commit_made': { always: 'commit callIds certain', replies: 'subject', required: 'subject' },
  'changes.committed': { always: 'commit paths receipt' },
  'worktree.landed': { always: 'branch base squash before after receipt' },
  'run.ended': { always: 'outcome' },
  'finding.reviewed': { always: 'callId calledAt findings osUser', prompts: 'note' },
  'record.erased': { always: 'seqs osUser' },
}

/** The event with only what may be shown, or undefined if that is nothing. */
export async function outlineEvent(
  event: DocketEvent,
  agent: string,
  included: PrivatePart[],
): Promise<DocketEvent | undefined> {
  const shown = Object.hasOwn(SHOWN, event.type) ? SHOWN[event.type] : undefined
  const names = (['always', ...included] as const).flatMap((part) => shown?.[part]?.split(' ') ?? [])
  if (names.length === 0) return undefined
  const data: Fields = Object.fromEntries(Object.entries(asFields(event.data)).filter(([name]) => names.includes(name)))
  if (shown?.required) data[shown.required] ??= WITHHELD
  if (!included.includes('contents')) {
    if (event.type === 'tool.called')
      data.arguments = await outlineArguments(event.data.arguments, describeCall(agent, event.data))
    // A remembered rule can quote a whole command.
    const rule = asText(data.rule)
    if (rule && !holdsNoText(rule.replace(/^\w+\((.*)\)$/, '$1').replace(/[ :]\*$/, ''))) data.rule = WITHHELD
  }
  const { id, type, timestamp, parentId } = event
  return { id, type, timestamp, parentId, data } as DocketEvent
}
