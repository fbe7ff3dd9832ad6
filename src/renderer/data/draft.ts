import { useState } from 'react'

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
