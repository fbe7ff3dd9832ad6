import { create } from 'zustand'
import { attempt } from '../data/api.ts'
import { useNavigation } from '../data/navigation.ts'
import { useSessionList } from '../data/session-list.ts'

/** Whether the list of sessions has been drawn. Work that can wait for that does not compete with it. */
export const useLaunched = create(() => false)

/** A store that is slow to open must not keep the rest of the window from being drawn. */
const LIST_PATIENCE_MS = 100

/** Resolves when it is time for the first drawing, which costs one frame less if it already has the list. */
export function watchLaunch(): Promise<void> {
  const { promise, resolve } = Promise.withResolvers<void>()
  const askForFeatures = (): void => void attempt('page.ready', {})
  const whenIdle = (): void => void requestIdleCallback(() => useLaunched.setState(true, true), { timeout: 500 })
  useLaunched.subscribe(askForFeatures)
  const stop = useSessionList.subscribe(() => {
    stop()
    resolve()
    if (useNavigation.getState().sessionId) askForFeatures()
    // The first frame is on its way to the screen only when the second begins.
    requestAnimationFrame(() => requestAnimationFrame(whenIdle))
  })
  setTimeout(resolve, LIST_PATIENCE_MS)
  return promise
}
