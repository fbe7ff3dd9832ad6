// The check's Markdown summary, for a pull request.
import { count, plural } from '../../../shared/i18n.ts'
import { oneLine, revealHidden } from '../../../shared/text.ts'
import type { CommitCheck } from './check.ts'
import { NOTES_REF } from './commits.ts'
import { type KeyNames, signerLabel } from './keys.ts'

const MOST_ROWS = 50

/** Text from a commit or a note goes in a code span, where it cannot link, load an image or mention someone. */
const code = (text: string, limit = 60): string =>
  text.trim() && `\`${revealHidden(oneLine(text, limit)).replaceAll('`', "'").replaceAll('|', '¦')}\``

function row({ commit, subject, evidence, findings, problem }: CommitCheck, keys?: KeyNames): string {
  const sessions = evidence.map(({ sessionId, agent, calls, sealedLate, accepted }) =>
    [
      `${code(sessionId.slice(0, 8))} ${code(agent)}`,
      plural(calls, 'call'),
      ...(sealedLate ? ['partly signed late'] : []),
      ...(accepted ? ['accepted after a loss'] : []),
    ].join(', '),
  )
  const cells = [
    `${commit.slice(0, 8)} ${code(subject)}`,
    problem ? `**Fails:** ${problem.code}` : 'Passes',
    sessions.join('<br>'),
    [...new Set(evidence.map(({ fingerprint }) => code(signerLabel(fingerprint, keys))))].join(', '),
    findings.map((finding) => code(finding)).join(', '),
  ]
  return `| ${cells.join(' | ')} |`
}

export function summarise(checks: CommitCheck[], keys?: KeyNames): string {
  const failed = checks.filter(({ ok }) => !ok)
  const passed = checks.filter(({ ok, sessions }) => ok && sessions.length > 0)
  const listed = [...failed, ...passed]
  const others = checks.length - listed.length
  const all = plural(checks.length, 'commit')
  const paragraphs = [
    failed.length > 0 ? `### Docket: ${count(failed.length)} of ${all} failed` : `### Docket: ${all} passed`,
    listed.length > 0 &&
      [
        '| Commit | Result | Sessions | Signed by | Findings |',
        '| --- | --- | --- | --- | --- |',
        ...listed.slice(0, MOST_ROWS).map((check) => row(check, keys)),
      ].join('\n'),
    listed.length > MOST_ROWS && `${plural(listed.length - MOST_ROWS, 'more commit')} with sessions: see \`--json\`.`,
    failed
      .slice(0, MOST_ROWS)
      .map(({ commit, problem }) => `- ${commit.slice(0, 8)}: ${problem?.reason}`)
      .join('\n'),
    failed.some(({ problem }) => problem?.code === 'missing') &&
      `The author adds evidence with \`docket attest\`, and pushes \`${NOTES_REF}\`. A clone gets it with \`git fetch origin ${NOTES_REF}:${NOTES_REF}\`.`,
    others > 0 && `${plural(others, 'commit')} named no session and had no evidence.`,
    !keys &&
      listed.length > 0 &&
      '**The signers were not checked.** Anyone can sign with a key of their own: list yours with `--key` or `--keys`.',
  ]
  return paragraphs.filter(Boolean).join('\n\n')
}
