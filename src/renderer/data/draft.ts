import { useState } from 'react'
import { invoke } from './api.ts'

interface StoredDraft {
  text: string
  setText: (text: string) => void
  /** Clears the draft, but keeps whatever was typed after `sent` left. */
  accept: (sent: string) => void
}

/** What could not be stored, because the page's storage is full, still survives switching views. */
const latest = new Map<string, string>()

/** Typed text that survives switching views and reloading. `name` must not change while mounted. */
export function useDraft(name: string): StoredDraft {
  const key = `draft:${name}`
  const [text, show] = useState(() => latest.get(key) ?? localStorage.getItem(key) ?? '')
  function setText(next: string): void {
    show(next)
    latest.set(key, next)
    try {
      if (next) localStorage.setItem(key, next)
      else localStorage.removeItem(key)
    } catch {
      localStorage.removeItem(key)
    }
  }
  function accept(sent: string): void {
    const now = latest.get(key) ?? sent
    setText(now.startsWith(sent) ? now.slice(sent.length).trimStart() : now)
  }
  return { text, setText, accept }
}

/** Every draft but these two is a session's: its prompt, its review, or the task that continues it. */
const sessionOf = (key: string): string | undefined =>
  /^draft:(?!new-task$|review-layout$)(?:review:|continue-)?([^]+)/.exec(key)?.[1]

async function dropDraftsOfDeleted(): Promise<void> {
  const keys = [...Object.keys(localStorage), ...latest.keys()]
  const sessionIds = keys.flatMap((key) => sessionOf(key) ?? [])
  if (sessionIds.length === 0) return
  // A store that fails is reported by the views, and the next look tries again.
  const deleted = new Set<unknown>(await invoke('deletions.among', { sessionIds }).catch(() => []))
  for (const key of keys.filter((each) => deleted.has(sessionOf(each)))) {
    localStorage.removeItem(key)
    latest.delete(key)
  }
}

/** The command line deletes sessions unannounced, so this also looks at launch and when the window regains the focus. */
export function watchDeletedSessions(): void {
  const drop = (): void => void dropDraftsOfDeleted()
  drop()
  window.addEventListener('focus', drop)
  window.docket.onNotice((notice) => notice.type === 'changed' && notice.topic === 'deletions' && drop())
}
