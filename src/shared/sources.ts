/** The agents whose logs can be imported, by their names. */
const IMPORTED_SOURCES = { copilot: 'Copilot CLI', claude: 'Claude Code', codex: 'Codex' }

export type Source = 'live' | 'demo' | keyof typeof IMPORTED_SOURCES

export const SOURCES = ['live', 'demo', ...Object.keys(IMPORTED_SOURCES)] as [Source, ...Source[]]

/** Docket's own sessions have none. */
export const SOURCE_NAMES: Partial<Record<Source, string>> = IMPORTED_SOURCES
