import { Check, Copy } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAction } from '../data/api.ts'
import { Button } from '../ui/Button.tsx'
import { common } from '../ui/messages.ts'
import { toastFailure } from '../ui/toast.ts'

/** `text` is a function, so that long text is put together only when it is copied. */
export function CopyButton({ text, className }: { text: () => string; className?: string }): ReactNode {
  const [copied, setCopied] = useState(false)
  const write = useAction('clipboard.write')
  const copy = (): void => write.mutate({ text: text() }, { onSuccess: () => setCopied(true), onError: toastFailure })
  return (
    <Button
      variant="quiet"
      size="icon"
      className={className}
      aria-label={copied ? common.copied : common.copy}
      onClick={copy}
      onBlur={() => setCopied(false)}
    >
      {copied ? <Check size={14} /> : <Copy size={14} />}
    </Button>
  )
}
