import { createInterface } from 'node:readline/promises'
import type { PermissionRequest } from '../../shared/api/requests.ts'
import { describeReason } from '../../shared/reasons.ts'
import { requestBody, requestHeadline } from '../../shared/request-text.ts'
import { revealHidden } from '../../shared/text.ts'
import type { Answer, AskPerson } from '../session/asking.ts'
import { styled } from './output.ts'

function choices({ suggestions }: PermissionRequest): string {
  const rules = revealHidden(suggestions.join(', '))
  const remember = rules ? [`  s  allow ${rules} for this session`, `  p  allow ${rules} in this project`] : []
  return [
    '  y  allow once',
    ...remember,
    '  n  deny; add a reason for the agent after it, as in "n use pnpm"',
    '  q  deny and stop',
  ].join('\n')
}

function answerTo(typed: string, canRemember: boolean): Answer {
  const choice = typed.trim().toLowerCase()
  if (choice === 'y' || choice === 'yes') return { allow: true }
  if (canRemember && (choice === 's' || choice === 'p'))
    return { allow: true, remember: choice === 's' ? 'session' : 'project' }
  return { allow: false, stop: choice === 'q', feedback: /^no?\s+(.+)/i.exec(typed.trim())?.[1] }
}

async function ask(request: PermissionRequest, signal: AbortSignal): Promise<Answer> {
  signal.throwIfAborted()
  const shown = requestBody(request)
  // The margin keeps a command's own lines from passing as Docket's.
  const quoted = shown.replace(/^/gm, '│ ')
  const headline = styled('bold', `Permission: ${requestHeadline(request)}`, process.stderr)
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  try {
    // What was typed before the question appeared is read and dropped here, so that it cannot answer it.
    await new Promise((resolve) => setTimeout(resolve, 50))
    terminal.write(null, { ctrl: true, name: 'u' })
    process.stderr.write(
      `\n${headline}\n${quoted}\n${revealHidden(describeReason(request.reason))}\n${choices(request)}\n`,
    )
    const left = new Promise<string>((resolve) =>
      terminal.once('SIGINT', () => resolve('q')).once('close', () => resolve('q')),
    )
    const typed = await Promise.race([left, terminal.question('Your answer [n]: ', { signal }).catch(() => 'q')])
    return { ...answerTo(typed, request.suggestions.length > 0), via: 'terminal', shown }
  } finally {
    terminal.close()
  }
}

/** Asks on the terminal, one request at a time. */
export function terminalAsker(): AskPerson {
  let previous: Promise<unknown> = Promise.resolve()
  return (request, signal) => {
    const answer = previous.then(() => ask(request, signal))
    previous = answer.catch(() => undefined)
    return answer
  }
}
