import { text as readText } from 'node:stream/consumers'
import { nextStepFor } from '../../shared/run-errors.ts'
import { Core } from '../session/core.ts'
import { openSession } from '../session/open.ts'
import type { SessionOptions } from '../session/options.ts'
import { promptOf } from '../session/prompt.ts'
import type { Session } from '../session/session.ts'
import { printJson, warn } from './output.ts'
import { showProgress } from './progress.ts'
import { terminalAsker } from './terminal-asker.ts'

export type RunOptions = SessionOptions & { json?: boolean }

/** A terminal and a launcher can each deliver the same key press. */
const SAME_SIGNAL_MS = 500

/** The first signal stops the run in good order; a later one gives up waiting. */
function stopOnSignals(session: Session): void {
  let firstAt: number | undefined
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => {
      firstAt ??= Date.now()
      if (Date.now() - firstAt > SAME_SIGNAL_MS) process.exit(1)
      void session.close()
    })
  }
}

export async function runTask(prompt: string, { json, ...options }: RunOptions): Promise<void> {
  const content = prompt === '-' ? await readText(process.stdin) : prompt
  const attended = prompt !== '-' && process.stdin.isTTY && process.stderr.isTTY
  const session = await openSession(new Core(), {
    ...options,
    onPermissionRequest: attended ? terminalAsker() : undefined,
  })
  if (json) session.on('*', printJson)
  else showProgress(session)
  session.on('session.held', ({ data }) => warn(data.problem ?? 'The record can be written again.'))
  stopOnSignals(session)
  try {
    const { outcome, error } = await session.sendPrompt(promptOf(content))
    if (error) warn(`docket: ${error.message}\n${nextStepFor(error)}`)
    if (!json || outcome !== 'completed') warn(`Session ${session.id} ${outcome}.`)
    process.exitCode = outcome === 'completed' ? 0 : 1
  } finally {
    await session.close()
  }
}
