import type { ReactNode } from 'react'
import { describeBlocked, describeReached } from '../../../shared/blocked.ts'
import { clip, revealHidden } from '../../../shared/text.ts'
import { attempt } from '../../data/api.ts'
import { Button } from '../../ui/Button.tsx'
import { useShowDialog } from '../../ui/Dialog.tsx'
import { dotted } from '../../ui/format.ts'
import { RuleDialog } from '../rules/RuleDialog.tsx'
import { Marker } from './markers.tsx'
import { messages } from './messages.ts'
import type { RowProps } from './row-props.ts'

export function Connected({ event }: RowProps<'sandbox.connected'>): ReactNode {
  return <Marker>{dotted(describeReached(event.data.host), event.data.rule)}</Marker>
}

export function Blocked({ event, sessionId }: RowProps<'sandbox.blocked'>): ReactNode {
  const showDialog = useShowDialog()
  const { rule: pattern } = event.data

  async function allow(): Promise<void> {
    const project = await attempt('ruleDrafts.project', { sessionId })
    if (project === undefined) return
    showDialog((close) => <RuleDialog draft={{ pattern, project, sessionId }} onClose={close} />)
  }

  return (
    <div className="flex items-center gap-3 rounded-xl bg-warn-soft px-3.5 py-2.5">
      <p className="min-w-0 flex-1 wrap-anywhere">{revealHidden(clip(describeBlocked(event.data), 1000))}</p>
      {pattern && <Button onClick={() => void allow()}>{messages.allowBlocked}</Button>}
    </div>
  )
}
