import { words } from '../../../shared/audit/words.ts'
import { describeKey, replaceKey } from '../../seals/key.ts'
import { print, printJson, warn } from '../output.ts'
import { requireConsent, withStore } from '../running.ts'

export const key = (flags: { replace?: boolean; yes?: boolean; json?: boolean }): Promise<void> =>
  withStore(async (store) => {
    if (flags.replace) {
      const detail = 'Earlier signatures stay valid, but everyone who checks your files needs the new fingerprint.'
      await requireConsent('Replace the signing key?', detail, flags)
      await replaceKey(store)
    }
    const info = await describeKey(store)
    if (flags.json) return printJson(info)
    print(info.fingerprint)
    warn(info.path ? words.keyInFile(info.path) : words.keyInKeychain)
  })
