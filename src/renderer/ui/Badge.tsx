import type { ReactNode } from 'react'

export type Tone = 'neutral' | 'accent' | 'good' | 'bad' | 'warn'

export const TINTS: Record<Tone, string> = {
  neutral: 'bg-panel text-muted',
  accent: 'bg-accent-soft text-accent',
  good: 'bg-good-soft text-good',
  bad: 'bg-bad-soft text-bad',
  warn: 'bg-warn-soft text-warn',
}

const DOTS: Record<Tone, string> = {
  neutral: 'bg-muted',
  accent: 'bg-accent',
  good: 'bg-good',
  bad: 'bg-bad',
  warn: 'bg-warn-fill',
}

/** `hint` explains the badge to whoever points at it. */
export function Badge({
  tone = 'neutral',
  hint,
  children,
}: {
  tone?: Tone
  hint?: string
  children: string
}): ReactNode {
  return (
    <span
      title={hint ?? children}
      className={`inline-block max-w-full shrink-0 truncate rounded-full px-2 py-px align-middle text-xs font-medium ${TINTS[tone]}`}
    >
      {children}
    </span>
  )
}

/** `label` says in words what the colour shows, where the text beside it does not. */
export function Dot({ tone, label }: { tone: Tone; label?: string }): ReactNode {
  return (
    <span title={label} className={`relative inline-block size-[7px] shrink-0 rounded-full ${DOTS[tone]}`}>
      {label && <span className="sr-only">{label}</span>}
    </span>
  )
}
