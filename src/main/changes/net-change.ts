// What is left of the agent's changes to one file, once later steps and reverts are counted.
import { hash } from 'node:crypto'
import type { FileChange, FileVersion } from '../../shared/events/index.ts'
import { remember } from '../agents/logs/format.ts'
import type { Snapshots } from '../git/snapshots.ts'
import { contentOf, type FileHistory, stepsInForce, weaveOf, whyOmitted } from './history.ts'
import { countLines, type LineCounts } from './lines.ts'

export interface NetChange extends FileChange {
  /** False if any part of it is uncertain. */
  certain: boolean
  callIds: string[]
  /** The ids of two contents that differ by just this change, with a colon between them. */
  version: string
  omitted?: FileVersion['omitted']
}

export const changeOf = (existed: unknown, exists: unknown): FileChange['change'] =>
  existed ? (exists ? 'modified' : 'deleted') : 'added'

/** Null when nothing is left. */
type Compared = (LineCounts & Partial<Pick<NetChange, 'change' | 'version'>>) | null

function compare(history: FileHistory, snapshots: Snapshots): Compared {
  const isUnbroken = history.every(
    (entry, at) => entry.kind === 'step' && (at === 0 || entry.before?.id === history[at - 1]?.after?.id),
  )
  if (isUnbroken) {
    const [before = null, after = null] = [history[0]?.before, history.at(-1)?.after]
    if (before?.id === after?.id && before?.mode === after?.mode) return null
    return countLines(contentOf(snapshots, before)?.text ?? '', contentOf(snapshots, after)?.text ?? '')
  }
  const part = weaveOf(snapshots, history).agentsPart()
  if (!part) return null
  return {
    ...countLines(part.before, part.after),
    change: changeOf(part.existed, part.exists),
    version: [part.before, part.after].map((text) => snapshots.keep(Buffer.from(text, 'latin1'))).join(':'),
  }
}

const MOST_REMEMBERED = 20_000
const comparisons = new Map<string, Compared>()

/** While an agent works, its changes are listed again and again, and few files have a new history each time. */
function comparedOnce(history: FileHistory, snapshots: Snapshots): Compared {
  const key = hash(
    'sha256',
    JSON.stringify(history, ['kind', 'seq', 'before', 'after', 'id', 'mode', 'steps', 'undoes']),
  )
  const known = comparisons.get(key)
  // The copies that a comparison made can have been cleared away since.
  if (known !== undefined && (known?.version ?? '').split(':').every((id) => !id || snapshots.has(id))) return known
  const compared = compare(history, snapshots)
  remember(comparisons, key, compared, MOST_REMEMBERED)
  return compared
}

export function netChange(history: FileHistory, snapshots?: Snapshots): NetChange | undefined {
  const steps = stepsInForce(history)
  const [first, last] = [steps[0], steps.at(-1)]
  if (!first || !last) return undefined
  const { path, before } = first
  const { after } = last
  const sum = (field: 'linesAdded' | 'linesRemoved'): number =>
    steps.reduce((total, step) => total + Math.max(0, step[field]), 0)
  const summed: NetChange = {
    path,
    change: changeOf(before, after),
    linesAdded: sum('linesAdded'),
    linesRemoved: sum('linesRemoved'),
    certain: steps.every(({ certain }) => certain),
    callIds: [...new Set(steps.flatMap(({ callIds }) => callIds))],
    version: `${before?.id ?? ''}:${after?.id ?? ''}`,
  }
  const omitted = history.map((entry) => whyOmitted(entry, snapshots)).findLast(Boolean)
  if (omitted || !snapshots) return before || after ? { ...summed, version: ':', omitted } : undefined
  if (history.length === 1 && first.linesAdded >= 0) return summed
  const compared = comparedOnce(history, snapshots)
  return compared ? { ...summed, ...compared } : undefined
}
