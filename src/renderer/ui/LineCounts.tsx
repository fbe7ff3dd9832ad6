import type { ReactNode } from 'react'

/** Lines added and removed. It draws nothing when there are none. */
export function LineCounts({ added, removed }: { added: number; removed: number }): ReactNode {
  return (
    added + removed > 0 && (
      <span className="shrink-0 font-mono text-code">
        <span className="text-good">+{added}</span> <span className="text-bad">−{removed}</span>
      </span>
    )
  )
}
