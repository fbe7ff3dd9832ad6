import { codeOf } from '../../shared/errors.ts'

/** For `catch`: what a person cancelled is no failure to show. */
export function nullIfCancelled(error: unknown): null {
  if (codeOf(error) === 'cancelled') return null
  throw error
}
