// What keeps a completed run from being a clean success.
import type { DocketEvent } from './events/index.ts'
import { defineMessages, plural } from './i18n.ts'
import type { Call, SessionSummary } from './views.ts'

const CHECK = new RegExp(
  `(?<=^|[;&|(\\n] *|\\b(?:npx|run|exec|-m) )(?:${[
    '(?:npm|pnpm|yarn|bun) (?:run )?(?:test|lint|typecheck|check|build|install|ci|i|add)',
    '(?:cargo|go|dotnet|deno|mvn|gradle|\\./gradlew) (?:test|check|clippy|vet|build|verify)',
    'make(?: (?:test|check|lint|build))?|node --test|pip3? install|uv sync|git commit',
    'pytest|unittest|ruff|mypy|jest|vitest|mocha|eslint|tsc|rspec|playwright test',
  ].join('|')})(?![\\w-])`,
  'g',
)
const MOST_FAILED = 10

export const checksIn = ({ kind, target }: Pick<Call, 'kind' | 'target'>): string[] =>
  (kind === 'shell' ? (target.slice(0, 2000).match(CHECK) ?? []) : []).map((check) =>
    check.replace(' run ', ' ').replace(/ (?:ci|i|add)$/, ' install'),
  )

export const isFailedCheck = (call: Call): boolean => call.outcome === 'failed' && checksIn(call).length > 0

/** Folds in an event, with its call as the event has left it. The system's own refusals only make the agent try again. */
export function noteShortfall(summary: SessionSummary, event: DocketEvent, call?: Call): void {
  const { denied = 0, blocked = 0, failed = [] } = summary.shortfalls ?? {}
  const next = { denied, blocked, failed }
  if (event.type === 'user.message_submitted' && !event.parentId)
    Object.assign(next, { denied: 0, blocked: 0, failed: [] })
  else if (event.type === 'permission.denied' && event.data.by !== 'system') next.denied++
  else if (event.type === 'sandbox.blocked' && !event.data.unsure) next.blocked++
  else if (event.type === 'tool.result' && call && (call.outcome === 'failed' || call.outcome === 'succeeded')) {
    const checks = checksIn(call)
    const others = failed.filter((check) => !checks.includes(check))
    next.failed = [...others, ...new Set(call.outcome === 'failed' ? checks : [])].slice(-MOST_FAILED)
  } else return
  if (next.denied + next.blocked + next.failed.length > 0) summary.shortfalls = next
  else delete summary.shortfalls
}

const text = defineMessages({
  en: {
    failed: (checks: string) => `${checks} failed`,
    denied: (count: number) => `${plural(count, 'call')} denied`,
    blocked: (count: number) => `${count} blocked by the sandbox`,
  },
  zh: {
    failed: (checks) => `${checks} 失败`,
    denied: (count) => `${count} 个调用被拒绝`,
    blocked: (count) => `${count} 项被沙箱阻止`,
  },
})

/** Such as "npm test failed · 1 call denied". Undefined unless the session's last run completed with any. */
export function describeShortfalls({
  status,
  shortfalls,
}: Pick<SessionSummary, 'status' | 'shortfalls'>): string | undefined {
  if (status !== 'completed' || !shortfalls) return undefined
  const { failed, denied, blocked } = shortfalls
  return [
    failed.length > 0 && text.failed(failed.join(', ')),
    denied > 0 && text.denied(denied),
    blocked > 0 && text.blocked(blocked),
  ]
    .filter(Boolean)
    .join(' · ')
}
