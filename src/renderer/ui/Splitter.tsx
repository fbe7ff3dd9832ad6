import { type KeyboardEvent, type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react'

const KEY_STEP_PX = 16
const WIDEST_PX = 960

interface SplitterProps {
  label: string
  /** The edge of its parent that it sits on. */
  edge: 'left' | 'right'
  min: number
  /** Undefined asks for the default width. */
  onResize: (width: number | undefined) => void
}

/** Resizes its parent, which must be positioned, by dragging or by arrow keys. */
export function Splitter({ label, edge, min, onResize }: SplitterProps): ReactNode {
  const ref = useRef<HTMLDivElement>(null)
  const [width, setWidth] = useState(min)
  const box = (): DOMRect => ref.current!.parentElement!.getBoundingClientRect()
  const resize = (wanted: number): void => onResize(Math.round(Math.max(min, Math.min(wanted, WIDEST_PX))))

  useEffect(() => {
    const pane = ref.current!.parentElement!
    const observer = new ResizeObserver(() => setWidth(pane.offsetWidth))
    observer.observe(pane)
    return () => observer.disconnect()
  }, [])

  function onPointerMove({ currentTarget, pointerId, clientX }: PointerEvent): void {
    if (currentTarget.hasPointerCapture(pointerId))
      resize(edge === 'right' ? clientX - box().left : box().right - clientX)
  }

  function onKeyDown({ key }: KeyboardEvent): void {
    const step = { ArrowLeft: -KEY_STEP_PX, ArrowRight: KEY_STEP_PX }[key]
    if (step) resize(box().width + (edge === 'right' ? step : -step))
    else if (key === 'Enter') onResize(undefined)
  }

  return (
    <div
      ref={ref}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation="vertical"
      aria-valuenow={width}
      aria-valuemin={min}
      aria-valuemax={WIDEST_PX}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={onPointerMove}
      onDoubleClick={() => onResize(undefined)}
      onKeyDown={onKeyDown}
      className={`absolute inset-y-0 z-10 w-1.5 cursor-col-resize touch-none select-none hover:bg-accent/40 active:bg-accent/40 ${edge === 'right' ? '-right-1' : '-left-px'}`}
    />
  )
}
