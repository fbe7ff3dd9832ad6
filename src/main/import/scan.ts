import { realpathSync, statSync } from 'node:fs'
import { resolve, sep } from 'node:path'
import { codeOf, DocketError, messageOf } from '../../shared/errors.ts'
import type { ImportProblem } from '../../shared/import.ts'
import { findFiles } from './find.ts'
import { type FileVersion, isSameVersion, type Log, type LogFile } from './log.ts'
import { text } from './messages.ts'
import { isDatabase, sessionsIn, splitPath, versionOf } from './sources.ts'

const HARMLESS = new Set(['not-a-log', 'empty-log', 'audit-file'])

/** The files at the paths that were asked for. */
export class Scan {
  readonly files = new Map<string, FileVersion>()
  /** The files that were asked for one by one. */
  readonly named = new Set<string>()
  readonly onProblem: (problem: ImportProblem) => void
  readonly #roots: string[] = []

  /** An `optional` path is one that nobody typed, so it may well be absent or empty. */
  constructor(paths: string[], optional: boolean, onProblem: (problem: ImportProblem) => void) {
    this.onProblem = onProblem
    Array.from(this.adding(paths, optional))
  }

  /** Pauses after each folder, for a thread that has other work. */
  *adding(paths: string[], optional: boolean): Generator<void> {
    for (const path of paths) {
      try {
        yield* this.#add(resolve(path))
      } catch (error) {
        if (!optional || !['ENOENT', 'no-logs'].includes(codeOf(error) ?? '')) this.report(resolve(path), error)
      }
    }
  }

  addFolder(folder: string): void {
    Array.from(findFiles(folder, this.files, this.report.bind(this)))
  }

  /** Adds a file that nobody asked for, if it is there. */
  addFile(path: string): void {
    try {
      const version = this.files.get(path) ?? versionOf(path)
      if (version) this.files.set(path, version)
    } catch (error) {
      this.report(path, error)
    }
  }

  dueFiles(log: Log): LogFile[] {
    return log.files.filter(({ path, version, missing }) => {
      const now = this.files.get(path)
      return now && (missing || !isSameVersion(version, now))
    })
  }

  bytesDue(log: Log): number {
    return this.dueFiles(log).reduce(
      (sum, { path, position }) => sum + Math.max(0, (this.files.get(path)?.size ?? 0) - position.offset),
      0,
    )
  }

  covers(path: string): boolean {
    const { file } = splitPath(path)
    return this.#roots.some(
      (root) =>
        file.startsWith(root) && (file.length === root.length || file[root.length] === sep || root.endsWith(sep)),
    )
  }

  /** Whether the other files of the log at `path` are all here. They lie within the folder above its own. */
  coversAround(path: string): boolean {
    return this.#roots.some(
      (root) => path.startsWith(root) && path[root.length] === sep && path.includes(sep, root.length + 1),
    )
  }

  report(path: string, error: unknown): void {
    const code = codeOf(error) ?? 'failed'
    const harmless = HARMLESS.has(code) && !this.named.has(path)
    // Agents leave many files that hold only bookkeeping.
    if (harmless && code === 'empty-log') return
    const cause = code === 'ENOENT' ? text.missing(path) : text.unreadable(path, messageOf(error))
    this.onProblem({ path, code, harmless, message: error instanceof DocketError ? error.message : cause })
  }

  *#add(given: string): Generator<void> {
    const { file, id } = splitPath(given)
    if (!id) this.#roots.push(given)
    const path = realpathSync(file)
    const stats = statSync(path)
    if (!id && path !== given) this.#roots.push(path)
    if (stats.isDirectory()) {
      const hasAny = yield* findFiles(path, this.files, this.report.bind(this))
      if (!hasAny) throw new DocketError('no-logs', text.noLogs(given))
    } else if (stats.isFile()) {
      this.named.add(path).add(given)
      const files = isDatabase(path)
        ? sessionsIn(path, id)
        : new Map([[path, { size: stats.size, modifiedAt: stats.mtimeMs }]])
      if (files.size === 0) throw new DocketError('no-logs', text.empty(given))
      for (const found of files) this.files.set(...found)
    } else throw new DocketError('not-a-file', text.notAFile(given))
  }
}
