import { type ComponentType, memo, type ReactNode } from 'react'
import type { EventType } from '../../shared/events/index.ts'
import { CallRow } from './CallRow.tsx'
import { Bypassed, Marker, ModeChanged, RuleChanged, RunEnded, RunFailed } from './markers.tsx'
import type { RowContext, RowProps } from './row-props.ts'
import { Brief, Prompt, Reply } from './speech.tsx'

/** How each type of event is drawn. The projection decides which events are rows. */
const ROW_VIEWS: { [Type in EventType]?: ComponentType<RowProps<Type>> } = {
  'user.message_submitted': Prompt,
  'assistant.message_completed': Reply,
  'subagent.started': Brief,
  'tool.called': CallRow,
  'run.error': RunFailed,
  'run.ended': RunEnded,
  'permission.bypassed': Bypassed,
  'session.mode_changed': ModeChanged,
  'rule.added': RuleChanged,
  'rule.revoked': RuleChanged,
}

export const Row = memo(function Row(context: RowContext): ReactNode {
  const { event, call } = context.row
  const View = ROW_VIEWS[event.type] as ComponentType<RowProps<EventType>> | undefined
  return (
    <div className={`column flow-root ${call && context.joinsPrevious ? '' : 'pt-3'}`}>
      {View ? <View {...context} event={event} /> : <Marker>{event.type}</Marker>}
    </div>
  )
})
