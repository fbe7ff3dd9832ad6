import { posix } from 'node:path'
import { asFields, asText } from '../../shared/json.ts'
import { judgePlace, shown } from './files.ts'
import type { Gate } from './gate.ts'
import { entryAt, locate, type Place } from './places.ts'
import type { GateCall } from './policy.ts'
import { ask, type Rulings } from './ruling.ts'
import { SECRET_GLOBS } from './sensitive.ts'
import { findClosed, hasMoreThanSecrets, looseGlob, type Closed } from './walk.ts'
import { expandBraces, matchName } from './wildcard.ts'

const MOST_EXCLUSIONS = 200

/** A tool may or may not take `~` for the home folder, so both readings are judged. */
export const placesOf = (gate: Gate, paths: string[]): Place[] =>
  paths
    .flatMap((path) => (path.startsWith('~') ? [path, `./${path}`] : [path]))
    .flatMap((path) => locate(gate.folder, path))

function rootsOf(gate: Gate, call: GateCall, paths: string[]): Place[] {
  const fields = asFields(call.arguments)
  const defaults = paths.length === 0 || ('paths' in fields && 'path' in fields) ? ['.'] : []
  // The runtime takes a path that does not exist for several with spaces between them.
  const pieces = paths
    .filter((path) => /\s/.test(path) && !placesOf(gate, [path]).every(({ real }) => entryAt(real)))
    .flatMap((path) => path.trim().split(/\s+/))
  return placesOf(gate, [...defaults, ...paths, ...pieces])
}

/** Whether a search limited by this glob could reach the file. It errs towards yes. */
function mayReach(glob: string, { path, isFolder }: Closed): boolean {
  const name = posix.basename(path).toLowerCase()
  const choices = expandBraces(glob.trim().toLowerCase()) ?? ['*']
  return isFolder || choices.some((choice) => /[[\\{}?]/.test(choice) || matchName(posix.basename(choice), name))
}

/** The search tools take one glob. It leaves the closed files out; if the agent needs it to pick files, they are checked. */
export async function judgeSearch(gate: Gate, call: GateCall, paths: string[]): Promise<Rulings> {
  const namesOnly = call.toolName.toLowerCase() === 'glob'
  const roots = rootsOf(gate, call, paths)
  const rulings = roots.flatMap((root) => judgePlace(gate, root, namesOnly ? 'list' : 'read'))
  if (namesOnly || rulings.some(({ verdict }) => verdict === 'deny')) return { rulings }

  const fields = asFields(call.arguments)
  const glob = asText(fields.glob) ?? ''
  const [, unwanted] = /^!([\w*./-]+)$/.exec(glob) ?? []
  const picks = glob !== '' && unwanted === undefined
  const folders = roots.filter(({ real }) => entryAt(real)?.isFile() !== true)
  const exclusions = [...SECRET_GLOBS, ...(unwanted ? [unwanted.startsWith('**/') ? unwanted : `**/${unwanted}`] : [])]

  // Under a link's name, a file may no longer match the glob that stands for it.
  const needsLook = ({ written, real }: Place): boolean =>
    picks || shown(gate, written) !== shown(gate, real) || hasMoreThanSecrets(gate, real)
  for (const { real } of folders.filter(needsLook)) {
    const closed = await findClosed(gate, real, 'read')
    const reached = closed?.find((each) => picks && (glob.startsWith('!') || mayReach(glob, each)))
    if (!closed || (!picks && closed.length > MOST_EXCLUSIONS)) rulings.push(ask('large-search', shown(gate, real)))
    else if (reached) rulings.push(ask('may-show-secret', reached.path))
    else exclusions.push(...closed.map(({ path }) => `**/${looseGlob(path)}`))
  }
  if (picks || folders.length === 0) return { rulings }
  return { rulings, narrowed: { ...fields, glob: `!{${exclusions.join(',')}}` } }
}
