import type { ReactNode } from 'react'
import type { FileChange } from '../../../shared/events/index.ts'
import { revealHidden } from '../../../shared/text.ts'
import { LineCounts } from '../../ui/LineCounts.tsx'
import { messages } from './messages.ts'

const COLOURS = { added: 'text-good', modified: 'text-muted', deleted: 'text-bad' }

export function FileLabel({ file: { path, change, linesAdded, linesRemoved } }: { file: FileChange }): ReactNode {
  return (
    <span className="flex min-w-0 flex-1 items-baseline gap-2">
      <span className={`w-14 shrink-0 ${COLOURS[change]}`}>{messages.kinds[change]}</span>
      <span title={path} className="truncate font-mono text-code">
        {revealHidden(path)}
      </span>
      <LineCounts added={linesAdded} removed={linesRemoved} />
    </span>
  )
}
