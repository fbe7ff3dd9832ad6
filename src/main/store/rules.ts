import type { Rule } from '../../shared/permissions.ts'
import type { Connection } from './connection.ts'

/** What decides which rules apply. */
export interface RulePlace {
  sessionId: string
  project: string
}

const APPLIES = "(scope, place) IN (VALUES ('session', @sessionId), ('project', @project), ('everywhere', ''))"

const placeOf = ({ scope }: Rule, { sessionId, project }: RulePlace): string =>
  ({ session: sessionId, project, everywhere: '' })[scope]

export const rulesInForce = (db: Connection, place: RulePlace): Rule[] =>
  db.all<Rule>(`SELECT effect, pattern, scope FROM rules WHERE ${APPLIES} ORDER BY id`, place)

export function changeRules(db: Connection, place: RulePlace, change: { add?: Rule[]; remove?: Rule[] }): void {
  const values = (rule: Rule): string[] => [rule.scope, placeOf(rule, place), rule.effect, rule.pattern]
  db.write(() => {
    for (const rule of change.remove ?? []) {
      db.run('DELETE FROM rules WHERE (scope, place, effect, pattern) = (?, ?, ?, ?)', ...values(rule))
    }
    for (const rule of change.add ?? []) {
      db.run(
        'INSERT OR IGNORE INTO rules (scope, place, effect, pattern, created_at) VALUES (?, ?, ?, ?, ?)',
        ...values(rule),
        Date.now(),
      )
    }
  })
}

export function noteRulesUsed(db: Connection, place: RulePlace, lastUses: Map<string, number>): void {
  db.write(() => {
    for (const [pattern, time] of lastUses) {
      db.run(`UPDATE rules SET last_used_at = @time WHERE ${APPLIES} AND pattern = @pattern`, {
        ...place,
        pattern,
        time,
      })
    }
  })
}
