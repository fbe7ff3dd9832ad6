import type { ReactNode } from 'react'
import type { SessionEntry } from '../../shared/views.ts'

export function QuestionBar(_props: { session: SessionEntry }): ReactNode {
  return null
}
