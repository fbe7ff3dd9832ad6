import type { ReactNode } from 'react'
import { Button } from './Button.tsx'
import { common } from './messages.ts'
import { dismiss, useToasts } from './toast.ts'

export function Toasts(): ReactNode {
  const toasts = useToasts()
  return (
    <div aria-live="polite" className="fixed top-14 right-4 z-50 flex max-w-sm flex-col gap-2">
      {toasts.map((each) => (
        <div
          key={each.text}
          className={`flex items-start gap-2 rounded-lg border border-line bg-page py-2 pr-2 pl-3 shadow-lg ${each.tone === 'bad' ? 'text-bad' : ''}`}
        >
          <p className="min-w-0 flex-1 py-0.5 wrap-anywhere">{each.text}</p>
          {each.action && (
            <Button
              size="small"
              onClick={() => {
                dismiss(each)
                each.action?.run()
              }}
            >
              {each.action.label}
            </Button>
          )}
          <Button variant="quiet" size="small" onClick={() => dismiss(each)}>
            {common.close}
          </Button>
        </div>
      ))}
    </div>
  )
}
