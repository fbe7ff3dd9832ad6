import type { ReactNode } from 'react'
import type { Token } from './highlight.ts'

/** Code in its colours, and plain until they are known. */
export function Coloured({ tokens, plain }: { tokens?: Token[] | null; plain: string }): ReactNode {
  return (
    tokens?.map(([text, color], index) => (
      <span key={index} style={{ color }}>
        {text}
      </span>
    )) ?? plain
  )
}
