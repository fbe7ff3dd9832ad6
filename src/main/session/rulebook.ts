import { newEvent } from '../../shared/events/index.ts'
import type { Rule } from '../../shared/permissions.ts'
import type { RulePlace } from '../store/rules.ts'
import type { Store } from '../store/store.ts'
import type { Recorder } from './recorder.ts'

const keyOf = ({ effect, scope, pattern }: Rule): string => `${effect} ${scope} ${pattern}`

const missingFrom = (others: Rule[], rules: Rule[]): Rule[] => {
  const keys = new Set(others.map(keyOf))
  return rules.filter((rule) => !keys.has(keyOf(rule)))
}

/** The rules in force for one session. They are read for every call, so a change made in any process binds the next one. */
export class Rulebook {
  readonly #store: Store
  readonly #recorder: Recorder
  readonly #place: RulePlace
  /** Given when the session was opened. Allow rules among them end with it; deny rules are kept for later resumes. */
  readonly #given: Rule[]
  readonly #lastUses = new Map<string, number>()
  #known: Rule[] = []

  constructor(store: Store, recorder: Recorder, place: RulePlace, given: Rule[]) {
    this.#store = store
    this.#recorder = recorder
    this.#place = place
    this.#given = given
  }

  /** The rules to record as the session starts or resumes. */
  async open(): Promise<Rule[]> {
    const denials = this.#given.filter(({ effect }) => effect === 'deny')
    const lifted = this.#allowances().map((rule): Rule => ({ ...rule, effect: 'deny' }))
    if (this.#given.length > 0) await this.#store.write.changeRules(this.#place, { remove: lifted, add: denials })
    return (this.#known = await this.#load())
  }

  /** Records what has changed since the last look. */
  async current(): Promise<Rule[]> {
    const rules = await this.#load()
    this.#recorder.record([
      ...missingFrom(rules, this.#known).map((rule) => newEvent('rule.revoked', { rule })),
      ...missingFrom(this.#known, rules).map((rule) => newEvent('rule.added', { rule })),
    ])
    return (this.#known = rules)
  }

  async add(rules: Rule[]): Promise<void> {
    await this.#store.write.changeRules(this.#place, { add: rules })
  }

  /** `deciding` is one pattern, or several joined by commas. */
  noteUse(deciding: string): void {
    for (const { pattern } of this.#known)
      if (`, ${deciding}, `.includes(`, ${pattern}, `)) this.#lastUses.set(pattern, Date.now())
  }

  /** Kept off the path of each call, where it would cost a second commit. */
  async saveUses(): Promise<void> {
    const uses = new Map(this.#lastUses)
    this.#lastUses.clear()
    if (uses.size > 0) await this.#store.write.noteRulesUsed(this.#place, uses)
  }

  #allowances(): Rule[] {
    return this.#given.filter(({ effect }) => effect !== 'deny')
  }

  async #load(): Promise<Rule[]> {
    // The writer's thread, since a long query may be holding the reader's.
    const stored = await this.#store.write.rulesInForce(this.#place)
    return [...stored, ...missingFrom(stored, this.#allowances())]
  }
}
