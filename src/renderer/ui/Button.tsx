import type { ComponentProps, ReactNode } from 'react'

const VARIANTS = {
  primary: 'border-accent bg-accent text-on-accent enabled:hover:opacity-90',
  plain: 'border-line bg-page text-ink enabled:hover:bg-hover',
  danger: 'border-line bg-page text-bad enabled:hover:bg-bad-soft',
  quiet: 'border-transparent text-muted enabled:hover:bg-hover enabled:hover:text-ink',
}

const SIZES = { normal: 'h-8 rounded-lg px-3', small: 'h-6 rounded-md px-2 text-xs', icon: 'size-7 rounded-md' }

export interface ButtonProps extends ComponentProps<'button'> {
  variant?: keyof typeof VARIANTS
  size?: keyof typeof SIZES
}

export function Button({ variant = 'plain', size = 'normal', className = '', ...props }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      title={props['aria-label']}
      className={`inline-flex shrink-0 items-center justify-center gap-1.5 border font-sans font-medium whitespace-nowrap focus-visible:outline-offset-1 disabled:opacity-50 ${VARIANTS[variant]} ${SIZES[size]} ${className}`}
      {...props}
    />
  )
}
