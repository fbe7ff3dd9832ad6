import type { ReactNode } from 'react'
import { useNow } from './clock.ts'
import { formatElapsed } from './format.ts'

export function Elapsed({ since }: { since: number }): ReactNode {
  return <span className="tabular-nums">{formatElapsed(useNow() - since)}</span>
}
