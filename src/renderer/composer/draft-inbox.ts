import { useEffect } from 'react'
import { create } from 'zustand'

const useInbox = create<Record<string, string | undefined>>(() => ({}))

/** Hands text to a session's prompt box, now or when that next shows. */
export const offerDraft = (sessionId: string, text: string): void => useInbox.setState({ [sessionId]: text })

/** What is already typed stays, after the offered text. */
export function useOfferedDraft(sessionId: string, typed: string, setText: (text: string) => void): void {
  const offered = useInbox((inbox) => inbox[sessionId])
  useEffect(() => {
    if (offered === undefined || useInbox.getState()[sessionId] === undefined) return
    useInbox.setState({ [sessionId]: undefined })
    setText([offered, typed].filter(Boolean).join('\n\n'))
  }, [offered, sessionId, typed, setText])
}
