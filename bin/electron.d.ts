export function requireElectron(): Promise<string>
export const windowFlags: string[]
