import { basename, join, parse } from 'node:path'
import { isDocketData, judgePlace, limitsOn, shown } from '../files.ts'
import type { CompiledPolicy } from '../compiled-policy.ts'
import { below, entryAt, isUnknownShare, locate, segmentsOf, type Place } from '../places.ts'
import { ask, asksAbout, builtIn, inDoubt, type Ruling } from '../ruling.ts'
import { holdsSecret } from '../secret-content.ts'
import { isSecretFile } from '../../secrets/sensitive-files.ts'
import { findClosed, type Closed } from '../walk.ts'
import { matchName } from '../wildcard.ts'
import type { Operand } from './read-only.ts'

const MOST_LEFT_OUT = 50

export const isStream = (path: string): boolean => /^(?:-|\/dev\/(?:null|stdin|stdout|stderr))$/.test(path)

/** A word for an unknown program counts as a path if it is one, or could become one. */
function judgeGuess(policy: CompiledPolicy, place: Place, word: string): Ruling[] {
  if (isDocketData(policy, place.real)) return [builtIn('deny', 'docket-data')]
  const exists = entryAt(place.real) !== undefined
  if (!exists && !/[./\\]/.test(word)) return []
  const { root } = parse(place.real)
  const elsewhere =
    below(policy.folder, place.real) === undefined &&
    (isUnknownShare(place.real) || entryAt(join(root, segmentsOf(place.real.slice(root.length))[0] ?? '')))
  const mayWrite = limitsOn(policy, place, 'write').map(inDoubt)
  const mayChange = policy.isProtected(shown(policy, place.real)) ? judgePlace(policy, place, 'write').slice(-1) : []
  return [
    ...(exists || elsewhere ? judgePlace(policy, place, 'read') : limitsOn(policy, place, 'read')),
    ...mayWrite,
    ...mayChange,
  ]
}

/** A rule that spells a path out covers it, but not where a link in the project leads. */
function isSpelledOut(policy: CompiledPolicy, { written, real }: Place, ruling: Ruling): boolean {
  const name = shown(policy, written)
  if (asksAbout(ruling, 'secret-file')) return isSecretFile(name) || (name === shown(policy, real) && holdsSecret(real))
  if (asksAbout(ruling, 'protected-file')) return policy.isProtected(name)
  return asksAbout(ruling, 'outside-folder') && name === written
}

/** A searched folder, as the command `given` it, and what the search must leave out of it. */
export interface Searched extends Place {
  given: string
  closed: Closed[]
}

export interface Reach {
  /** The words of the rule that allows the command. */
  spelled: string[]
  /** Collects what a search must leave out, if it can be made to. */
  leftOut?: Searched[]
}

async function judgeContents(
  policy: CompiledPolicy,
  place: Place,
  { access, path, named = '*', followsLinks }: Operand,
  { leftOut }: Reach,
): Promise<Ruling[]> {
  const { real } = place
  const kind = access === 'write' ? 'write' : 'read'
  const all = await findClosed(policy, real, kind, {
    followsLinks: followsLinks || (kind === 'read' && !leftOut),
    // Installed packages hold no secrets of the user's, but they may link to them.
    entersPackages: followsLinks,
    readsGitSettings: kind === 'read',
  })
  const closed = all?.filter((each) => each.isFolder || matchName(named, basename(each.path)))
  if (!closed || (leftOut && closed.length > MOST_LEFT_OUT)) return [ask('large-search', shown(policy, real))]
  const reached = leftOut ? closed.find(({ isLink }) => followsLinks && isLink) : closed[0]
  if (reached)
    return [ask(kind === 'read' ? 'may-show-secret' : 'protected-file', shown(policy, join(real, reached.path)))]
  if (closed.length > 0) leftOut?.push({ ...place, given: path, closed })
  return []
}

/** What stands against a command's use of a file, given that the command itself is allowed. */
export async function judgeOperand(
  policy: CompiledPolicy,
  from: string,
  operand: Operand,
  reach: Reach,
): Promise<Ruling[]> {
  const { path, access, deep } = operand
  if (path === '/dev/null' || (isStream(path) && access !== 'write')) return []
  const rulings: Ruling[] = []
  for (const place of locate(from, path)) {
    const spelled = reach.spelled.some((word) => word === path || word.endsWith(`=${path}`))
    const all = access === 'unknown' ? judgeGuess(policy, place, path) : judgePlace(policy, place, access)
    const standing = all.filter((ruling) => {
      if (ruling.verdict === 'allow')
        return ruling.scope !== 'built-in' && below(policy.folder, place.real) === undefined
      return !asksAbout(ruling, 'write') && !(spelled && isSpelledOut(policy, place, ruling))
    })
    rulings.push(...standing)
    const isFolder = entryAt(place.real)?.isDirectory() ?? isUnknownShare(place.real)
    if (deep && isFolder && !standing.some(({ verdict }) => verdict === 'deny'))
      rulings.push(...(await judgeContents(policy, place, operand, reach)))
  }
  return rulings
}
