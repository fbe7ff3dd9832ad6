import type { ReactNode } from 'react'

/** The frame of a page that scrolls as a whole. */
export function Page({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-h-0 flex-1 overflow-y-auto">
      <div className="column flex max-w-2xl flex-col gap-5 py-7">
        <h1 className="text-xl font-semibold">{title}</h1>
        {children}
      </div>
    </div>
  )
}
