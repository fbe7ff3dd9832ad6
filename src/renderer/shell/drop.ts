import { baseName } from '../ui/format.ts'

/** A dropped audit file is verified and opened; anything else is offered to the importer. */
async function take(paths: string[]): Promise<void> {
  const isAuditFile = (path: string): boolean => /\.docket\b.*\.jsonl$/i.test(baseName(path))
  const logs = paths.filter((path) => !isAuditFile(path))
  for (const path of paths.filter(isAuditFile)) await (await import('../features/audit/actions.ts')).openAuditFile(path)
  if (logs.length > 0) await (await import('../features/import/actions.ts')).importPaths(logs)
}

export function watchDrops(): void {
  addEventListener('dragover', (event) => {
    if (event.dataTransfer?.types.includes('Files')) event.preventDefault()
  })
  addEventListener('drop', (event) => {
    const files = [...(event.dataTransfer?.files ?? [])]
    // The prompt box takes the images that are dropped on it.
    if (files.length === 0 || event.defaultPrevented) return
    event.preventDefault()
    void take(files.map((file) => window.docket.pathOf(file)).filter(Boolean))
  })
}
