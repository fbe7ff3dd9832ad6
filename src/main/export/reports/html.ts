// One page with no script and nothing to fetch.
import { isByCommand, type Tally, TALLY_KINDS, type TallyKind } from '../../../shared/audit/review.ts'
import { describeRecord, verdictOf, describeReview, words } from '../../../shared/audit/words.ts'
import { classLabel } from '../../../shared/decisions.ts'
import { count, locale } from '../../../shared/i18n.ts'
import { type Call, DECISION_CLASSES, MAIN_AGENT } from '../../../shared/views.ts'
import type { Write } from '../output.ts'
import { factsOf, verifyCommand } from './facts.ts'
import { badges, decision, renderStep, shortTarget } from './html-steps.ts'
import { STYLE } from './html-style.ts'
import { Markup, markup } from './markup.ts'
import { text } from './messages.ts'
import type { Report } from './report.ts'
import { stepsOf } from './steps.ts'
import { AGENT_NAMES } from '../../agents/registry.ts'

const ROW_LIMIT = 200

function section<Row>(title: string, rows: Row[], toRow: (row: Row) => Markup, head?: Markup): Markup | false {
  const more = rows.length > ROW_LIMIT && markup`<p class="muted">${text.more(rows.length - ROW_LIMIT)}</p>`
  return (
    rows.length > 0 && markup`<h2>${title}</h2><table>${head}${rows.slice(0, ROW_LIMIT).map(toRow)}</table>${more}\n`
  )
}

const ending = (call: Call, verdict: Markup | string = decision(call)): Markup =>
  markup`<td class="end">${verdict}</td><td class="end"><a href="#e${call.seq}">#${call.seq}</a></td>`

function tallyRow(kind: TallyKind, { name, calls, linesAdded, linesRemoved, last }: Tally): Markup {
  const amount =
    kind === 'file' && linesAdded + linesRemoved > 0
      ? markup`<ins>+${linesAdded}</ins> <del>−${linesRemoved}</del>`
      : calls > 1 && text.times(calls)
  return markup`<tr><td><code>${shortTarget(name)}</code></td><td class="end muted">${amount}</td>${ending(last, isByCommand(kind, last) ? words.byCommand : undefined)}</tr>\n`
}

function totals({ summary, tallies }: Report): Markup {
  const classes = DECISION_CLASSES.filter((name) => name === 'denied' || summary.decisions[name] > 0)
  const figures: [number, string][] = [
    [summary.toolCalls, words.toolCalls(summary.toolCalls)],
    ...classes.map((name): [number, string] => [summary.decisions[name], classLabel(name).toLowerCase()]),
    [tallies.file.length, words.filesChanged(tallies.file.length)],
  ]
  return markup`<div class="totals">${figures.map(([figure, label]) => markup`<div><b>${count(figure)}</b>${label}</div>`)}</div>`
}

function agents(report: Report): Markup | false {
  const cell = (figure: number | null): Markup =>
    markup`<td class="end">${figure === null ? words.unknown : count(figure)}</td>`
  return section(
    words.tokensByAgent,
    [...report.agents.values()],
    ({ name, calls, tokens }) => markup`<tr><td>${name}</td>${[calls, tokens.input, tokens.output].map(cell)}</tr>\n`,
    markup`<tr><th>${words.agent}</th>${[words.calls, words.input, words.output].map((label) => markup`<th class="end">${label}</th>`)}</tr>`,
  )
}

function opening(report: Report): Markup {
  const { summary, record, marked, tallies } = report
  const title = summary.title || text.untitled
  const worthALook = section(
    words.worthALook,
    marked,
    ({ call, marks, review }) =>
      markup`<tr><td>${badges(marks)}<span class="muted">${call.toolName}</span> <code>${shortTarget(call.target)}</code>${review && markup`<div class="muted">${describeReview(review)}</div>`}</td>${ending(call)}</tr>\n`,
  )
  return markup`<!doctype html>
<html lang="${locale()}"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'"><meta name="referrer" content="no-referrer">
<title>${title} · ${text.report}</title><style>${new Markup(STYLE)}</style></head><body>
<header><div class="muted">${text.report}</div><h1>${title}</h1>
<div class="record"><b>${verdictOf(record)}</b> · ${[words.events(record.events), ...describeRecord(record, AGENT_NAMES)].join(' · ')}</div>
<dl>${factsOf(report).map(([label, value]) => markup`<dt>${label}</dt><dd>${value}</dd>`)}</dl></header>
<main>${totals(report)}
${worthALook || markup`<h2>${words.worthALook}</h2><p class="muted">${words.nothingMarked}</p>`}
${TALLY_KINDS.map((kind) => section(words.tally[kind], tallies[kind], (tally) => tallyRow(kind, tally)))}
${agents(report)}<h2>${text.conversation}</h2>\n`
}

export function writeHtml(report: Report, write: Write): void {
  const clock = new Intl.DateTimeFormat(locale(), { timeStyle: 'medium', hourCycle: 'h23' })
  write(opening(report).source)
  for (const step of stepsOf(report)) {
    const { seq, event } = step
    const agent = event.type !== 'user.message_submitted' && report.agents.get(event.parentId ?? MAIN_AGENT)?.name
    write(
      renderStep({ ...step, target: step.marked && report.longTargets.get(step.marked.call.callId) }, () =>
        [agent, clock.format(Date.parse(event.timestamp) || 0), `#${seq}`].filter(Boolean).join(' · '),
      ),
    )
  }
  write(
    markup`</main><footer>${text.notProof}<pre>${verifyCommand(report)}</pre>${words.aboutReceipt}</footer></body></html>\n`
      .source,
  )
}
