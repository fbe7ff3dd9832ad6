import { realpathSync, statSync } from 'node:fs'
import { resolve, sep } from 'node:path'
import { codeOf, DocketError, messageOf } from '../../shared/errors.ts'
import type { ImportProblem } from '../../shared/import.ts'
import { findFiles } from './find.ts'
import type { FileVersion } from './log.ts'
import { text } from './messages.ts'

const HARMLESS = new Set(['not-a-log', 'empty-log', 'audit-file'])

/** The files at the paths that were asked for. */
export class Scan {
  readonly files = new Map<string, FileVersion>()
  readonly #roots: string[] = []
  readonly #named = new Set<string>()
  readonly #onProblem: (problem: ImportProblem) => void

  /** An `optional` path is one that nobody typed, so it may well be absent or empty. */
  constructor(paths: string[], optional: boolean, onProblem: (problem: ImportProblem) => void) {
    this.#onProblem = onProblem
    for (const path of paths) {
      try {
        this.#add(resolve(path))
      } catch (error) {
        if (!optional || !['ENOENT', 'no-logs'].includes(codeOf(error) ?? '')) this.report(resolve(path), error)
      }
    }
  }

  /** Returns the files in it. */
  addFolder(folder: string): string[] {
    const found = findFiles(folder, (path, error) => this.report(path, error))
    for (const [path, version] of found) this.files.set(path, version)
    return [...found.keys()]
  }

  covers(path: string): boolean {
    return this.#roots.some((root) => path === root || path.startsWith(root.endsWith(sep) ? root : root + sep))
  }

  report(path: string, error: unknown): void {
    const code = codeOf(error) ?? 'failed'
    const harmless = HARMLESS.has(code) && !this.#named.has(path)
    // Agents leave many files that hold only bookkeeping.
    if (harmless && code === 'empty-log') return
    const cause = code === 'ENOENT' ? text.missing(path) : text.unreadable(path, messageOf(error))
    this.#onProblem({ path, code, harmless, message: error instanceof DocketError ? error.message : cause })
  }

  #add(given: string): void {
    this.#roots.push(given)
    const path = realpathSync(given)
    const stats = statSync(path)
    if (path !== given) this.#roots.push(path)
    if (stats.isDirectory()) {
      if (this.addFolder(path).length === 0) throw new DocketError('no-logs', text.noLogs(given))
    } else if (stats.isFile()) {
      this.#named.add(path)
      this.files.set(path, { size: stats.size, modifiedAt: stats.mtimeMs })
    } else throw new DocketError('not-a-file', text.notAFile(given))
  }
}
