import { type ReactNode, useId } from 'react'

interface CheckProps {
  label: string
  hint?: ReactNode
  checked: boolean
  disabled?: boolean
  onChange: (checked: boolean) => void
}

export function Check({ label, hint, onChange, ...box }: CheckProps): ReactNode {
  const hintId = useId()
  return (
    <div>
      <label className="flex w-fit items-start gap-2 wrap-anywhere">
        <input
          type="checkbox"
          className="mt-0.5 size-4 shrink-0 accent-accent"
          aria-describedby={hint ? hintId : undefined}
          onChange={(event) => onChange(event.target.checked)}
          {...box}
        />
        {label}
      </label>
      {hint && (
        <p id={hintId} className="pl-6 text-xs wrap-anywhere text-muted">
          {hint}
        </p>
      )}
    </div>
  )
}
