import type { ReactNode } from 'react'
import { type Option, Select } from './fields.tsx'
import { formatCount } from './format.ts'

export const counted = <Value extends string>(value: Value, count: number, label: string = value): Option<Value> => ({
  value,
  label: `${label} (${formatCount(count)})`,
})

interface FilterProps<Value extends string> {
  label: string
  /** The wording of "no filter". */
  all: string
  value: Value | undefined
  options: Option<Value>[]
  onChange: (value: Value | undefined) => void
}

export function Filter<Value extends string>({ label, all, value, options, onChange }: FilterProps<Value>): ReactNode {
  const listed = value === undefined || options.some((option) => option.value === value)
  // The prefix keeps an empty value apart from "no filter".
  return (
    <Select
      label={label}
      hideLabel
      value={value === undefined ? '' : `=${value}`}
      options={[
        { value: '', label: all },
        ...(listed ? options : [...options, { value, label: value }]).map((option) => ({
          ...option,
          value: `=${option.value}`,
        })),
      ]}
      onChange={(next) => onChange(next ? (next.slice(1) as Value) : undefined)}
    />
  )
}
