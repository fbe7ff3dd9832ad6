import type { Core } from '../session/core.ts'

const FRAME_MS = 16
/** Imports and other processes write with no word to this one. Asking costs one step in an index. */
const POLL_MS = 200
const RECOVERY_MS = 3000

/** Tells `listener` which sessions have new events, and closes the runs of commands that died. Returns how to stop. */
export function watchRecords(core: Core, listener: (sessionIds: string[]) => void): () => void {
  let revision: number | undefined
  let asking = false
  let soon: NodeJS.Timeout | undefined

  async function look(): Promise<void> {
    soon = undefined
    if (asking) return lookSoon()
    asking = true
    // A store that fails is reported where it is written to.
    const changes = await core.store.read.changesSince(revision).catch(() => undefined)
    asking = false
    revision = changes?.revision ?? revision
    if (changes?.sessionIds.length) listener(changes.sessionIds)
  }

  function lookSoon(): void {
    soon ??= setTimeout(() => void look(), FRAME_MS)
  }

  function recover(): void {
    // Asking the reader first keeps the writer's thread from starting, and competing, while the window opens.
    core.store.read
      .hasAbandoned()
      .then((found) => (found ? core.recover() : undefined))
      .catch(() => undefined)
  }

  void look().then(recover)
  const timers = [setInterval(lookSoon, POLL_MS), setInterval(recover, RECOVERY_MS)]
  const off = core.bus.on('*', (_event, _sessionId, seq) => seq !== null && lookSoon())
  return () => {
    for (const timer of [...timers, soon]) clearTimeout(timer)
    off()
  }
}
