import type { AuditEvents } from './audit.ts'
import type { ConversationEvents } from './conversation.ts'
import type { ImportEvents } from './import.ts'
import type { SessionEvents } from './session.ts'
import type { ToolEvents } from './tools.ts'
import type { WorkbenchEvents } from './workbench.ts'

export type { Source } from '../sources.ts'
export type * from './audit.ts'
export type * from './conversation.ts'
export type * from './import.ts'
export type * from './session.ts'
export type * from './tools.ts'
export type * from './workbench.ts'

type AllEvents = ConversationEvents & ToolEvents & SessionEvents & AuditEvents & ImportEvents & WorkbenchEvents

export type EventType = keyof AllEvents

export type EventData<Type extends EventType> = AllEvents[Type] & {
  /** Fields of the runtime's or the log's own event that Docket has no name for. */
  extra?: Record<string, unknown>
}

export type DocketEvent<Type extends EventType = EventType> = {
  [Each in Type]: {
    id: string
    type: Each
    /** ISO 8601. */
    timestamp: string
    /** The `subagent.started` event of the subagent that produced this one. Absent for the main agent. */
    parentId?: string
    data: EventData<Each>
  }
}[Type]

/** An event and its place in its session, counted from 1. */
export interface StoredEvent<Type extends EventType = EventType> {
  seq: number
  event: DocketEvent<Type>
}

/** What a subscription to `Filter` hears. */
export type EventFor<Filter extends EventType | '*'> = DocketEvent<Filter extends EventType ? Filter : EventType>

const EPHEMERAL_TYPES = [
  'assistant.message_delta',
  'assistant.reasoning_delta',
  'assistant.retrying',
  'assistant.stalled',
  'tool.output_delta',
  'session.idle',
  'session.error',
  'session.held',
] as const satisfies EventType[]

export type PersistentType = Exclude<EventType, (typeof EPHEMERAL_TYPES)[number]>

const ephemeral: ReadonlySet<string> = new Set(EPHEMERAL_TYPES)

/** Ephemeral events are streamed and never stored. */
export const isEphemeral = (event: DocketEvent): boolean => ephemeral.has(event.type)

/** An event that happens now. */
export function newEvent<Type extends EventType>(type: Type, data: EventData<Type>, parentId?: string): DocketEvent {
  return { id: crypto.randomUUID(), type, timestamp: new Date().toISOString(), parentId, data } as DocketEvent
}
