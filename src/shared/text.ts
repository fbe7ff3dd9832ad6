/** At most `limit` UTF-16 units, never ending in half a character. */
export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit - 1).replace(/[\ud800-\udbff]$/, '')}…`
}

/** The start of a text as one line, for titles and lists. */
export const oneLine = (text: string, limit: number): string =>
  clip(
    text
      .trimStart()
      .slice(0, limit * 4)
      .replace(/\s+/g, ' ')
      .trimEnd(),
    limit,
  )

/** Spells out the control, bidirectional and zero-width characters that could make a text read as something else. */
export const revealHidden = (text: string): string =>
  text.replace(
    /(?![\n\t])[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu,
    (character) => `⟨U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}⟩`,
  )
