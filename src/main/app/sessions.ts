import { dialog } from 'electron'
import { DocketError } from '../../shared/errors.ts'
import { type Mode, MODES } from '../../shared/permissions.ts'
import { revealHidden } from '../../shared/text.ts'
import { sandboxSupport } from '../copilot/sandbox.ts'
import { text as demoText } from '../demo/messages.ts'
import { contentOf, type Prompt, promptOf } from '../session/prompt.ts'
import type { LiveSession } from '../session/session.ts'
import { updateSettings } from '../settings.ts'
import { text as storeText } from '../store/messages.ts'
import type { Desk } from './desk.ts'
import { handle } from './ipc.ts'
import { text } from './messages.ts'

/** Answers once the prompt is on record or in the queue, so that the page can keep its draft until then. */
async function submit(session: LiveSession, prompt: Prompt): Promise<void> {
  contentOf(prompt)
  const recorded = Promise.withResolvers<unknown>()
  const off = session.on('user.message_submitted', recorded.resolve)
  if (session.busy) recorded.resolve(undefined)
  await Promise.race([session.sendPrompt(prompt), recorded.promise]).finally(off)
}

export function registerSessions({ core, page, dialogs, sessions, requests }: Desk): void {
  async function confirmMode(from: Mode, to: Mode, folder: string): Promise<void> {
    if (to === 'read-only' || MODES.indexOf(to) <= MODES.indexOf(from)) return
    await dialogs.requireConfirmation(
      text.modeQuestion[to],
      `${text.modeDetail[to]}\n\n${revealHidden(folder)}`,
      text.useMode,
    )
  }

  async function start(session: LiveSession, prompt: string): Promise<{ sessionId: string }> {
    try {
      await submit(session, promptOf(prompt))
      return { sessionId: session.id }
    } catch (error) {
      await sessions.close(session.id)
      throw error
    }
  }

  handle('sessions.start', async ({ folder, prompt, providerId, model, mode, sandbox }) => {
    await confirmMode('ask', mode, folder)
    const started = await start(
      await sessions.open({ cwd: folder, provider: providerId, model, mode, sandbox }),
      prompt,
    )
    updateSettings({ lastModel: { providerId, model } })
    for (const topic of ['settings', 'folders']) page.changed(topic)
    return started
  })
  handle('sessions.startDemo', async () => start(await sessions.open('demo'), demoText.prompt))
  handle('sessions.prompt', async ({ sessionId, prompt, steer }) =>
    submit(await sessions.resume(sessionId), promptOf(prompt, steer)),
  )
  handle('sessions.stop', async ({ sessionId }) => {
    const session = sessions.find(sessionId)
    if (session?.busy) return session.stop()
    const { status } = await core.store.read.readSession(sessionId)
    if (status === 'running' || status === 'waiting') throw new DocketError('session-owned', storeText.owned)
  })
  handle('sessions.setMode', async ({ sessionId, mode }) => {
    const entry = await core.store.read.readSession(sessionId)
    await confirmMode(entry.mode ?? 'ask', mode, entry.folder ?? '')
    await (await sessions.resume(sessionId)).setMode(mode)
  })
  handle('sessions.inView', ({ sessionId }) => requests.view(sessionId))
  handle('sandbox.support', sandboxSupport)
  handle('folders.pick', async () => {
    const { filePaths } = await dialog.showOpenDialog(page.window, {
      title: text.pickFolder,
      properties: ['openDirectory', 'createDirectory'],
    })
    return filePaths[0] ?? null
  })
}
