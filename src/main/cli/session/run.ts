import { createReadStream } from 'node:fs'
import { basename } from 'node:path'
import { buffer, text as readText } from 'node:stream/consumers'
import { setFlagsFromString } from 'node:v8'
import { nextStepFor } from '../../../shared/run-errors.ts'
import { LARGEST_IMAGE_MB } from '../../agents/live/images.ts'
import { Core } from '../../recorder/core.ts'
import { openSession } from '../../session/open.ts'
import type { SessionOptions } from '../../session/options.ts'
import { promptOf } from '../../session/prompt.ts'
import type { Session } from '../../session/session.ts'
import { printJson, warn } from '../output.ts'
import { showProgress } from './progress.ts'
import { terminalAskers } from './terminal-asker.ts'
import { describeShortfalls } from '../../../shared/shortfalls.ts'
import { DEFAULT_AGENT } from '../../../shared/sources.ts'

export interface RunOptions extends SessionOptions {
  json?: boolean
  plan?: boolean
  image?: string[]
  maxTokens?: number
  maxUsd?: number
  maxMinutes?: number
  stallSeconds?: number
}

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

async function readImage(file: string): Promise<{ name: string; data: Uint8Array }> {
  // One byte over the limit is enough to have it refused.
  return { name: basename(file), data: await buffer(createReadStream(file, { end: LARGEST_IMAGE_MB * 1e6 })) }
}

/** A launched session that stays with its agent also keeps its model, mode and rules. */
async function continuing(core: Core, options: SessionOptions, id: string): Promise<SessionOptions> {
  const { write } = core.store
  if (options.agent !== undefined || !(await write.readLaunch(await write.resolveSessionId(id))))
    return { ...options, continueFrom: id }
  const { forkFromSummary } = await import('../../session/history.ts')
  return { ...options, resume: await forkFromSummary(await openSession(core, { ...options, resume: id })) }
}

export async function runTask(prompt: string, given: RunOptions): Promise<void> {
  // Optimizing the shell's grammar takes far longer than it saves in one run, and the process cannot end before that does.
  setFlagsFromString('--no-wasm-tier-up --no-wasm-dynamic-tiering')
  const { json, plan, image = [], maxTokens, maxUsd, maxMinutes, stallSeconds, continueFrom, ...rest } = given
  const message = promptOf(prompt === '-' ? await readText(process.stdin) : prompt, {
    plan,
    images: await Promise.all(image.map(readImage)),
  })
  const attended = prompt !== '-' && process.stdin.isTTY && process.stderr.isTTY
  const core = new Core()
  const options: SessionOptions = {
    ...rest,
    ...(attended ? terminalAskers() : undefined),
    budget: maxTokens || maxUsd || maxMinutes ? { tokens: maxTokens, usd: maxUsd, minutes: maxMinutes } : undefined,
    stallMs: stallSeconds && stallSeconds * 1000,
  }
  const session = await openSession(core, continueFrom ? await continuing(core, options, continueFrom) : options)
  if (json) session.on('*', printJson)
  else showProgress(session, session.state.launch.agent ?? DEFAULT_AGENT)
  session.on('session.held', ({ data }) => warn(data.problem ?? 'The record can be written again.'))
  stopOnSignals(session)
  try {
    const { outcome, error } = await session.sendPrompt(message)
    if (error) warn(`docket: ${error.message}\n${nextStepFor(error)}`)
    const { worktree } = session.state.launch
    if (worktree && !json) warn(`The work is in ${worktree.path}, on the branch ${worktree.branch}.`)
    const shortfalls = describeShortfalls(await core.store.readAfterWrites.readSession(session.id))
    if (shortfalls && !json) warn(`Session ${session.id} completed, but not cleanly: ${shortfalls}.`)
    else if (!json || outcome !== 'completed') warn(`Session ${session.id} ${outcome}.`)
    process.exitCode = outcome === 'completed' ? 0 : 1
  } finally {
    await session.close()
  }
}
