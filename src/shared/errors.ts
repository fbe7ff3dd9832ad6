/** A failure that a person can act on. Its message names the cause and the next step. */
export class DocketError extends Error {
  override name = 'DocketError'
  /** `usage` makes the command line exit with status 2. */
  readonly code: string

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(message, options)
    this.code = code
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error ? String(error.code) : undefined

/** Saying no in a confirmation ends a request with an error too, but that is no failure to show. */
export const isFailure = (error: unknown): boolean => Boolean(error) && codeOf(error) !== 'cancelled'
