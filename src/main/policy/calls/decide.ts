import type { Action } from '../../../shared/actions.ts'
import { system } from '../../platform/system.ts'
import { judgePlace, limitsOn } from '../files.ts'
import { byName, compilePolicy, type CompiledPolicy } from '../compiled-policy.ts'
import { hostOf } from '../hosts.ts'
import { type Judgement, type Policy } from '../policy.ts'
import { ask, builtIn, byRule, combine, inDoubt, type Ruling, type Rulings } from '../ruling.ts'
import { judgeSearch, placesOf } from './search.ts'
import { parserFor } from '../shell/grammar.ts'
import { judgeShell } from '../shell/judge.ts'
import { matchName } from '../wildcard.ts'

export type { Judgement, Policy } from '../policy.ts'

/** Loads the shell grammar, so that the first call does not wait for it. */
export async function prepareGate(): Promise<void> {
  await parserFor(system.shell)
}

/** Judges a host, an MCP tool or an unknown tool by the rules that match its name. */
function judgeNamed(compiled: CompiledPolicy, kind: 'url' | 'mcp' | 'tool', name: string): Ruling[] {
  // An unknown tool may change things, so in a read-only session no rule vouches for it.
  const heeded = kind === 'url' || compiled.mode !== 'read-only'
  const [allowed] = heeded ? byName(compiled.allowing, kind, name) : []
  const suggestion = heeded && !/[*?]/.test(name) ? `${kind}(${name})` : undefined
  return [...byName(compiled.limiting, kind, name), allowed ?? ask(kind, name, suggestion)]
}

/** A call that could go to any server may fall under each server's deny and ask rules. */
const limitsOnAnyServer = ({ limiting }: CompiledPolicy, target: string): Ruling[] =>
  limiting
    .filter((rule) => rule.kind === 'mcp' && matchName(rule.name.replace(/^[^/]*/, '*'), target))
    .map((rule) => inDoubt(byRule(rule)))

const judgeReads = (compiled: CompiledPolicy, paths: string[]): Ruling[] =>
  placesOf(compiled, paths).flatMap((place) => judgePlace(compiled, place, 'read'))

function judgePlainly(compiled: CompiledPolicy, action: Action): Ruling[] {
  const { tool, target, paths } = action
  switch (action.kind) {
    case 'read':
      if (!action.ownResult) return judgeReads(compiled, paths)
      return [
        builtIn('allow', 'own-output'),
        ...placesOf(compiled, paths).flatMap((place) => limitsOn(compiled, place, 'read')),
      ]
    case 'write':
      // Read rules bind writes too: an edit's result shows the lines around it, and a patch can move a file.
      return placesOf(compiled, paths).flatMap((place) => [
        ...judgePlace(compiled, place, 'write'),
        ...limitsOn(compiled, place, 'read'),
      ])
    case 'url': {
      const host = /^https?:\/\/[^\\\s]+$/i.test(target) ? hostOf(target) : undefined
      return host ? judgeNamed(compiled, 'url', host) : []
    }
    case 'mcp':
      return [...judgeNamed(compiled, 'mcp', target), ...(action.anyServer ? limitsOnAnyServer(compiled, target) : [])]
    case 'agent':
      return [builtIn('allow', 'subagent')]
    default:
      return action.kind === 'tool' && action.bookkeeping
        ? [builtIn('allow', 'bookkeeping')]
        : [...judgeNamed(compiled, 'tool', tool), ...judgeReads(compiled, paths)]
  }
}

async function judge(compiled: CompiledPolicy, action: Action): Promise<Rulings> {
  if (action.kind === 'shell') return judgeShell(compiled, action)
  if (action.kind === 'search') return judgeSearch(compiled, action)
  return { rulings: judgePlainly(compiled, action) }
}

/** Judges an action. It rejects when a rule is malformed or the file system fails, and the call must then be denied. */
export async function decide(action: Action, policy: Policy): Promise<Judgement> {
  return decideWith(compilePolicy(policy), action)
}

/** For many actions under one policy. `amend` changes the rulings on the action's parts before they are combined. */
export async function decideWith(
  compiled: CompiledPolicy,
  action: Action,
  amend = (rulings: Ruling[]): Ruling[] => rulings,
): Promise<Judgement> {
  const { rulings, narrowed, leftOut = [] } = await judge(compiled, action)
  const judgement = combine(amend([...byName(compiled.limiting, 'tool', action.tool), ...rulings]))
  if (narrowed === undefined || judgement.verdict === 'deny') return judgement
  return { ...judgement, narrowed, ...(leftOut.length > 0 && { leftOut: [...new Set(leftOut)] }) }
}
