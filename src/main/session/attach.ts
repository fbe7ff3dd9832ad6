import { newEvent } from '../../shared/events/index.ts'
import type { Launch } from '../../shared/launch.ts'
import { Engine, type EngineHost } from '../copilot/engine.ts'
import { prepareGate } from '../permissions/decide.ts'
import { agentEnvironment } from '../secrets/environment.ts'
import { rememberSecret } from '../secrets/mask.ts'
import { readSettings } from '../settings.ts'
import { SDK_VERSION, VERSION } from '../version.ts'
import { contextOf } from './context.ts'
import { openModelAccess } from './model-access.ts'
import { existingFolder } from './options.ts'
import { integrationsFor } from '../copilot/integrations.ts'
import type { SessionState } from './state.ts'
import { ensureWorktree, removeWorktree } from '../workspace/worktree.ts'
import { hasConversation } from '../copilot/conversation.ts'

/** A session while this process owns it and has a runtime for it. */
export interface Attached {
  engine: Engine
  /** With the model and endpoint that are really in use. */
  launch: Launch
  release(): Promise<void>
}

/** Takes ownership, starts the runtime, and records the conditions. If any step fails, the earlier ones are undone. */
export async function attach(state: SessionState, host: EngineHost): Promise<Attached> {
  const { core, id: sessionId, launch: wanted, options, recorder, rulebook } = state
  const { store } = core
  const undo: (() => Promise<unknown> | undefined)[] = []
  async function release(): Promise<void> {
    for (const step of undo.splice(0).reverse()) await step()?.catch((error: unknown) => console.error(error))
  }

  try {
    await existingFolder(wanted.project)
    // The grammar loads while the runtime starts. Should it fail, the first call says so.
    prepareGate().catch(() => undefined)
    await core.recover()
    const claim = await store.write.claimSession(sessionId)
    undo.push(() => store.write.releaseSession(claim))
    const resume = (await store.write.countEvents(sessionId)) > 0

    const { endpoint, model, credential, close } = await openModelAccess(wanted, options.apiKey)
    undo.push(() => close?.())
    if (credential) rememberSecret(credential)
    const launch = { ...wanted, endpoint, model }
    const { worktree, project } = launch
    if (worktree && (await ensureWorktree(project, worktree)) && !resume) {
      // A session that never started leaves no worktree behind.
      undo.push(async () =>
        (await store.write.countEvents(sessionId)) === 0 ? removeWorktree(project, worktree, false) : undefined,
      )
    }
    await existingFolder(launch.folder)
    const environment = await agentEnvironment(readSettings(store.home).passEnvironment)
    const integrations = await integrationsFor(launch)
    const context = contextOf(sessionId, launch)
    const setup = {
      sessionId,
      home: store.home,
      launch,
      credential,
      environment,
      integrations,
      mcpServers: options.mcpServers,
    }
    // One that continues another from a summary is on record before the runtime has heard of it.
    const known = resume && (launch.summaryOf === undefined || hasConversation(store.home, sessionId))
    const engine = await Engine.start(setup, known, host)
    undo.push(
      () => recorder.inTurn(() => core.seal(sessionId)),
      () => engine.close(),
    )

    state.launch = { ...state.launch, model }
    await store.write.saveLaunch(sessionId, state.launch)
    const versions = { docket: VERSION, sdk: SDK_VERSION, runtime: await engine.version() }
    recorder.record([
      newEvent(resume ? 'session.resumed' : 'session.started', {
        ...(await context),
        ...integrations.context,
        versions,
        rules: await rulebook.open(),
      }),
    ])
    engine.begin()
    return { engine, launch, release }
  } catch (error) {
    await release()
    throw error
  }
}
