/** What reading someone else's log adds to it. */
export interface ImportEvents {
  'import.damaged_line': { line: number; text: string }
}
