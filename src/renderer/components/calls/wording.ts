import { isFromAuditFile } from '../../../shared/audit/record.ts'
import { classLabel, decisionLabel, decisionWords, type Person, withMode } from '../../../shared/decisions.ts'
import { decisionClass, durationOf, isWaiting } from '../../../shared/projection/calls.ts'
import { describeRule } from '../../../shared/reasons.ts'
import type { Call, DecisionClass, SessionEntry } from '../../../shared/views.ts'
import { queryClient } from '../../data/api.ts'
import { useNavigation } from '../../data/navigation.ts'
import type { Tone } from '../../ui/Badge.tsx'
import { dotted, formatDuration } from '../../ui/format.ts'
import { messages } from './messages.ts'

/** In an imported log or a received audit file, whoever answered need not be the reader. */
function personInView(): Person {
  const { sessionId } = useNavigation.getState()
  const session = queryClient.getQueryData<SessionEntry>(['sessions.get', { sessionId }])
  return session && (session.origin === 'imported' || isFromAuditFile(session)) ? 'a person' : 'you'
}

/** The subject of a sentence about what the person did in the open session. */
export const whoInView = (): string => decisionWords.who(personInView())

export const decisionName = (kind: DecisionClass, person = personInView()): string =>
  kind === 'none' ? decisionWords.noneShort : classLabel(kind, person)

export function describeDecision(call: Call, person = personInView()): { text: string; tone: Tone } {
  if (call.bypassed) return { text: decisionWords.bypassed, tone: 'bad' }
  if (isWaiting(call)) return { text: decisionWords.waiting, tone: 'warn' }
  if (call.verdict === 'denied') return { text: decisionLabel(call, person), tone: 'bad' }
  if (call.verdict === 'allowed' && call.by === 'agent') return { text: decisionLabel(call), tone: 'neutral' }
  if (call.verdict === 'none') return { text: withMode(decisionWords.noneShort, call), tone: 'neutral' }
  const kind = decisionClass(call)
  if (kind === 'allowed-by-rule' && call.rule)
    return { text: decisionWords.byRule(describeRule(call.rule)), tone: 'neutral' }
  return { text: decisionName(kind, person), tone: kind === 'allowed-by-user' ? 'good' : 'neutral' }
}

export function describeOutcome(call: Call): string {
  if (isWaiting(call)) return decisionWords.waiting
  const duration = durationOf(call)
  const outcome = messages.outcomes[call.outcome]
  return dotted(
    duration === null ? outcome : messages.after(outcome, formatDuration(duration)),
    call.exitCode !== null && messages.exit(call.exitCode),
  )
}

/** Paths inside the session's folder read better without it. Commands are never changed. */
export function shortTarget(
  { kind, target, toolName }: Pick<Call, 'kind' | 'target' | 'toolName'>,
  folder: string | null,
): string {
  if (kind === 'tool') return `${toolName} ${target}`.trim()
  const inFolder = (kind === 'read' || kind === 'write') && folder && target.startsWith(folder)
  return (
    (inFolder && /^[\\/]./.test(target.slice(folder.length)) ? target.slice(folder.length + 1) : target) || toolName
  )
}

/** Whether a call's row may still change. A recent call with no result may get one, even if denied or imported. */
export const isUnsettledCall = (call: Call, latest: number): boolean =>
  call.outcome === 'running' || (call.resultSeq === null && latest - call.seq < 200)
