import { DocketError } from '../../../shared/errors.ts'
import { isUnderWay } from '../../../shared/views.ts'
import { launcherOf } from '../../agents/launchable.ts'
import { promptOf } from '../../session/prompt.ts'
import { text as storeText } from '../../store/messages.ts'
import { choosePath } from '../choose-paths.ts'
import type { AppContext } from '../context.ts'
import { handle } from '../ipc.ts'
import { text } from '../messages.ts'
import { registerLaunchers } from './launchers.ts'
import { PromptQueue } from './prompt-queue.ts'
import { chooseMode, registerStarting } from './starting.ts'
import { registerTrials } from './trials.ts'

export function registerSessions(context: AppContext): void {
  const { core, page, sessions, requests } = context
  const queue = new PromptQueue(page, core.store.home)
  registerStarting(context, queue)
  registerLaunchers(context)
  registerTrials(context)

  handle('sessions.prompt', async ({ sessionId, prompt, ...more }) =>
    queue.submit(await sessions.resume(sessionId), promptOf(prompt, more)),
  )
  handle('sessions.stop', async ({ sessionId }) => {
    const session = sessions.find(sessionId)
    const wasBusy = session?.busy
    // A run that is winding up is waited for, so that its status below is the last.
    await session?.stop()
    if (wasBusy || session?.busy) return
    const { status } = await core.store.read.readSession(sessionId)
    if (isUnderWay(status)) throw new DocketError('session-owned', storeText.owned)
  })
  handle('sessions.setMode', async ({ sessionId, mode }) => {
    const entry = await core.store.read.readSession(sessionId)
    const session = await sessions.resume(sessionId)
    await chooseMode(context, session.state.launch.project, mode, entry.mode ?? 'ask')
    await session.setMode(mode)
  })
  handle('sessions.inView', ({ sessionId }) => requests.view(sessionId))
  handle('sandbox.support', async () => (await launcherOf()).sandboxSupport?.() ?? { enabled: false })
  handle('folders.pick', () =>
    choosePath(page.window, {
      title: text.pickFolder,
      properties: ['openDirectory', 'createDirectory'],
    }),
  )
}
