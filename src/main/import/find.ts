import { readdirSync, realpathSync, statSync } from 'node:fs'
import { sep } from 'node:path'
import type { FileVersion } from './log.ts'
import { isDatabase, isLogName, sessionsIn } from './sources.ts'

const SKIPPED_FOLDERS = new Set(['.git', 'node_modules'])

/**
 * Adds the files under a folder that may be logs, by their real paths, and pauses after each folder. Links are followed,
 * each folder once. Returns whether there were any.
 */
export function* findFiles(
  root: string,
  files: Map<string, FileVersion>,
  onError: (path: string, error: unknown) => void,
): Generator<void, boolean> {
  let hasAny = false
  const folders = new Set<string>()
  function add(path: string, version: FileVersion): void {
    files.set(path, version)
    hasAny = true
  }
  function visit(path: string, name: string, isLink: boolean): void {
    try {
      const stats = statSync(path, { throwIfNoEntry: false })
      if (!stats) return
      const real = isLink ? realpathSync(path) : path
      if (stats.isDirectory()) folders.add(real)
      else if (!stats.isFile() || !isLogName(name)) return
      else if (isDatabase(real)) for (const session of sessionsIn(real)) add(...session)
      else add(real, { size: stats.size, modifiedAt: stats.mtimeMs })
    } catch (error) {
      onError(path, error)
    }
  }
  visit(root, '', true)
  for (const folder of folders) {
    try {
      const prefix = folder.endsWith(sep) ? folder : folder + sep
      for (const entry of readdirSync(folder, { withFileTypes: true })) {
        const [path, { name }] = [prefix + entry.name, entry]
        if (SKIPPED_FOLDERS.has(name)) continue
        if (entry.isDirectory()) folders.add(path)
        else if (entry.isSymbolicLink() || isLogName(name)) visit(path, name, entry.isSymbolicLink())
      }
    } catch (error) {
      onError(folder, error)
    }
    yield
  }
  return hasAny
}
