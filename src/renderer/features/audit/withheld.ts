import { NOTHING_WITHHELD, type Withholding } from '../../../shared/audit/record.ts'
import { codeOf } from '../../../shared/errors.ts'
import { invoke, useApi } from '../../data/api.ts'
import { toastFailure } from '../../ui/toast.ts'

export const useWithholding = (sessionId: string): Withholding =>
  useApi('withheld.get', { sessionId }).data ?? NOTHING_WITHHELD

/** Version 0.1.0 kept these choices in the page's storage. They stay there until the main process has them all. */
export async function handOverWithholding(): Promise<void> {
  try {
    const { state = {} } = JSON.parse(localStorage.getItem('withheld') ?? '{}') as {
      state?: Record<string, Withholding>
    }
    for (const [key, { withhold: add, ...switches }] of Object.entries(state))
      await invoke('withheld.change', { sessionId: key.slice('session:'.length), add, ...switches }).catch(
        (error: unknown) => {
          if (codeOf(error) !== 'no-session') throw error
        },
      )
    localStorage.removeItem('withheld')
  } catch (error) {
    toastFailure(error)
  }
}
