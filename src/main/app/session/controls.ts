import { safeLabel } from '../../../shared/request-text.ts'
import { DEFAULT_AGENT } from '../../../shared/sources.ts'
import type { AppContext } from '../context.ts'
import { handle } from '../ipc.ts'
import { text } from './messages.ts'
import { registerQuestions } from './questions.ts'

const NAMES_SHOWN = 10

// Loaded on first use, so that the window opens without them.
const changes = (): Promise<typeof import('../../session/commit.ts')> => import('../../session/commit.ts')
const list = (): Promise<typeof import('../../changes/change-list.ts')> => import('../../changes/change-list.ts')
const revert = (): Promise<typeof import('../../session/revert.ts')> => import('../../session/revert.ts')
const history = (): Promise<typeof import('../../session/history.ts')> => import('../../session/history.ts')

function listed(names: string[]): string {
  const rest = names.length - NAMES_SHOWN
  return [
    ...names.slice(0, NAMES_SHOWN).map((name) => safeLabel(name, 70)),
    ...(rest > 0 ? [text.more(rest)] : []),
  ].join('\n')
}

export function registerSessionControls(context: AppContext): void {
  const { core, dialogs, sessions } = context
  registerQuestions(context)
  handle('files.suggest', async ({ folder, query }) =>
    (await import('../../git/file-names.ts')).suggestFiles(folder, query),
  )

  sessions.onBackground = () => context.page.changed('background')
  handle('background.list', ({ sessionId }) => sessions.find(sessionId)?.background ?? [])
  handle('background.end', ({ sessionId, processId }) => sessions.find(sessionId)?.endBackground(processId))
  handle('slash.list', async ({ agent, folder }) => {
    const commands = await (await import('../../session/slash-commands.ts')).slashCommands(agent, folder)
    return commands.map(({ name, description }) => ({ name, description }))
  })
  handle('images.get', async ({ sessionId, sha256 }) =>
    (await import('../../session/images.ts')).readImage(core.store.home, sessionId, sha256),
  )
  handle('model.get', async ({ sessionId }) => {
    const { agent = DEFAULT_AGENT, endpoint, demo } = (await core.store.read.readLaunch(sessionId)) ?? {}
    return demo ? null : { providerId: endpoint ? endpoint.id : agent }
  })
  handle('model.set', async ({ sessionId, model }) => (await sessions.resume(sessionId)).setModel(model))

  handle('calls.byId', ({ sessionId, callIds }) => core.store.read.readCallsById(sessionId, callIds))
  handle('changes.list', async ({ sessionId, limit }) => (await list()).listChanges(core.store, sessionId, limit))
  handle('diffs.get', async ({ sessionId, version }) => (await list()).diffOf(core.store, sessionId, version))
  handle('changes.preview', async ({ sessionId, path }) =>
    (await revert()).previewRevert(await sessions.resume(sessionId), path),
  )
  handle('changes.revert', async ({ sessionId, files }) =>
    (await revert()).revertFiles(await sessions.resume(sessionId), files),
  )
  handle('changes.undo', async ({ sessionId, seq }) =>
    (await revert()).undoRevert(await sessions.resume(sessionId), seq),
  )
  handle('changes.commit', async ({ sessionId, message, paths }) => {
    if (
      !(await dialogs.confirm(
        text.commitQuestion(paths.length),
        `${listed(paths)}\n\n${text.commitDetail}`,
        text.commit,
      ))
    )
      return null
    return (await changes()).commitChanges(await sessions.resume(sessionId), message, paths)
  })
  handle('changes.removeWorktree', async ({ sessionId }) =>
    (await import('./worktree.ts')).removeAfterAsking(await sessions.resume(sessionId), dialogs),
  )

  handle('history.preview', async ({ sessionId, seq }) =>
    (await history()).previewRewind(await sessions.resume(sessionId), seq),
  )
  handle('history.rewind', async ({ sessionId, seq, files }) =>
    (await history()).rewind(await sessions.resume(sessionId), seq, files),
  )
  handle('history.fork', async ({ sessionId, seq }) => {
    const [{ fork, forkFromSummary }, session] = await Promise.all([history(), sessions.resume(sessionId)])
    return { sessionId: await (seq === undefined ? forkFromSummary(session) : fork(session, seq)) }
  })
  handle('history.compact', async ({ sessionId }) => (await sessions.resume(sessionId)).compact())
}
