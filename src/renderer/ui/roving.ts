import type { KeyboardEvent } from 'react'

/** Moves the focus among a container's items by arrow keys, Home and End. Returns the item that got it. */
export function rove(event: KeyboardEvent, selector: string, axis: 'row' | 'column'): HTMLElement | undefined {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>(selector)]
  const at = items.findIndex((item) => item === document.activeElement)
  const [back, forth] = axis === 'row' ? ['ArrowLeft', 'ArrowRight'] : ['ArrowUp', 'ArrowDown']
  const index = { [back]: at - 1, [forth]: at + 1, Home: 0, End: -1 }[event.key]
  if (index === undefined) return undefined
  event.preventDefault()
  const item = items.at(index % items.length)
  item?.focus()
  return item
}
