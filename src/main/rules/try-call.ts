// Judging a call that is never made.
import type { Action } from '../../shared/actions.ts'
import type { InputOf, OutputOf } from '../../shared/api/index.ts'
import type { Judgement, PlacedRule, RuleKind } from '../../shared/permissions.ts'
import { registryHosts } from '../config/package-registries.ts'
import { scratchFolder } from '../platform/paths.ts'
import { decide } from '../policy/calls/decide.ts'
import { hostOf } from '../policy/hosts.ts'
import { below } from '../policy/places.ts'
import { parseScript } from '../policy/shell/grammar.ts'
import { suggestRule } from '../policy/shell/suggest.ts'
import { holdsMask } from '../secrets/mask.ts'
import { existingFolder } from '../session/options.ts'
import type { Store } from '../store/store.ts'
import { pastPolicy } from './past-call.ts'
import type * as views from '../views/queries.ts'
import { DEFAULT_AGENT } from '../../shared/sources.ts'
import { agentPlaces, describeCall, findAdapter } from '../agents/registry.ts'
import { system } from '../platform/system.ts'

function actionOf(agent: string, kind: RuleKind, target: string): Action {
  if (kind === 'tool') return describeCall(agent, { toolName: target, arguments: {} })
  if (kind === 'mcp')
    return { kind, tool: target.replace('/', '-'), target: target.includes('/') ? target : `${target}/`, paths: [] }
  const tool = findAdapter(agent)?.usualTools[kind] ?? kind
  if (kind === 'url') return { kind, tool, target: target.includes('://') ? target : `https://${target}`, paths: [] }
  return kind === 'shell'
    ? { kind, tool, target, paths: [], dialect: system.shell }
    : { kind, tool, target, paths: [target] }
}

export async function tryCall(store: Store, trial: InputOf<'rules.try'>): Promise<Judgement> {
  const sessionId = trial.sessionId === undefined ? '' : await store.read.resolveSessionId(trial.sessionId)
  const launch = await store.read.readLaunch(sessionId)
  const agent = launch?.agent ?? DEFAULT_AGENT
  const folder = launch?.folder ?? (await existingFolder(trial.folder))
  const {
    narrowed: _,
    leftOut: _files,
    ...judgement
  } = await decide(actionOf(agent, trial.kind, trial.target), {
    folder,
    dataFolder: store.home,
    scratchFolder: launch && scratchFolder(store.home, sessionId),
    ...agentPlaces(launch ? agent : '', store.home, sessionId),
    mode: trial.mode ?? launch?.mode ?? 'ask',
    rules: await store.read.rulesInForce({ sessionId, project: launch?.project ?? folder }),
    sandboxed: true,
  })
  return judgement
}

/** For a call that the gate offers no rule for, as one that it allows already: a person may want to deny it. */
async function plainPatterns(action: Action): Promise<string[]> {
  const { kind, tool, target, paths } = action
  if (kind === 'shell')
    return (await parseScript(target, action.dialect)).commands.flatMap((command) => suggestRule(command) ?? [])
  if (kind === 'read' || kind === 'write') return paths.map((path) => `${kind}(${path})`)
  if (kind === 'url') return [`url(${hostOf(target) ?? ''})`]
  return [kind === 'mcp' ? `mcp(${target})` : `tool(${tool})`]
}

export async function draftForCall(
  store: Store,
  { sessionId, callId }: InputOf<'ruleDrafts.forCall'>,
): Promise<OutputOf<'ruleDrafts.forCall'>> {
  const [{ agent, folder }, launch, detail] = await Promise.all([
    store.read.readSession(sessionId),
    store.read.readLaunch(sessionId),
    store.with<typeof views>().read.readCallDetail({ sessionId, callId }),
  ])
  const project = launch?.project ?? folder ?? ''
  const called = detail.events.find(({ event }) => event.type === 'tool.called')?.event
  if (called?.type !== 'tool.called') return { project, patterns: [] }
  const action = describeCall(agent, called.data)
  const judgement = await decide(action, pastPolicy(store.home, { id: sessionId, agent }, folder ?? '/', []))
  const offered = judgement.verdict === 'ask' ? judgement.suggestions : []
  const inFolder = (path: string): string => (folder ? (below(folder, path) ?? path) : path) || '.'
  const patterns =
    offered.length > 0 ? offered : await plainPatterns({ ...action, paths: detail.call.paths.map(inFolder) })
  return { project, patterns: [...new Set(patterns)].filter((pattern) => !holdsMask(pattern)) }
}

export async function draftForRegistries(store: Store, folder: string): Promise<PlacedRule[]> {
  const place = await existingFolder(folder)
  const drafts: PlacedRule[] = []
  for (const host of await registryHosts(place)) {
    const judgement = await tryCall(store, { kind: 'url', target: host, folder: place })
    for (const pattern of judgement.verdict === 'ask' ? judgement.suggestions : [])
      drafts.push({ effect: 'allow', pattern, scope: 'project', place })
  }
  return drafts
}
