export async function importPaths(_paths: string[]): Promise<void> {}
