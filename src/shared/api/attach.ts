import { z } from 'zod'
import { ATTACH_MODES, type AttachMode } from '../attach.ts'
import { channel } from './channel.ts'

export interface AgentStatus {
  agent: string
  name: string
  /** Whether its program is on the PATH. */
  installed: boolean
  attached: boolean
  /** Whether Docket settles every call, rather than only guarding. */
  decide: boolean
  /** When Docket decides, the mode that each new session starts in. */
  mode: AttachMode | null
  /** Where its hooks go. */
  files: string[]
  /** Files in other home folders of the agent that have Docket's hooks. */
  elsewhere: string[]
  /** What keeps the hooks from working, each with its remedy. */
  problems: string[]
  /** Whether attaching again mends one of the problems. */
  needsRepair: boolean
  /** A standing limit of the agent's hooks. */
  note: string | null
}

const agent = z.string().max(40)

/** A change with no `options` detaches the agent. */
const change = {
  agent,
  options: z.strictObject({ decide: z.boolean(), mode: z.enum(ATTACH_MODES).optional() }).optional(),
}

export const attachChannels = {
  'attach.status': channel<AgentStatus[]>()({}),
  'attach.preview': channel<{ path: string; diff: string }[]>()(change),
  /** Asks in a native dialog first. */
  'attach.apply': channel()(change),
}
