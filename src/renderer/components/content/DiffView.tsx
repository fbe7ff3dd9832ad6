import { memo, type ReactNode } from 'react'
import { type DiffLine, shownLines } from './diff.ts'
import { useProgressive } from './progressive.tsx'

const LOOKS: Record<DiffLine['kind'], [sign: string, className: string]> = {
  added: ['+', 'bg-good-soft'],
  removed: ['−', 'bg-bad-soft'],
  context: ['', ''],
  hunk: ['', 'bg-panel text-muted'],
  header: ['', 'bg-panel text-muted'],
}

export function DiffRow({ line: { kind, text, number } }: { line: DiffLine }): ReactNode {
  const [sign, className] = LOOKS[kind]
  return (
    <div className={`terminal flex pr-3 ${className}`}>
      <span className="min-w-10 shrink-0 text-right text-muted select-none">{number}</span>
      <span className="w-6 shrink-0 text-center select-none">{sign}</span>
      <span className="min-h-lh min-w-0">{text}</span>
    </div>
  )
}

/** A unified diff with line numbers. A long one is shown a part at a time. */
export const DiffView = memo(function DiffView({ diff }: { diff: string }): ReactNode {
  const [shown, more] = useProgressive(diff, 12_000)
  return (
    <div>
      {shownLines(shown).map((line, index) => (
        <DiffRow key={index} line={line} />
      ))}
      {more && <div className="px-3">{more}</div>}
    </div>
  )
})
