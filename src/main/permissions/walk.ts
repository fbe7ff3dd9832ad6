import { readdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isDocketData, limitsOn, shown } from './files.ts'
import type { Gate } from './gate.ts'
import { below } from './places.ts'
import { isProtectedFile, isSecretFile } from './sensitive.ts'

const MOST_ENTRIES = 200_000
const AT_ONCE = 64

/** A file or a whole folder that a search must leave out. */
export interface Closed {
  /** From the folder that was searched, with forward slashes. */
  path: string
  isFolder: boolean
}

export const hasLimits = (gate: Gate, kind: string): boolean => gate.limiting.some((rule) => rule.kind === kind)

/** Whether anything but secret files can be closed to a search of this folder. */
export const hasMoreThanSecrets = (gate: Gate, root: string): boolean =>
  hasLimits(gate, 'read') || below(root, gate.dataFolder) !== undefined

export const isClosed = (gate: Gate, real: string): boolean =>
  isSecretFile(shown(gate, real)) ||
  isDocketData(gate, real) ||
  limitsOn(gate, { written: real, real }, 'read').length > 0

export const isKept = (gate: Gate, real: string): boolean =>
  (isProtectedFile(shown(gate, real)) && !shown(gate, real).includes('node_modules')) ||
  isDocketData(gate, real) ||
  limitsOn(gate, { written: real, real }, 'write').length > 0

/**
 * What is below a folder that may not be read, or changed, unasked. Undefined when there is too much to look through.
 * For a program that may follow links, each link counts.
 */
export async function findClosed(
  gate: Gate,
  root: string,
  kind: 'read' | 'write',
  followsLinks = false,
): Promise<Closed[] | undefined> {
  if (gate.byWordsAlone) return []
  const skipped = hasLimits(gate, kind) ? ['.git'] : ['.git', 'node_modules']
  const closed: Closed[] = []
  const ahead = ['']
  let seen = 0

  async function look(folder: string): Promise<void> {
    // What Docket cannot list, the agent cannot either.
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])
    seen += entries.length
    for (const entry of entries) {
      const path = folder + entry.name
      const isFolder = entry.isDirectory()
      if ((followsLinks && entry.isSymbolicLink()) || (kind === 'read' ? isClosed : isKept)(gate, join(root, path)))
        closed.push({ path, isFolder })
      else if (isFolder && !skipped.includes(entry.name)) ahead.push(`${path}/`)
    }
  }

  while (ahead.length > 0) {
    if (seen > MOST_ENTRIES) return undefined
    await Promise.all(ahead.splice(-AT_ONCE).map(look))
  }
  return closed.sort((one, other) => (one.path < other.path ? -1 : 1))
}

/** A glob that matches this name in any search program. Odd characters become wildcards, which only matches more. */
export const looseGlob = (path: string): string => path.replace(/[^\p{L}\p{N}_./@+-]+/gu, '*').replace(/\*+/g, '*')
