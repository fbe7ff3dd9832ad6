import type { History, ImportMode, ImportTotals, ImportUpdate } from '../../shared/import.ts'
import type { Connection } from '../store/connection.ts'
import { tuneForImport } from './queries.ts'
import { openDatabase } from '../store/open.ts'
import type { Cancellation } from '../platform/threads/protocol.ts'
import { findHistories, historyFolders } from './histories.ts'
import { mayNeedRereading } from './reader-versions.ts'
import { importPaths, rereadOutdated } from './run.ts'
import { type News, readShare, type Share } from './second-thread.ts'
import type { SigningKey } from '../chain/signature.ts'

type Listener = (updates: ImportUpdate[]) => void

/** A message to another thread costs more than a short log's share of a commit, so each turn sends one. */
async function inBundles<Update, Result>(
  listener: (updates: Update[]) => void,
  work: (onUpdate: (update: Update) => void) => Promise<Result>,
): Promise<Result> {
  const updates: Update[] = []
  const send = (): unknown => updates.length > 0 && listener(updates.splice(0))
  return work((update) => updates.push(update) === 1 && setImmediate(send)).finally(send)
}

/** All that an import does on its connection, which opens on first use. */
export class ImportWork {
  readonly #home: string
  #connection?: Connection

  constructor(home: string) {
    this.#home = home
  }

  get db(): Connection {
    return (this.#connection ??= tuneForImport(openDatabase(this.#home)))
  }

  readonly call = {
    importPaths: (
      paths: string[],
      mode: ImportMode,
      listener: Listener,
      signal: Cancellation,
      key: SigningKey | undefined,
    ): Promise<ImportTotals> => inBundles(listener, (tell) => importPaths(this.db, paths, mode, tell, signal, key)),
    rereadOutdated: (listener: Listener, signal: Cancellation, key: SigningKey | undefined): Promise<ImportTotals> =>
      inBundles(listener, (tell) => rereadOutdated(this.db, tell, signal, key)),
    readShare: (share: Share, listener: (news: News[]) => void, signal: Cancellation): Promise<void> =>
      inBundles(listener, (tell) => readShare(this.db, share, tell, signal)),
    mayNeedRereading: async (): Promise<boolean> => mayNeedRereading(this.db),
    findHistories: (): Promise<History[]> => findHistories(this.db),
    historyFolders,
  }

  async close(): Promise<void> {
    this.#connection?.close()
  }
}

export type ImportFunctions = ImportWork['call']
