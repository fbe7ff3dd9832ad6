import { dirname, join, posix } from 'node:path'
import type { ActionOf } from '../../../shared/actions.ts'
import { judgePlace, shown } from '../files.ts'
import type { CompiledPolicy } from '../compiled-policy.ts'
import { entryAt, locate, type Place } from '../places.ts'
import { ask, type Rulings } from '../ruling.ts'
import { someText } from '../secret-content.ts'
import { isSecretFile, SECRET_GLOBS } from '../../secrets/sensitive-files.ts'
import { ignoredFolders } from '../shell/git-queries.ts'
import { findClosed, isClosed, ripgrepGlobs, type Closed } from '../walk.ts'
import { expandBraces, matchName } from '../wildcard.ts'

const MOST_EXCLUSIONS = 200

/** A tool may or may not take `~` for the home folder, so both readings are judged. */
export const placesOf = (policy: CompiledPolicy, paths: string[]): Place[] =>
  paths
    .flatMap((path) => (path.startsWith('~') ? [path, `./${path}`] : [path]))
    .flatMap((path) => locate(policy.folder, path))

function rootsOf(policy: CompiledPolicy, search: ActionOf<'search'>): (Place & { given: string })[] {
  const { paths, alsoHere, aroundFiles } = search
  const defaults = paths.length === 0 || alsoHere ? ['.'] : []
  // The runtime takes a path that does not exist for several with spaces between them.
  const pieces = paths
    .filter((path) => /\s/.test(path) && !placesOf(policy, [path]).every(({ real }) => entryAt(real)))
    .flatMap((path) => path.trim().split(/\s+/))
  const roots = [...defaults, ...paths, ...pieces].flatMap((given) =>
    placesOf(policy, [given]).map((place) => ({ ...place, given })),
  )
  const around = roots
    .filter(({ real }) => aroundFiles && !entryAt(real)?.isDirectory())
    .map(({ real }) => dirname(real))
  return [...roots, ...around.map((real) => ({ written: real, real, given: '.' }))]
}

/**
 * Whether a search limited by this glob could reach the file. It errs towards yes: a tool may split the glob at spaces and
 * commas, or give it to `git grep`, for which a star crosses folders, a folder stands for its files and `:` begins an option.
 */
function mayReach(glob: string, { path, isFolder }: Closed): boolean {
  const whole = path.toLowerCase()
  const choices = (expandBraces(glob.trim().toLowerCase()) ?? ['*']).flatMap((each) => [each, ...each.split(/[\s,]+/)])
  const reaches = (choice: string): boolean => {
    const plain = posix.join(choice, '.').replace(/\/$/, '')
    if (/[[\\{}?]|^[:/]/.test(choice) || /^\.\.?(?:\/|$)/.test(plain)) return true
    return (
      matchName(posix.basename(plain), posix.basename(whole)) ||
      matchName(plain, whole) ||
      whole.startsWith(`${plain}/`)
    )
  }
  return isFolder || choices.filter(Boolean).some(reaches) || glob.trim() === ''
}

/** Whether a pattern could find a line of the file. Only plain words are tried, and any other pattern might. */
function mayFind(pattern: string, file: string): boolean {
  if (!/^[\w |-]+$/.test(pattern)) return true
  const words = pattern.toLowerCase().split('|')
  return someText(file, (text) => words.some((word) => text.toLowerCase().includes(word)))
}

/** The search tools take one glob. The gate uses it to exclude closed files, unless the agent gave its own, which is then checked. */
export async function judgeSearch(policy: CompiledPolicy, search: ActionOf<'search'>): Promise<Rulings> {
  const { target: pattern, namesOnly, glob = '' } = search
  const roots = rootsOf(policy, search)
  const rulings = roots.flatMap((root) => judgePlace(policy, root, namesOnly ? 'list' : 'read'))
  if (namesOnly || rulings.some(({ verdict }) => verdict === 'deny')) return { rulings }

  const [, unwanted] = /^!([\w*./-]+)$/.exec(glob) ?? []
  const picks = glob !== '' && unwanted === undefined
  const folders = roots.filter(({ real }) => entryAt(real)?.isFile() !== true)
  const exclusions = [...SECRET_GLOBS, ...(unwanted ? [unwanted.startsWith('**/') ? unwanted : `**/${unwanted}`] : [])]

  const leftOut: string[] = []
  for (const { given, written, real } of folders) {
    // A glob that picks files overrides what Git ignores.
    const closed = await findClosed(policy, real, 'read', {
      ignored: picks ? undefined : await ignoredFolders(policy, real),
    })
    const reached = closed?.find(
      (each) =>
        picks &&
        (glob.startsWith('!') || mayReach(glob, each)) &&
        (isClosed(policy, join(real, each.path)) || mayFind(pattern, join(real, each.path))),
    )
    const beyondGlobs = closed?.filter(({ path }) => !isSecretFile(path)) ?? []
    if (!closed || (!picks && beyondGlobs.length > MOST_EXCLUSIONS))
      rulings.push(ask('large-search', shown(policy, real)))
    else if (reached) rulings.push(ask('may-show-secret', reached.path))
    else {
      exclusions.push(...beyondGlobs.flatMap((each) => ripgrepGlobs(given, written, each)))
      leftOut.push(...closed.map(({ path }) => shown(policy, join(real, path))))
    }
  }
  if (picks || folders.length === 0) return { rulings }
  return { rulings, leftOut, narrowed: { glob: `!{${exclusions.join(',')}}` } }
}
