import type { DeviceCode } from '../../../shared/api/integrations.ts'
import { updateSettings } from '../../settings.ts'
import type { Desk } from '../desk.ts'
import { handle } from '../ipc.ts'

const account = () => import('../../copilot/account.ts')
const signIn = () => import('../../copilot/sign-in.ts')

export function registerAccount({ page, onQuit }: Desk): void {
  let flow: { cancel: AbortController; done: Promise<void> } | undefined

  function changed(): void {
    for (const topic of ['account', 'settings', 'models']) page.changed(topic)
  }
  async function cancel(): Promise<void> {
    flow?.cancel.abort()
    await flow?.done.catch(() => undefined)
  }

  handle('account.get', async () => (await account()).currentAccount())
  handle('account.signInWithToken', async ({ token }) => {
    await (await signIn()).signInWithToken(token)
    changed()
  })
  handle('account.beginSignIn', async () => {
    const { signInWithCode } = await signIn()
    flow?.cancel.abort()
    const code = Promise.withResolvers<DeviceCode | null>()
    const controller = new AbortController()
    flow = { cancel: controller, done: signInWithCode(code.resolve, controller.signal).then(changed) }
    flow.done.then(() => code.resolve(null), code.reject)
    return code.promise
  })
  handle('account.finishSignIn', () => flow?.done)
  handle('account.cancelSignIn', cancel)
  handle('account.signOut', async () => {
    await (await account()).signOut()
    changed()
  })
  handle('account.borrowLogin', () => {
    updateSettings({ borrowLogin: true })
    changed()
  })
  onQuit(cancel)
}
