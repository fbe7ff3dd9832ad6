import { type ReactNode, useId } from 'react'
import { formatCompact } from './format.ts'
import { rove } from './roving.ts'

interface TabsProps {
  label: string
  tabs: { id: string; label: string; count?: number }[]
  selected: string
  onSelect: (id: string) => void
  /** The selected tab's content. */
  children: ReactNode
}

export function Tabs({ label, tabs, selected, onSelect, children }: TabsProps): ReactNode {
  const prefix = useId()
  return (
    <>
      <div
        role="tablist"
        aria-label={label}
        tabIndex={-1}
        onKeyDown={(event) => rove(event, '[role=tab]', 'row')?.click()}
        className="flex shrink-0 gap-5 overflow-x-auto px-6 @max-lg:gap-3 @max-lg:pr-2 shadow-[inset_0_-1px_var(--color-line)]"
      >
        {tabs.map((tab) => (
          <button
            key={tab.id}
            id={prefix + tab.id}
            type="button"
            role="tab"
            aria-selected={tab.id === selected}
            tabIndex={tab.id === selected ? 0 : -1}
            onClick={() => onSelect(tab.id)}
            className="border-b-2 border-transparent py-1.5 whitespace-nowrap text-muted hover:text-ink aria-selected:border-accent aria-selected:font-semibold aria-selected:text-ink"
          >
            {tab.label}
            {tab.count ? <span className="font-normal text-muted"> {formatCompact(tab.count)}</span> : null}
          </button>
        ))}
      </div>
      <div role="tabpanel" aria-labelledby={prefix + selected} className="flex min-h-0 flex-1 flex-col">
        {children}
      </div>
    </>
  )
}
