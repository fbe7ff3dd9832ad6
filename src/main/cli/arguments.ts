import { InvalidArgumentError } from 'commander'
import { midnight } from '../../shared/audit/input.ts'

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value]

/** Local midnight, `days` after the date. */
export const day =
  (days: number) =>
  (value: string): number => {
    const time = midnight(value, days)
    if (time === undefined) throw new InvalidArgumentError('Give a date such as 2026-05-31.')
    return time
  }
