// For a pull request, where a text from a model or a log must not pass for the report's own, load an image or mention anyone.
import MarkdownIt from 'markdown-it'
import { isByCommand, type MarkedCall } from '../../../shared/audit/review.ts'
import { describeRecord, verdictOf, describeReview, words } from '../../../shared/audit/words.ts'
import { classLabel, decisionLabel } from '../../../shared/decisions.ts'
import { count } from '../../../shared/i18n.ts'
import { oneLine, revealHidden } from '../../../shared/text.ts'
import { DECISION_CLASSES } from '../../../shared/views.ts'
import type { Write } from '../output.ts'
import { factsOf, outcomeOf, verifyCommand } from './facts.ts'
import { text } from './messages.ts'
import type { Report } from './report.ts'
import { AGENT_NAMES } from '../../agents/registry.ts'

const ROW_LIMIT = 100

const parser = new MarkdownIt({ html: true })

const fenceFor = (content: string, least: number): string =>
  '`'.repeat((content.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least))

function code(value: string): string {
  const line = revealHidden(oneLine(value, 300))
  const fence = fenceFor(line, 1)
  return line && (fence === '`' ? `\`${line}\`` : `${fence} ${line} ${fence}`)
}

/** Mentions, and words such as "fixes #1", act on their own in a pull request. */
const ACTS = /[@#]\w|\[\^|:\/\//

function isHarmless(markdown: string): boolean {
  const environment: { references?: object } = {}
  const tokens = parser.parse(markdown, environment as never).flatMap((token) => token.children ?? token)
  const acts = tokens.some(
    ({ type, content }) => /^(html|image|link)/.test(type) || (type === 'text' && ACTS.test(content)),
  )
  return !acts && !environment.references
}

function quote(content: string, isPlain: (content: string) => boolean): string {
  const lines = content.trim().replace(/\r\n?/g, '\n')
  const fence = fenceFor(lines, 3)
  const quoted = `> ${lines.replaceAll('\n', '\n> ')}`
  return isPlain(quoted) ? quoted : `${fence}text\n${lines}\n${fence}`
}

const hasNoMarkup = (quoted: string): boolean => !/[\\`*_[<&|~$]|^> [\s#>=+-]/m.test(quoted) && !ACTS.test(quoted)

function table(header: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replace(/(\\*)\|/g, '$1$1\\|')).join(' | ')} |`
  const lines = [header, header.map(() => '---'), ...rows.slice(0, ROW_LIMIT)].map(line)
  return lines.join('\n') + (rows.length > ROW_LIMIT ? `\n\n${text.more(rows.length - ROW_LIMIT)}` : '')
}

const callRow = ({ call, marks, review }: MarkedCall): string[] => [
  String(call.seq),
  `${code(call.toolName)} ${code(call.target)}`,
  code(call.agentName),
  `${decisionLabel(call)} ${code(call.rule ?? '')}`.trim(),
  outcomeOf(call),
  marks.map((mark) => words.mark[mark]).join(', ') + (review ? ` ${code(describeReview(review))}` : ''),
]

function* decisions({ summary, calls, marked }: Report): Generator<string> {
  yield `## ${text.decisions}`
  const totals = DECISION_CLASSES.filter((name) => summary.decisions[name] > 0)
  yield [
    `${count(summary.toolCalls)} ${words.toolCalls(summary.toolCalls)}`,
    ...totals.map((name) => `${classLabel(name)}: ${count(summary.decisions[name])}`),
  ].join(' · ')
  const all = [...calls.values()]
  const notable = [...marked, ...all.filter(({ call, marks }) => marks.length === 0 && call.by === 'user')]
  if (notable.length > 0)
    yield table(
      [text.event, text.action, words.agent, text.decision, text.result, words.worthALook],
      notable.map(callRow),
    )
  const byRule = Map.groupBy(
    all.filter(({ call }) => call.verdict === 'allowed' && call.by === 'rule'),
    ({ call }) => call.rule ?? '',
  )
  if (byRule.size > 0)
    yield table(
      [classLabel('allowed-by-rule'), words.calls],
      Array.from(byRule, ([rule, uses]) => [code(rule), count(uses.length)]),
    )
}

function* conversation({ exchanges }: Report): Generator<string> {
  yield `## ${text.conversation}`
  for (const { type, data } of exchanges) {
    if (type === 'user.message_submitted') yield `**${text.prompt}**\n\n${quote(data.content, hasNoMarkup)}`
    if (type === 'assistant.message_completed') yield `**${text.reply}**\n\n${quote(data.content, isHarmless)}`
    if (type === 'run.ended' && data.outcome !== 'completed') yield `**${text.runEnded[data.outcome]}**`
  }
}

function* blocks(report: Report): Generator<string> {
  const { summary, record, tallies } = report
  yield `# ${text.report}: ${code(summary.title) || text.untitled}`
  yield `**${verdictOf(record)}** · ${[words.events(record.events), ...describeRecord(record, AGENT_NAMES)].join(' · ')}`
  yield factsOf(report)
    .map(([label, value]) => `- ${label}: ${code(value)}`)
    .join('\n')
  yield* conversation(report)
  yield* decisions(report)
  if (tallies.file.length > 0) {
    const rows = tallies.file.map((file) => [
      code(file.name),
      `+${file.linesAdded} −${file.linesRemoved}`,
      isByCommand('file', file.last) ? words.byCommand : decisionLabel(file.last),
    ])
    yield `## ${words.tally.file}\n\n${table([words.tally.file, '±', text.decision], rows)}`
  }
  yield `## ${text.receipt}\n\n${words.aboutReceipt}\n\n${text.notProof}\n\n\`\`\`sh\n${verifyCommand(report)}\n\`\`\``
}

export function writeMarkdown(report: Report, write: Write): void {
  let gap = ''
  for (const block of blocks(report)) {
    write(`${gap}${block}\n`)
    gap = '\n'
  }
}
