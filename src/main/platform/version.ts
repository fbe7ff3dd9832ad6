import manifest from '../../../package.json' with { type: 'json' }

export const VERSION: string = manifest.version
export const SDK_VERSION: string = manifest.dependencies['@github/copilot-sdk']

/** Numbers are padded in place of a numeric collation, which would cost each command the loading of its tables. */
const sortable = (version: string): string => version.replace(/\d+/g, (digits) => digits.padStart(12, '0'))

export const isOlder = (version: string, least: string): boolean => sortable(version) < sortable(least)
