import type { Launch } from '../../shared/launch.ts'
import type { Core } from './core.ts'
import { givenRules, type SessionOptions } from './options.ts'
import { Recorder } from './recorder.ts'
import { Rulebook } from './rulebook.ts'

/** What all the parts of one open session share. */
export interface SessionState {
  readonly core: Core
  readonly id: string
  readonly options: SessionOptions
  readonly recorder: Recorder
  readonly rulebook: Rulebook
  launch: Launch
}

export function newState(core: Core, id: string, launch: Launch, options: SessionOptions): SessionState {
  const recorder = new Recorder(core, id)
  const rulebook = new Rulebook(
    recorder.store,
    recorder,
    { sessionId: id, project: launch.project },
    givenRules(options),
  )
  return { core, id, options, recorder, rulebook, launch }
}
