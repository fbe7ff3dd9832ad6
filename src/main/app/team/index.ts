// Taking in colleagues' sessions, naming their keys, and exporting one's own for them.
import type { evidenceWork } from '../../evidence/work.ts'
import { setKeyName } from '../../evidence/key-names.ts'
import { exportToFolder } from '../../export/many.ts'
import type * as queries from '../../export/queries.ts'
import { onExportThread } from '../../export/thread.ts'
import { onNewThread } from '../../platform/threads/thread.ts'
import { readKeyNames } from '../../store/team.ts'
import { nullIfCancelled } from '../cancelled.ts'
import { choosePath } from '../choose-paths.ts'
import type { AppContext } from '../context.ts'
import { handle } from '../ipc.ts'
import { text } from './messages.ts'

const onEvidenceThread = onNewThread<typeof evidenceWork>('record')

export function registerTeam({ core: { store }, page, jobs }: AppContext): void {
  const { read } = store.with<typeof queries>()
  const chooseFolder = (title: string): Promise<string | null> =>
    choosePath(page.window, { title, properties: ['openDirectory', 'createDirectory'] })
  const showChanges = (): void => page.changed('team', 'sessions', 'ledger', 'usage', 'blame')

  handle('team.signers', () => store.read.listSigners())
  handle('team.choices', ({ signer }) => store.read.readTeamChoices(signer))
  handle('team.name', ({ fingerprint, name }) => {
    setKeyName(store.home, fingerprint, name)
    showChanges()
  })
  handle('team.import', async ({ from, onlyNamed }) => {
    const folder = await chooseFolder(text.choose[from])
    if (folder === null) return null
    const source = from === 'notes' ? { paths: [], repository: folder } : { paths: [folder] }
    const request = { ...source, keys: onlyNamed ? readKeyNames(store.home) : undefined }
    return jobs
      .run(text.importing, (...watch) => onEvidenceThread(store, (work) => work.importTeam(request, ...watch)))
      .catch(nullIfCancelled)
      .finally(showChanges)
  })
  handle('team.exportable', async ({ selection }) => ({
    projects: await read.listProjectsToExport(),
    sessions: (await read.listSessionsToExport(selection)).length,
  }))
  handle('team.export', async ({ selection, format }) => {
    const folder = await chooseFolder(text.chooseOut)
    if (folder === null) return null
    const request = {
      sessionIds: await read.listSessionsToExport(selection),
      folder,
      options: { format },
    }
    return jobs
      .run(text.exporting, (...watch) =>
        onExportThread(store, (work) => exportToFolder(store, work, request, ...watch)),
      )
      .then((failures) => ({ folder, written: request.sessionIds.length - failures.length, failures }), nullIfCancelled)
  })
}
