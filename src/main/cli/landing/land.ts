import { codeOf, DocketError } from '../../../shared/errors.ts'
import { plural } from '../../../shared/i18n.ts'
import { fileList, land, updateFromBase } from '../../landing/land.ts'
import { text } from '../../landing/messages.ts'
import { planLanding } from '../../landing/plan.ts'
import { Core } from '../../recorder/core.ts'
import { dropWorktree } from '../../session/commit.ts'
import { openSession } from '../../session/open.ts'
import type { LiveSession } from '../../session/session.ts'
import { print, printJson, terminalSafe, warn } from '../output.ts'
import { requireConsent, withStore } from '../running.ts'

export interface LandFlags {
  squash?: boolean
  message?: string
  dryRun?: boolean
  update?: boolean
  push?: boolean
  pr?: boolean
  attest?: boolean
  cleanUp?: boolean
  yes?: boolean
  json?: boolean
}

const report = ({ json }: LandFlags, result: object, line: string): void =>
  json ? printJson(result) : print(terminalSafe(line))

const shortened = (range: string): string => range.replace(/\b([\da-f]{12})[\da-f]{28,}/g, '$1')

const section = (title: string, paths: string[]): string[] =>
  paths.length > 0 ? [`${title}:\n${fileList(paths)}`] : []

async function preview({ state }: LiveSession, flags: LandFlags): Promise<void> {
  const plan = await planLanding(state.launch)
  const lines = [
    `${plan.branch} into ${plan.base}: ${plural(plan.commits.length, 'commit')}`,
    ...section('Committed first', plan.uncommitted),
    ...section('Left out', plan.leftOut),
    ...section(`Changes on ${plan.base}`, plan.files),
    ...section('Conflicts', plan.conflicts),
    ...section('Your uncommitted work is in the way', plan.blocked),
  ]
  report(flags, plan, lines.join('\n'))
  if (plan.conflicts.length + plan.blocked.length > 0) process.exitCode = 1
}

async function offerEvidence({ state }: LiveSession, range: string, { attest, yes, json }: LandFlags): Promise<void> {
  if (attest)
    await (
      await import('../evidence/attest.ts')
    ).attestRange(state.core.store, range, { cwd: state.launch.project, yes })
  else if (!json && process.stderr.isTTY) warn(`To store signed evidence with these commits: docket attest ${range}`)
}

async function act(session: LiveSession, flags: LandFlags): Promise<void> {
  const { message, squash = false, pr = false } = flags
  const confirm = async ({ leftOut }: { leftOut: string[] }): Promise<void> =>
    section('Left out', leftOut).forEach(warn)
  if (flags.update) {
    const { base, conflicts, notFetched } = await updateFromBase(session, { message, confirm })
    if (notFetched) warn(terminalSafe(notFetched))
    if (flags.json) printJson({ base, conflicts })
    if (conflicts.length > 0) throw new DocketError('conflict', text.conflicts(base, fileList(conflicts)))
    if (!flags.json) print(terminalSafe(`The worktree has all of ${base}.`))
  } else if (flags.push || pr) {
    const { range, ...pushed } = await (
      await import('../../landing/publish.ts')
    ).publish(session, { message, confirm, pullRequest: pr })
    report(flags, pushed, pushed.url || `Pushed ${pushed.branch} to ${pushed.remote}.`)
    await offerEvidence(session, shortened(range), flags)
  } else {
    const landed = await land(session, { message, announce: confirm, squash })
    report(flags, landed, `Landed ${landed.branch} on ${landed.base} as ${landed.after.slice(0, 8)}.`)
    await offerEvidence(session, shortened(`${landed.before}..${landed.after}`), flags)
  }
}

async function cleanUp(session: LiveSession, flags: LandFlags): Promise<void> {
  const ask = (losses: string[]): Promise<void> =>
    requireConsent('Remove the worktree and lose this work?', terminalSafe(`\n${fileList(losses)}\n`), flags)
  const branchDeleted = await dropWorktree(session, ask, true)
  report(
    flags,
    { removed: true, branchDeleted },
    `Removed the worktree${branchDeleted ? ' and its branch' : '. Its branch stays'}.`,
  )
}

export function landSession(id: string, flags: LandFlags): Promise<void> {
  if (flags.attest && !flags.yes && !process.stdin.isTTY)
    throw new DocketError('usage', 'With no terminal to ask in, --attest needs --yes.')
  const core = new Core()
  return withStore(async () => {
    const session = await openSession(core, { resume: id })
    try {
      if (flags.dryRun) return await preview(session, flags)
      await act(session, flags).catch(async (error: unknown) => {
        if (codeOf(error) === 'nothing-to-land' && flags.cleanUp) return
        if (codeOf(error) === 'conflict' && flags.json && !flags.update) {
          const { base, conflicts } = await planLanding(session.state.launch)
          printJson({ base, conflicts })
        }
        throw error
      })
      if (flags.cleanUp) await cleanUp(session, flags)
    } finally {
      await session.close()
    }
  }, core)
}
