import { existsSync } from 'node:fs'
import type { Connection } from '../store/connection.ts'
import { LAST_SEQ } from '../store/keys.ts'
import {
  emptyJournal,
  indexFile,
  isDamage,
  openIndex,
  type Place,
  removeIndex,
  ROW_ID,
  rowIdOf,
  shardOf,
  wordTable,
  writeIndex,
} from './index-file.ts'

/** Takes a session's entries, or only those of some events, out of an open index. */
export function dropEntries(index: Connection, session: number, seqs?: number[]): void {
  const place = index.get<Place>('SELECT slot, base, dense FROM indexed WHERE session = ?', session)
  if (!place) return
  const table = wordTable(shardOf(session))
  if (seqs) {
    for (const seq of seqs) index.run(`DELETE FROM ${table} WHERE rowid = ${ROW_ID}`, rowIdOf(place, seq))
  } else {
    const remove = `DELETE FROM ${table} WHERE rowid > ${ROW_ID} AND rowid <= ${ROW_ID}`
    index.run(remove, 0, place.base, 0, place.base + place.dense)
    index.run(remove, place.slot, 0, place.slot, LAST_SEQ)
    index.run('DELETE FROM indexed WHERE session = ?', session)
  }
  // A deletion only hides the words. This rewrites the table without them, and the freed pages are zeroed.
  index.run(`INSERT INTO ${table} (${table}) VALUES ('optimize')`)
}

/**
 * Removes the words of a session, or of some of its events, from the index file for good. Call it once the events
 * are gone from the store, or the indexer may read them again.
 */
export function forgetInSearchIndex(home: string, sessionKey: number, seqs?: number[]): void {
  if (!existsSync(indexFile(home))) return
  try {
    const index = openIndex(home)
    try {
      writeIndex(index, () => dropEntries(index, sessionKey, seqs))
      emptyJournal(index)
    } finally {
      index.close()
    }
  } catch (error) {
    if (!isDamage(error)) throw error
    removeIndex(home)
  }
}
