// Restoring a backup, and accepting what that, or anything else, has taken from sealed records.
import type { Verification } from '../../../shared/audit/record.ts'
import { DocketError } from '../../../shared/errors.ts'
import { plural } from '../../../shared/i18n.ts'
import { loadSigningKey, ownKeys } from '../../seals/key.ts'
import { text } from '../../chain/verify/messages.ts'
import { acceptAndSeal } from '../../audit/thread.ts'
import { reapplyRemovals } from '../../erase/thread.ts'
import { dataFolder } from '../../platform/paths.ts'
import { replaceDatabase } from '../../upkeep/restore.ts'
import { Store } from '../../store/store.ts'
import { terminalSafe, jsonLine, print, printAll, printJson, warn } from '../output.ts'
import { requireConsent, withProgress, withRecordThread } from '../running.ts'

export interface AcceptFlags {
  all?: boolean
  reason?: string
  yes?: boolean
  json?: boolean
}

const idsOf = (records: Verification[]): string[] => records.flatMap(({ sessionId }) => sessionId ?? [])

const isMissing = ({ problem }: Verification): boolean => problem?.code === 'missing-session'

export async function accept(id: string | undefined, flags: AcceptFlags): Promise<void> {
  if ((id === undefined) === !flags.all) throw new DocketError('usage', 'Give a session’s id, or --all.')
  await withRecordThread(async (store, work) => {
    const records = await withProgress('Verifying', async (...watch) =>
      id === undefined
        ? work.listAcceptable(...watch)
        : [await work.verify(await store.read.resolveStoredOrMissing(id), {}, ...watch)].filter(({ ok }) => !ok),
    )
    if (records.length === 0) return warn('There is nothing to accept.')
    for (const { sessionId, problem } of records) warn(`${sessionId}  ${problem?.reason}`)
    await requireConsent(text.confirmAccept(records.length), text.acceptDetail, flags)
    await acceptAndSeal(store, idsOf(records), flags.reason)
    await printAll(
      records.map(({ sessionId, problem }) =>
        flags.json ? jsonLine({ sessionId, problem: problem?.code }) : terminalSafe(`Accepted ${sessionId}`),
      ),
    )
  })
}

const RESTORE_DETAIL =
  'What was recorded since the backup leaves the database, which is kept among the backups. Each session that loses events gets a note of that on record. Erasures and deletions hold.'

/** Erasing again needs the key, so a restore without it would leave erased text in the database. */
async function requireKey(home: string): Promise<void> {
  if (ownKeys(home).length === 0) return
  const store = new Store(home)
  await loadSigningKey(store).finally(() => store.close())
}

export async function restore(backup: string, flags: Pick<AcceptFlags, 'yes' | 'json'>): Promise<void> {
  await requireConsent(`Restore ${backup}?`, RESTORE_DETAIL, flags)
  await requireKey(dataFolder())
  const previous = replaceDatabase(dataFolder(), backup)
  await withRecordThread(async (store, work) => {
    const short = await work.listAcceptable()
    // Only a seal shows that a backup's events are those that were recorded, so the rest are left to a closer look.
    const [sealed, left] = [
      short.filter(({ unsealed }) => unsealed === 0),
      short.filter(({ unsealed }) => unsealed > 0),
    ]
    await acceptAndSeal(store, idsOf(sealed), 'Restored from a backup')
    for (const line of await reapplyRemovals(store)) warn(line)
    const [accepted, lost] = [idsOf(sealed.filter((each) => !isMissing(each))), idsOf(sealed.filter(isMissing))]
    if (flags.json) return printJson({ restored: backup, previous, accepted, lost, notAccepted: idsOf(left) })
    print(terminalSafe(`Restored ${backup}.`))
    if (accepted.length > 0) print(`${plural(accepted.length, 'session')} went back, with a note on record.`)
    if (lost.length > 0)
      print(`The backup lacks ${plural(lost.length, 'later session')}. "docket verify --all" names them.`)
    for (const id of idsOf(left))
      warn(`${id} ends in events that no signature covers. Look at it, then run "docket accept ${id}".`)
    if (previous) print(terminalSafe(`The database that was here is now ${previous}.`))
  })
}
