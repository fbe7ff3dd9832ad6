/** What a native dialog shows on one line. */
export const COLUMNS = 70

/** Room on a screen 600 pixels high, beside a permission dialog's other lines. */
export const BODY_LINES = 14

/** Wide scripts and tabs take more room than their length says. */
const widthOf = (line: string): number => line.replace(/[^\0-\u10ff]/g, '..').replaceAll('\t', '        ').length

export function fits(body: string, lines: number): boolean {
  if (body.length > lines * COLUMNS) return false
  // A run with no space in it does not wrap: it pushes the dialog off the screen.
  if (body.split(/\s/).some((word) => widthOf(word) > 100)) return false
  return body.split('\n').reduce((sum, line) => sum + Math.max(1, Math.ceil(widthOf(line) / COLUMNS)), 0) <= lines
}
