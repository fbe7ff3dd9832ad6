import { type ComponentProps, type KeyboardEvent, type ReactNode, useId } from 'react'

interface Labelled {
  label: string
  /** Only screen readers get the label. */
  hideLabel?: boolean
  hint?: ReactNode
  className?: string
}

type ControlIds = { id: string; 'aria-describedby'?: string }

function Field(props: Labelled & { control: (ids: ControlIds) => ReactNode }): ReactNode {
  const { label, hideLabel, hint, className = '', control } = props
  const id = useId()
  return (
    <div className={`relative flex min-w-0 flex-col gap-1 ${className}`}>
      <label htmlFor={id} className={hideLabel ? 'sr-only' : 'font-medium'}>
        {label}
      </label>
      {control({ id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="text-xs wrap-anywhere text-muted">
          {hint}
        </p>
      )}
    </div>
  )
}

type TextProps<Tag extends 'input' | 'textarea'> = Labelled &
  Omit<ComponentProps<Tag>, 'onChange'> & { onChange: (value: string) => void }

export function TextField(props: TextProps<'input'> & { after?: ReactNode }): ReactNode {
  const { label, hideLabel, hint, className, onChange, after, ...input } = props
  return (
    <Field
      {...{ label, hideLabel, hint, className }}
      control={(ids) => (
        <div className="flex gap-2">
          <input
            className="field flex-1"
            spellCheck={false}

            onChange={(event) => onChange(event.target.value)}
            {...ids}
            {...input}
          />

          {after}
        </div>
      )}
    />
  )
}

export function TextArea({ label, hideLabel, hint, className, onChange, ...area }: TextProps<'textarea'>): ReactNode {
  return (
    <Field
      {...{ label, hideLabel, hint, className }}
      control={(ids) => (
        <textarea
          className="field field-sizing-content max-h-72 min-h-24 resize-none py-2 text-base"
          onChange={(event) => onChange(event.target.value)}
          {...ids}
          {...area}
        />
      )}
    />
  )
}

export interface Option<Value extends string> {
  value: Value
  label: string
  disabled?: boolean
}

interface SelectProps<Value extends string> extends Labelled {
  value: Value
  options: Option<Value>[]
  onChange: (value: Value) => void
  /** Without a border, to sit in a line of text. */
  quiet?: boolean
}

export function Select<Value extends string>(props: SelectProps<Value>): ReactNode {
  const { value, options, onChange, quiet, ...labelled } = props
  return (
    <Field
      {...labelled}
      control={(ids) => (
        <select
          className={`field truncate ${quiet ? 'field-sizing-content border-transparent px-1 text-muted hover:bg-hover' : ''}`}
          value={value}
          onChange={(event) => onChange(event.target.value as Value)}
          {...ids}
        >
          {options.map((option) => (
            <option key={option.value} value={option.value} disabled={option.disabled}>
              {option.label}
            </option>
          ))}
        </select>
      )}
    />
  )
}

/** Enter, unless it asks for a new line or picks a candidate in an input method. */
export const isSendKey = (event: KeyboardEvent): boolean =>
  event.key === 'Enter' && !event.shiftKey && !event.nativeEvent.isComposing
