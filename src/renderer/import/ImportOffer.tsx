import type { ReactNode } from 'react'

export function ImportOffer(): ReactNode {
  return null
}
