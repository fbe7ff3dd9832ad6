// Exporting sessions, and opening audit files.
import { basename, dirname, join } from 'node:path'
import { app, dialog } from 'electron'
import { EXPORT_ENDINGS } from '../../../shared/audit/record.ts'
import { clip } from '../../../shared/text.ts'
import type * as queries from '../../export/queries.ts'
import { exportToFile, onExportThread } from '../../export/thread.ts'
import type { Watch } from '../../platform/progress.ts'
import type { AppContext } from '../context.ts'
import { handle } from '../ipc.ts'
import { nullIfCancelled } from '../cancelled.ts'
import { text } from './messages.ts'

const fileName = (title: string): string =>
  clip(title, 50)
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join('-') ?? 'session'

export function registerExport({ core: { store }, page, jobs }: AppContext): void {
  const { read, write } = store.with<typeof queries>()
  let lastFolder: string | undefined

  async function save(
    name: string,
    produce: (path: string, ...watch: Watch) => Promise<unknown>,
  ): Promise<{ path: string } | null> {
    const { canceled, filePath: path } = await dialog.showSaveDialog(page.window, {
      title: text.exportTitle,
      defaultPath: join(lastFolder ?? app.getPath('downloads'), name),
      properties: ['createDirectory', 'showOverwriteConfirmation'],
    })
    if (canceled) return null
    lastFolder = dirname(path)
    return jobs
      .run(text.exporting(basename(path)), (...watch) => produce(path, ...watch))
      .then(() => ({ path }), nullIfCancelled)
  }

  handle('audit.export', async ({ sessionId, format }) => {
    const [{ title }, { withhold }] = await Promise.all([
      store.read.readSession(sessionId),
      read.readWithholding(sessionId),
    ])
    // The title may be the start of a withheld prompt.
    return save(`${fileName(withhold.length > 0 ? '' : title)}.${EXPORT_ENDINGS[format]}`, (path, ...watch) =>
      exportToFile(store, sessionId, { format }, path, ...watch),
    )
  })
  handle('withheld.get', ({ sessionId }) => read.readWithholding(sessionId))
  handle('withheld.change', async (change) => {
    await write.changeWithholding(change)
    page.changed('withheld')
  })
  handle('ledger.export', ({ filter }) =>
    save('ledger.csv', (path, ...watch) => onExportThread(store, (work) => work.exportLedger(filter, path, ...watch))),
  )
}
