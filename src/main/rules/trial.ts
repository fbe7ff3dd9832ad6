// Tries a set of rules on every past session.
import { existsSync } from 'node:fs'
import type { Action } from '../../shared/actions.ts'
import type { Trial } from '../../shared/api/rules.ts'
import type { Judgement, PlacedRule } from '../../shared/permissions.ts'
import type { Call } from '../../shared/views.ts'
import { decideWith } from '../policy/calls/decide.ts'
import { compilePolicy } from '../policy/compiled-policy.ts'
import { holdsMask } from '../secrets/mask.ts'
import type { Connection } from '../store/connection.ts'
import { eventKey } from '../store/keys.ts'
import { callsOf, countErasedCalls, type PastSession, pastSessions } from './past-calls.ts'
import type { Cancellation } from '../platform/threads/protocol.ts'
import { pastAction, pastPolicy } from './past-call.ts'
import { Suggester } from './suggester.ts'

type Figure = 'saved' | 'allowedDenied' | 'blocked' | 'newlyAsked' | 'unsure'

/** These came of looking through folders or asking Git, which a trial does not do. */
const FOUND_ON_DISK = ['may-show-secret', 'large-search', 'git-setting', 'git-unchecked', 'protected-file']

const wasPrompt = ({ by, requestSeq }: Call): boolean => by === 'user' || by === 'unattended' || requestSeq !== null

const personDenied = ({ by, verdict }: Call): boolean => by === 'user' && verdict === 'denied'

/** Why an allowed prompt might have asked all the same. */
function doubtAbout({ target, reason }: Call): string | undefined {
  if (holdsMask(target)) return 'masked'
  return FOUND_ON_DISK.includes(reason?.code ?? '') ? 'on-disk' : undefined
}

/** The figure that a call counts in, and a note on why. */
function figureOf(call: Call, now: Judgement): [Figure, string] | undefined {
  const wentAhead = call.outcome !== 'denied' && call.verdict !== 'unanswered'
  if (now.verdict === 'ask') {
    const byRule = now.reason.code === 'ask-rule' || now.reason.code === 'near-rule'
    return byRule && wentAhead && !wasPrompt(call) ? ['newlyAsked', now.reason.subject ?? ''] : undefined
  }
  // Another agent's log may well reach into folders that are closed to Docket's.
  if (now.verdict === 'deny' && wentAhead) return now.scope === 'built-in' ? undefined : ['blocked', now.rule]
  if (!wasPrompt(call)) return undefined
  if (now.verdict === 'deny') return ['saved', now.rule]
  if (personDenied(call)) return ['allowedDenied', now.rule]
  const doubt = doubtAbout(call)
  return doubt ? ['unsure', doubt] : ['saved', now.rule]
}

const appliesTo = ({ id, project }: PastSession, { scope, place }: PlacedRule): boolean =>
  scope === 'everywhere' || place === (scope === 'project' ? project : id)

export async function runTrial(
  db: Connection,
  allRules: PlacedRule[],
  signal?: Cancellation,
  onProgress?: (fraction: number) => void,
): Promise<Trial> {
  const sessions = pastSessions(db)
  const calls = sessions.reduce((sum, session) => sum + session.calls, 0)
  const figures: Record<Figure, Trial[Figure]> = {
    saved: [],
    allowedDenied: [],
    blocked: [],
    newlyAsked: [],
    unsure: [],
  }
  const totals = { calls, prompts: 0, erased: 0, inGoneFolders: 0 }
  const suggester = new Suggester()
  /** Agents repeat themselves, so each call is judged once for a folder and its rules. */
  const verdicts = new Map<string, Map<string, Judgement>>()
  let done = 0

  for (const session of sessions) {
    const rules = allRules.filter((rule) => appliesTo(session, rule))
    const policy = pastPolicy(db.home, session, session.folder ?? '/', rules)
    const compiled = compilePolicy(policy)
    const setting = JSON.stringify([session.folder, rules])
    const known = verdicts.get(setting) ?? new Map<string, Judgement>()
    verdicts.set(setting, known)
    const isGone = !existsSync(policy.folder)
    totals.erased += countErasedCalls(db, session)

    async function judge(action: Action): Promise<Judgement> {
      const key = JSON.stringify(action)
      const judgement = known.get(key) ?? (await decideWith(compiled, action))
      known.set(key, judgement)
      return judgement
    }

    let seen = 0
    // With no deny or ask rule, nothing changes for a call that needed no prompt.
    for (const batch of callsOf(db, session.key, compiled.limiting.length === 0)) {
      for (const call of batch) {
        signal?.throwIfAborted()
        const key = eventKey(session.key, call.seq)
        if (wasPrompt(call)) totals.prompts++
        if (session.folder === null) {
          if (wasPrompt(call)) figures.unsure.push([key, 'no-folder'])
          continue
        }
        if (isGone) totals.inGoneFolders++
        const action = pastAction(db, session, call)
        const now = await judge(action)
        const [figure, note = ''] = figureOf(call, now) ?? []
        if (figure) figures[figure].push([key, note])
        if (now.verdict !== 'ask' || call.by !== 'user' || session.project === null) continue
        if (personDenied(call)) suggester.denied(session.project, { key, action, policy })
        else if (!doubtAbout(call)) suggester.approved(session.project, key, now)
      }
      onProgress?.((done + (seen += batch.length)) / Math.max(1, calls))
    }
    done += session.calls
  }
  return { ...totals, ...figures, suggestions: await suggester.suggest(signal) }
}
