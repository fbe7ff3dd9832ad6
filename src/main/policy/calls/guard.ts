// Judging the calls of an agent that has permissions of its own.
import type { Action } from '../../../shared/actions.ts'
import { byName, compilePolicy, type CompiledPolicy } from '../compiled-policy.ts'
import { decideWith } from './decide.ts'
import { hostOf } from '../hosts.ts'
import { judgeOwnAffairs, type OwnFiles } from './own-affairs.ts'
import type { Judgement, Policy } from '../policy.ts'
import { asksAbout, builtIn, byRule, inDoubt, type Ruling } from '../ruling.ts'
import { limitsWithin } from '../shell/match.ts'

export interface Guarding extends OwnFiles {
  /** Docket's rules and mode settle everything. Otherwise only what they forbid or protect counts. */
  decides: boolean
}

const GUARDED = ['secret-file', 'may-show-secret', 'protected-file', 'ask-rule', 'near-rule']

/** A fetch may name several addresses, or one whose host is unsure. `decide` only asks about those, naming no rule. */
function limitsOnAddresses({ limiting }: CompiledPolicy, target: string): Ruling[] {
  const hosts = target
    .trim()
    .split(/\s+/)
    .map((word) => (word.includes('\\') ? undefined : hostOf(word)))
  const anyHost = limiting.filter(({ kind }) => kind === 'url').map((rule) => inDoubt(byRule(rule)))
  return hosts.flatMap((host) => (host ? byName(limiting, 'url', host) : anyHost))
}

/** Drops the reasons to ask that say only that nothing allows the call. */
function onlyGuarded(policy: CompiledPolicy, action: Action, rulings: Ruling[]): Ruling[] {
  const onlyReads = rulings.every(
    (each) => each.verdict === 'allow' || asksAbout(each, 'large-search', 'outside-folder'),
  )
  const kept = rulings.filter(
    (each) => each.verdict !== 'ask' || asksAbout(each, ...GUARDED, onlyReads ? 'large-search' : ''),
  )
  // A command that cannot be read through is left to the agent, unless its words could be what a rule forbids.
  if (action.kind === 'shell' && rulings.some((ruling) => asksAbout(ruling, 'unclear-command')))
    kept.push(...limitsWithin(policy.limiting, action.target.split(/[^\w./@:+-]+/).filter(Boolean), action.dialect))
  if (action.kind === 'url') kept.push(...limitsOnAddresses(policy, action.target))
  // It comes first, so that only a call which is known to read and no more goes unmeasured.
  return kept.length === rulings.length && kept.length > 0 ? kept : [builtIn('allow', 'left-to-agent'), ...kept]
}

export async function judgeAttached(action: Action, policy: Policy, guarding: Guarding): Promise<Judgement> {
  // Editing a workflow or an instruction file is routine, and the agent's own permissions cover it.
  const compiled = { ...compilePolicy(policy), ...(!guarding.decides && { isProtected: () => false }) }
  const own = await judgeOwnAffairs(compiled, action, guarding)
  const judgement = await decideWith(compiled, action, (rulings) => [
    ...own,
    ...(guarding.decides ? rulings : onlyGuarded(compiled, action, rulings)),
  ])
  // A search with nothing to leave out runs as the agent wrote it.
  return judgement.leftOut ? judgement : { ...judgement, narrowed: undefined }
}
