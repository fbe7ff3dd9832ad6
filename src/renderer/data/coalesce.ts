/** Runs `work` one at a time. Any number of calls during a run lead to exactly one more. */
export function coalesce(work: () => Promise<void>): () => void {
  let running = false
  let wanted = false
  async function drain(): Promise<void> {
    running = true
    try {
      while (wanted) {
        wanted = false
        await work()
      }
    } finally {
      running = false
    }
  }
  return () => {
    wanted = true
    if (!running) void drain()
  }
}
