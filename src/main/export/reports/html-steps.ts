// The course of a session, in the HTML report.
import { stripVTControlCharacters } from 'node:util'
import { GRAVE_MARKS, type Mark, type MarkedCall } from '../../../shared/audit/review.ts'
import { seqList, words } from '../../../shared/audit/words.ts'
import { decisionLabel } from '../../../shared/decisions.ts'
import type { DocketEvent } from '../../../shared/events/index.ts'
import { describeReason, describeRule } from '../../../shared/reasons.ts'
import { clip, revealHidden } from '../../../shared/text.ts'
import type { Call } from '../../../shared/views.ts'
import { outcomeOf } from './facts.ts'
import { fromMarkdown, type Markup, markup } from './markup.ts'
import { text } from './messages.ts'
import type { Step } from './steps.ts'

const OUTPUT_LIMIT = 3000
const TARGET_SHOWN = 400

export const badges = (marks: Mark[]): Markup[] =>
  // The decision beside them says "denied" already.
  marks
    .filter((mark) => mark !== 'denied')
    .map((mark) => markup`<span class="mark${GRAVE_MARKS.includes(mark) && ' grave'}">${words.mark[mark]}</span>`)

export const shortTarget = (target: string): string => revealHidden(clip(target, TARGET_SHOWN))

export const decision = (call: Call): Markup => markup`<span class="${call.verdict}">${decisionLabel(call)}</span>`

function excerpt(content: string): string {
  const whole = content.trim()
  if (whole.length <= OUTPUT_LIMIT) return whole
  const half = OUTPUT_LIMIT / 2
  return `${whole.slice(0, half)}\n${text.cut(whole.length - OUTPUT_LIMIT)}\n${whole.slice(-half)}`.toWellFormed()
}

const diffLine = (line: string): Markup =>
  /^\+(?!\+\+ )/.test(line)
    ? markup`<ins>${line}</ins>\n`
    : /^-(?!-- )/.test(line)
      ? markup`<del>${line}</del>\n`
      : markup`${line}\n`

function callStep(
  { data }: DocketEvent<'tool.called'>,
  { call, marks }: MarkedCall,
  { result, target = call.target }: Step,
  by: string,
): Markup {
  const output = excerpt(stripVTControlCharacters(result?.output ?? result?.result ?? ''))
  const notes = [
    by,
    call.rule && `${text.rule}: ${describeRule(call.rule)}`,
    call.reason && describeReason(call.reason),
    call.by === 'user' && call.waitedMs && text.waited((call.waitedMs / 1000).toFixed(1)),
  ]
  const showsArguments = call.kind === 'mcp' || call.kind === 'tool' || (call.kind === 'write' && !result?.diff)
  return markup`<details><summary><span class="tool">${call.agentId && `${call.agentName} › `}${call.toolName}</span><code>${shortTarget(target)}</code>
<span class="by">${badges(marks)}${decision(call)}${call.rule && ` (${clip(describeRule(call.rule), 60)})`} · <span class="${call.outcome === 'failed' && 'failed'}">${outcomeOf(call)}</span></span></summary>
<div class="by">${notes.filter(Boolean).join(' · ')}</div>${[
    target.length > TARGET_SHOWN && markup`<pre>${revealHidden(target)}</pre>`,
    showsArguments && markup`<pre>${excerpt(JSON.stringify(data.arguments, null, 2) ?? '')}</pre>`,
    result?.diff && markup`<pre>${excerpt(result.diff).split('\n').map(diffLine)}</pre>`,
    (!result?.diff || call.outcome !== 'succeeded') && output && markup`<pre>${output}</pre>`,
  ]}</details>`
}

function bodyOf(step: Step, by: () => string): Markup | undefined | false {
  const { event } = step
  const note = (content: string, tone = ''): Markup =>
    markup`<div class="by">${by()} · <span class="${tone}">${content}</span></div>`
  switch (event.type) {
    case 'user.message_submitted':
      return markup`<div class="prompt"><div class="by">${text.prompt} · ${by()}</div><p>${event.data.content}</p></div>`
    case 'assistant.message_completed':
      return (
        event.data.content.trim() !== '' &&
        markup`<div class="reply"><div class="by">${by()}</div>${fromMarkdown(event.data.content)}</div>`
      )
    case 'tool.called':
      return step.marked && callStep(event, step.marked, step, by())
    case 'subagent.started':
      return note(text.subagent(event.data.agentName))
    case 'run.error':
      return note(`${text.error}: ${event.data.error.message}`, 'failed')
    case 'run.ended':
      return note(text.runEnded[event.data.outcome], event.data.outcome === 'completed' ? '' : 'failed')
    case 'record.erased':
      return note(
        [text.erasure(seqList(event.data.seqs)), event.data.osUser, event.data.reason].filter(Boolean).join(' · '),
      )
    default:
      return undefined
  }
}

/** `by` says who and when. Most events have no place in the report, so it is worked out on demand. */
export function renderStep(step: Step, by: () => string): string {
  const body = bodyOf(step, by)
  return body
    ? markup`<div class="step${step.event.parentId && ' nested'}" id="e${step.seq}">${body}</div>\n`.source
    : ''
}
