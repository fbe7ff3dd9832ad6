import { memo, type ReactNode } from 'react'

const RUN_LENGTH = 32

interface RunsProps<Item> {
  items: Item[]
  /** The same function on every draw. It gives its element a key. */
  draw: (item: Item, index: number) => ReactNode
}

function DrawRuns<Item>({ items, draw }: RunsProps<Item>): ReactNode {
  return Array.from({ length: Math.ceil(items.length / RUN_LENGTH) }, (_, run) => (
    <div key={run}>{items.slice(run * RUN_LENGTH, (run + 1) * RUN_LENGTH).map(draw)}</div>
  ))
}

/** A list that only grows, boxed in runs so that the browser passes over the finished ones when it lays out the end. */
export const Runs = memo(DrawRuns) as typeof DrawRuns
