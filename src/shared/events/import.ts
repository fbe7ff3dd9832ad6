export type Damage = 'malformed' | 'encoding' | 'too-long'

/** What reading someone else's log adds to it. */
export interface ImportEvents {
  /** A line that was not one whole record. Whole records found in it follow as events of their own. */
  'import.damaged_line': {
    file: string
    line: number
    reason: Damage
    text: string
    /** `text` is only the start of the line. */
    clipped?: boolean
  }
  /** The log no longer holds all that was imported from it. Docket's copy stays as it was. */
  'import.source_changed': { file: string; change: 'rewound' | 'deleted' }
}
