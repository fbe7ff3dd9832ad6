export function requireElectron(): string
export const windowFlags: string[]
