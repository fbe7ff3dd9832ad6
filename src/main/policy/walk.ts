import { readdir } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { isDocketData, limitsOn, shown } from './files.ts'
import type { CompiledPolicy } from './compiled-policy.ts'
import { isUnknownShare, segmentsOf } from './places.ts'
import { holdsSecret } from './secret-content.ts'
import { isInstalled, isSecretFile } from '../secrets/sensitive-files.ts'

const MOST_ENTRIES = 200_000
const AT_ONCE = 64

/** A file or a whole folder that a search must leave out. */
export interface Closed {
  /** From the folder that was searched, with forward slashes. */
  path: string
  isFolder: boolean
  isLink?: boolean
}

export const hasLimits = (policy: CompiledPolicy, kind: string): boolean =>
  policy.limiting.some((rule) => rule.kind === kind)

/** Whether a file's name, or a deny or ask rule, keeps it from being read unasked. Its content is not looked at. */
export const isClosed = (policy: CompiledPolicy, real: string): boolean =>
  isSecretFile(shown(policy, real)) ||
  isDocketData(policy, real) ||
  limitsOn(policy, { written: real, real }, 'read').length > 0

export const isKept = (policy: CompiledPolicy, real: string): boolean =>
  (policy.isProtected(shown(policy, real)) && !isInstalled(shown(policy, real))) ||
  isSecretFile(shown(policy, real)) ||
  isDocketData(policy, real) ||
  limitsOn(policy, { written: real, real }, 'write').length > 0

interface Walk {
  /** For a program that may follow links, each link counts. */
  followsLinks?: boolean
  /** `node_modules` is looked through too. */
  entersPackages?: boolean
  /** The program reads `.git/config`, where a remote's address may hold a login. */
  readsGitSettings?: boolean
  /** Folders that the program never enters, each from the root and ending in a slash. */
  ignored?: Set<string>
}

/** What is below a folder that may not be read, or changed, unasked. Undefined when it cannot all be looked through. */
export async function findClosed(
  policy: CompiledPolicy,
  root: string,
  kind: 'read' | 'write',
  { followsLinks, entersPackages, readsGitSettings, ignored }: Walk = {},
): Promise<Closed[] | undefined> {
  if (policy.skipFileSystem) return []
  if (isUnknownShare(root)) return undefined
  const skipped = entersPackages || hasLimits(policy, kind) ? ['.git'] : ['.git', 'node_modules']
  const closed: Closed[] = []
  const ahead = ['']
  let seen = 0

  async function look(folder: string): Promise<void> {
    // What Docket cannot list, the agent cannot either.
    const entries = await readdir(join(root, folder), { withFileTypes: true }).catch(() => [])
    seen += entries.length
    for (const entry of entries) {
      const path = folder + entry.name
      const [isFolder, isLink] = [entry.isDirectory(), entry.isSymbolicLink()]
      const real = join(root, path)
      const barred =
        kind === 'write' ? isKept(policy, real) : isClosed(policy, real) || (entry.isFile() && holdsSecret(real))
      if (barred || (followsLinks && isLink)) closed.push({ path, isFolder, isLink })
      else if (readsGitSettings && entry.name === '.git' && holdsSecret(join(real, 'config')))
        closed.push({ path: `${path}/config`, isFolder: false })
      else if (isFolder && !skipped.includes(entry.name) && !ignored?.has(`${path}/`)) ahead.push(`${path}/`)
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

/**
 * Ripgrep globs for one file below a searched folder, which was `given` and is `written` in full. Ripgrep matches a
 * path as it was given, less the working folder. Where that is hard to foresee, the file's namesakes are left out too.
 */
export function ripgrepGlobs(given: string, written: string, { path }: Closed): string[] {
  const isPlain =
    !/[\\/]{2}/.test(given) && segmentsOf(given).every((name, index) => name !== '..' && (name !== '.' || index === 0))
  return isPlain ? [looseGlob(path), `**/${looseGlob(`${basename(written)}/${path}`)}`] : [`**/${looseGlob(path)}`]
}
