import { existsSync } from 'node:fs'
import type { Action } from '../../shared/actions.ts'
import type { Suggestion } from '../../shared/api/rules.ts'
import type { Judgement, Rule } from '../../shared/permissions.ts'
import { decide } from '../policy/calls/decide.ts'
import type { Policy } from '../policy/policy.ts'
import type { Cancellation } from '../platform/threads/protocol.ts'

interface Denial {
  key: number
  action: Action
  policy: Policy
}

const FEWEST_APPROVALS = 3
const MOST_SUGGESTIONS = 12

/** Edits seldom repeat a file, but they keep to a folder. Hidden folders hold settings, so those stay narrow. */
const toFolder = (pattern: string): string => pattern.replace(/^write\(([\p{L}\p{N}_][^\\/:]*)[\\/].*/u, 'write($1/**)')

/** The deciding rules, if these suggestions would have let the call through. */
async function allowedBy({ action, policy }: Denial, suggestions: Suggestion[]): Promise<string | undefined> {
  const added = suggestions.flatMap(({ patterns }) =>
    patterns.map((pattern): Rule => ({ effect: 'allow', pattern, scope: 'project' })),
  )
  const judgement = await decide(action, { ...policy, rules: [...policy.rules, ...added] })
  return judgement.verdict === 'allow' ? judgement.rule : undefined
}

/** Finds rules in what a person allowed again and again, and holds each against what they denied. */
export class Suggester {
  readonly #candidates = new Map<string, Suggestion>()
  readonly #denials = new Map<string, Denial[]>()

  approved(project: string, key: number, { suggestions }: Extract<Judgement, { verdict: 'ask' }>): void {
    if (suggestions.length === 0) return
    const patterns = [...new Set(suggestions.map(toFolder))].sort()
    const name = [project, ...patterns].join('\n')
    const candidate = this.#candidates.get(name) ?? { patterns, project, saved: [], allowedDenied: [] }
    this.#candidates.set(name, candidate)
    candidate.saved.push([key, patterns.join(', ')])
  }

  denied(project: string, denial: Denial): void {
    const denials = this.#denials.get(project) ?? []
    this.#denials.set(project, denials)
    denials.push(denial)
  }

  async suggest(signal?: Cancellation): Promise<Suggestion[]> {
    const best = [...this.#candidates.values()]
      .filter(({ saved, project }) => saved.length >= FEWEST_APPROVALS && existsSync(project))
      .sort((one, other) => other.saved.length - one.saved.length)
      .slice(0, MOST_SUGGESTIONS)
    for (const [project, offered] of Map.groupBy(best, (suggestion) => suggestion.project)) {
      for (const denial of this.#denials.get(project) ?? []) {
        signal?.throwIfAborted()
        // Two rules can allow together what neither does alone.
        const together = await allowedBy(denial, offered)
        if (together === undefined) continue
        for (const suggestion of offered) {
          const takesPart = suggestion.patterns.some((pattern) => together.includes(pattern))
          const rule = takesPart ? together : await allowedBy(denial, [suggestion])
          if (rule !== undefined) suggestion.allowedDenied.push([denial.key, rule])
        }
      }
    }
    return best.sort((one, other) => Math.sign(one.allowedDenied.length) - Math.sign(other.allowedDenied.length))
  }
}
