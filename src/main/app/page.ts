import type { BrowserWindow } from 'electron'
import type { Notice } from '../../shared/api/index.ts'
import { WIRE } from '../../shared/api/wire.ts'

/** The window, and the way to tell its page things. */
export class Page {
  readonly window: BrowserWindow
  readonly #watchers: { topic: string; listener: () => void }[] = []

  constructor(window: BrowserWindow) {
    this.window = window
  }

  send(wire: string, payload: unknown): void {
    if (!this.window.isDestroyed() && !this.window.webContents.isCrashed()) this.window.webContents.send(wire, payload)
  }

  notify(notice: Notice): void {
    this.send(WIRE.notice, notice)
  }

  /** Has the page ask again for what the channels of this topic gave it. */
  changed(topic: string): void {
    this.notify({ type: 'changed', topic })
    for (const watcher of this.#watchers) if (watcher.topic === topic) watcher.listener()
  }

  onChanged(topic: string, listener: () => void): void {
    this.#watchers.push({ topic, listener })
  }
}
