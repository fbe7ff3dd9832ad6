import { type ReactNode, useId } from 'react'
import { Button, type ButtonProps } from './Button.tsx'
import { rove } from './roving.ts'

export interface MenuItem {
  label: string
  hint?: string
  onSelect: () => void
}

/** A button that opens a list of actions. Its children are the button's face. */
export function Menu({ items, ...button }: ButtonProps & { items: MenuItem[] }): ReactNode {
  const id = useId()
  return (
    <>
      <Button aria-haspopup="menu" popoverTarget={id} {...button} />
      <div
        id={id}
        popover="auto"
        role="menu"
        tabIndex={-1}
        onToggle={(event) => event.newState === 'open' && event.currentTarget.querySelector('button')?.focus()}
        onKeyDown={(event) => rove(event, 'button', 'column')}
        className="inset-auto my-1 max-h-80 max-w-md min-w-44 rounded-lg border border-line bg-page p-1 text-ink shadow-lg [position-area:bottom_span-left] [position-try-fallbacks:flip-block,flip-inline]"
      >
        {items.map(({ label, hint, onSelect }) => (
          <button
            key={hint ?? label}
            type="button"
            role="menuitem"
            popoverTarget={id}
            popoverTargetAction="hide"
            onClick={onSelect}
            className="block w-full rounded-md px-2.5 py-1.5 text-left wrap-anywhere hover:bg-hover"
          >
            {label}
            {hint && <span className="block text-xs text-muted">{hint}</span>}
          </button>
        ))}
      </div>
    </>
  )
}
