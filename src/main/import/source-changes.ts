import { type DocketEvent, newEvent } from '../../shared/events/index.ts'
import { maskEvent } from '../secrets/mask.ts'
import { appendEvents } from '../store/append.ts'
import type { Connection } from '../store/connection.ts'
import { packState, readCheckpoint, saveLog } from './queries.ts'
import { shortHash } from '../agents/logs/format.ts'
import type { Log, LogFile } from './log.ts'

export const changeNote = (file: LogFile, change: 'rewound' | 'deleted'): DocketEvent => ({
  ...maskEvent(newEvent('import.source_changed', { file: file.path, change })),
  // The id comes from the change, so two imports that notice it store one note.
  id: `${change}:${shortHash(`${file.path} ${file.mark} ${file.version?.modifiedAt}`)}`,
})

/** Marks the files as gone. Unless they were only moved, the session gets a note. Returns how many it got. */
export function noteMissing(db: Connection, sessionId: string, log: Log, gone: LogFile[], moved: boolean): number {
  return db.write(() => {
    const { files, state } = readCheckpoint(db, log.path)
    if (!files) return 0
    for (const file of files) file.missing ||= gone.some(({ path }) => path === file.path)
    const notes = moved ? [] : gone.map((file) => changeNote(file, 'deleted'))
    const seqs = appendEvents(db, sessionId, notes)
    saveLog(db, sessionId, { ...log, files }, packState(state))
    return seqs.filter((seq) => seq !== null).length
  })
}
