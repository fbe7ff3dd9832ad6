import { existsSync } from 'node:fs'
import { codeOf } from '../../shared/errors.ts'
import { type DocketEvent, newEvent } from '../../shared/events/index.ts'
import { type Launch, sandboxProfileOf } from '../../shared/launch.ts'
import type { AgentConnection, AgentHost } from '../agents/launch.ts'
import { ownVariables, requireProgram } from '../agents/live/program.ts'
import { stateFolder } from '../agents/registry.ts'
import { privateFolder, scratchFolder } from '../platform/paths.ts'
import { closeAndEndMarked } from '../platform/processes.ts'
import { prepareGate } from '../policy/calls/decide.ts'
import { proxiedEnvironment } from '../secrets/proxies.ts'
import { rememberSecret } from '../secrets/mask.ts'
import { readSettings } from '../config/settings.ts'
import { VERSION } from '../platform/version.ts'
import { contextOf } from './context.ts'
import { pointerToEarlier } from './hand-over.ts'
import { openModelAccess } from './model-access.ts'
import { existingFolder } from './options.ts'
import { claim, requireCapability, type SessionState } from './state.ts'
import { prepareWorktree } from './worktree.ts'
import { explainFailure, isStoreFailure } from '../store/failures.ts'

/** A session while this process owns it and has a runtime for it. */
export interface Connected {
  connection: AgentConnection
  /** With the model and endpoint that are really in use. */
  launch: Launch
  /** Ends the runtime and every process that it started. */
  kill(): Promise<void>
  release(): Promise<void>
}

function report(error: unknown): void {
  // The recorder has already reported these as `session.held`.
  if (!isStoreFailure(error) && codeOf(error) !== 'not-recorded') console.error(error)
}

/** If not, the agent can begin afresh with nothing lost, as it does in a session that starts from a summary. */
async function hasConversation({ agent, core, id, launch }: SessionState): Promise<boolean> {
  if (existsSync(stateFolder(agent.id, core.store.home, id) ?? '')) return true
  const { eventCounts } = await core.store.write.readSession(id)
  const inherited = eventCounts['session.forked'] !== undefined && launch.summaryOf === undefined
  return inherited || eventCounts['usage.recorded'] !== undefined || eventCounts['tool.called'] !== undefined
}

/** Takes ownership, starts the runtime, and records the conditions. If any step fails, the earlier ones are undone. */
export async function connect(state: SessionState, host: AgentHost, stopped?: AbortSignal): Promise<Connected> {
  const { core, id: sessionId, options, recorder, rulebook } = state
  const { store } = core
  const undo: (() => Promise<unknown> | undefined)[] = []
  async function release(): Promise<void> {
    for (const step of undo.splice(0).reverse()) await step()?.catch(report)
  }

  try {
    await existingFolder(state.launch.project)
    const program = await requireProgram(state.agent)
    // The store's thread starts while the agent's code and the grammar load. Whatever fails is reported on first use.
    void Promise.allSettled([
      store.impatient.write.countEvents(sessionId),
      state.agent.launch.load().then((launcher) => launcher.warmUp?.()),
      prepareGate(),
    ])
    const owner = await claim(state)
    const wanted = state.launch
    // Should this fail, the lock is still dropped, and recovery does the rest.
    undo.push(() => store.impatient.write.releaseSession(owner))
    if (sandboxProfileOf(wanted) !== 'off') requireCapability(state, 'sandbox')
    const resume = (await store.write.countEvents(sessionId)) > 0

    const { endpoint, model, credential, fit, close } = await openModelAccess(wanted, options.apiKey, stopped)
    undo.push(() => close?.())
    if (credential) rememberSecret(credential)
    // A server with one model takes any name, and any other will say what is wrong with this one.
    const launch = { ...wanted, endpoint, model: model ?? (endpoint && !program ? 'default' : undefined) }
    const made = await prepareWorktree(state, resume, (step) => undo.push(step), stopped)
    await existingFolder(launch.folder)
    const scratch = privateFolder(scratchFolder(store.home, sessionId))
    const environment = {
      ...(await proxiedEnvironment(readSettings(store.home).passEnvironment)),
      TMPDIR: scratch,
      TMP: scratch,
      TEMP: scratch,
      DOCKET_SESSION: sessionId,
      DOCKET_OWNER: await store.write.markOfOwner(owner),
    }
    const context = contextOf(sessionId, launch)
    const setup = {
      sessionId,
      home: store.home,
      scratch,
      launch,
      program,
      resume: resume && (await hasConversation(state)) ? (launch.nativeId ?? sessionId) : undefined,
      credential,
      fit,
      environment,
      variables: await ownVariables((name) => state.agent.launch.program?.variables?.test(name) ?? false),
      mcpServers: options.mcpServers,
    }
    // What the agent reports before the session is on record waits here.
    let early: DocketEvent[] | undefined = made
    const record: AgentHost['record'] = (events) => (early ? void early.push(...events) : host.record(events))
    const connection = await (await state.agent.launch.load()).connect(setup, { ...host, record })
    undo.push(
      () => recorder.seal(),
      () => connection.close(),
    )

    const nativeId = connection.nativeId === sessionId ? undefined : connection.nativeId
    state.launch = { ...state.launch, model, nativeId }
    state.storedMode = state.launch.mode
    await store.write.saveLaunch(sessionId, state.launch)
    const { versions, integrations } = await connection.context()
    const pointer = resume ? undefined : await pointerToEarlier(store, launch)
    recorder.record([
      newEvent(resume ? 'session.resumed' : 'session.started', {
        ...(await context),
        ...(pointer && { title: pointer.data.title }),
        ...(integrations && { integrations }),
        versions: { docket: VERSION, ...versions },
        rules: await rulebook.open(),
      }),
      ...(pointer ? [pointer] : []),
    ])
    host.record(early)
    early = undefined
    const kill = (): Promise<void> => closeAndEndMarked(`DOCKET_SESSION=${sessionId}`, () => connection.close())
    return { connection, launch, kill, release }
  } catch (error) {
    await release()
    throw explainFailure(error, store.home)
  }
}
