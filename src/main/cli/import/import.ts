import { setFlagsFromString } from 'node:v8'
import { DocketError, messageOf } from '../../../shared/errors.ts'
import type { FileReport, ImportedSession, ImportTotals, ImportUpdate } from '../../../shared/import.ts'
import { Importer } from '../../import/importer.ts'
import { ImportWork } from '../../import/work.ts'
import { dataFolder } from '../../platform/paths.ts'
import { Indexer } from '../../search/indexer.ts'
import { jsonLine, print, showStatusLine, terminalSafe, warn } from '../output.ts'
import { isIndexed } from '../../search/searcher.ts'
import { Store } from '../../store/store.ts'
import { plural } from '../../../shared/i18n.ts'

export interface ImportOptions {
  all?: boolean
  watch?: boolean
  json?: boolean
}

const LINES_NAMED = 20
/** Each round of indexing writes a segment, and many small ones have to be merged. */
const GATHER_MS = 1000

function damageNote({ path, damagedLines }: FileReport): string[] {
  const more = damagedLines.length > LINES_NAMED ? ` and ${damagedLines.length - LINES_NAMED} more` : ''
  const lines = `${damagedLines.length === 1 ? 'line' : 'lines'} ${damagedLines.slice(0, LINES_NAMED).join(', ')}${more}`
  return damagedLines.length > 0 ? [`  damaged: ${lines} of ${path}`] : []
}

function describe(session: ImportedSession): string {
  const { id, source, added, path, subagentFiles = [], sourceChanged } = session
  return [
    `${id}  ${source.padEnd(7)}  ${(added === 0 ? 'nothing new' : `+${plural(added, 'event')}`).padStart(14)}  ${path}`,
    ...[session, ...subagentFiles].flatMap(damageNote),
    ...(sourceChanged ? [`  The source was ${sourceChanged}; Docket keeps its copy.`] : []),
  ].join('\n')
}

const summary = ({ sessions, added, damagedLines, problems, cancelled }: ImportTotals): string =>
  [
    `${cancelled ? 'Stopped after ' : ''}${plural(sessions, 'session')}, ${plural(added, 'new event')}.`,
    damagedLines > 0 ? `${plural(damagedLines, 'damaged line')} kept.` : '',
    problems > 0 ? `${plural(problems, 'path')} not imported.` : '',
    cancelled ? 'Import again to go on.' : '',
  ]
    .filter(Boolean)
    .join(' ')

export async function importLogs(given: string[], { all, watch, json }: ImportOptions): Promise<void> {
  if (given.includes('') || (given.length === 0 && !all))
    throw new DocketError('usage', "Name a file or folder to import, or add --all for each agent's own history.")
  // For the threads that start from here on. Each would grow to about 100 MB of room for new objects, to little gain.
  setFlagsFromString('--max-semi-space-size=4')
  const [store, work] = [new Store(dataFolder()), new ImportWork(dataFolder())]
  const [importer, indexer, stop] = [
    // Nothing else waits for this thread, and starting another would double the time of a look that finds nothing.
    new Importer(store, work),
    new Indexer(dataFolder()),
    new AbortController(),
  ]
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort())
  let failed = false
  let indexing: NodeJS.Timeout | undefined
  const lines: string[] = []

  function index(): void {
    indexing = undefined
    // The store's thread is needed only to make the first key, and would keep its memory to the end.
    void store.close()
    // A failure here recurs in the final call, which reports it.
    indexer.catchUp().catch(() => undefined)
  }

  function printLines(): void {
    showStatusLine('')
    if (lines.length > 0) print(lines.splice(0).join('\n'))
  }

  function hear(update: ImportUpdate): void {
    if (update.type === 'progress') {
      indexing ??= setTimeout(index, GATHER_MS)
      return showStatusLine(`Importing… ${Math.floor((100 * update.doneBytes) / (update.totalBytes || 1))}%`)
    }
    if (update.type === 'session') {
      // A whole history has thousands of sessions with nothing new.
      if (!json && all && given.length === 0 && update.session.added === 0) return
      // Sessions are told of many at a time, and so take one write.
      if (lines.length === 0) queueMicrotask(printLines)
      return void lines.push(json ? jsonLine(update.session) : terminalSafe(describe(update.session)))
    }
    printLines()
    failed ||= !update.problem.harmless
    warn(`docket: ${update.problem.message}`)
  }

  try {
    const folders = all ? await importer.historyFolders() : []
    const runs: ImportTotals[] = []
    if (given.length > 0) runs.push(await importer.import(given, 'named', hear, stop.signal))
    if (all) runs.push(await importer.import(folders, 'histories', hear, stop.signal))
    if (!stop.signal.aborted) await importer.reread(() => undefined, stop.signal)
    showStatusLine('')
    if (!json || stop.signal.aborted) for (const totals of runs) warn(summary(totals))
    const isEmpty = runs.every(({ sessions }) => sessions === 0)
    if (all && isEmpty) warn(`No logs were found in ${folders.join(', ')}.`)
    if (failed || stop.signal.aborted || (isEmpty && !all)) process.exitCode = 1
    if (watch && !stop.signal.aborted) {
      process.exitCode = 0
      warn('Watching for changes. Press Ctrl+C to stop.')
      await importer.watch([...given, ...folders], hear, stop.signal)
    }
    if (!stop.signal.aborted && !isIndexed(work.db))
      await indexer.catchUp().catch((error: unknown) => warn(`docket: The search index is behind: ${messageOf(error)}`))
  } finally {
    clearTimeout(indexing)
    await Promise.all([importer.close(), indexer.close()])
  }
}
