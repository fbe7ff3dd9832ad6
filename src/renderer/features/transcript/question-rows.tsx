import type { ReactNode } from 'react'
import { clip } from '../../../shared/text.ts'
import { whoInView } from '../../components/calls/wording.ts'
import { Markdown } from '../../components/content/Markdown.tsx'
import { messages } from '../questions/messages.ts'
import { textOf, titleOf } from '../questions/wording.ts'
import { Marker } from './markers.tsx'
import type { RowProps } from './row-props.ts'

export function Asked({ event: { data } }: RowProps<'question.asked'>): ReactNode {
  return (
    <div className="rounded-xl border border-line px-3.5 pt-2.5 pb-0.5">
      <h2 className="caption">{titleOf(data.question)}</h2>
      <Markdown text={textOf(data.question)} />
    </div>
  )
}

export function Answered({ event: { data } }: RowProps<'question.answered'>): ReactNode {
  if (data.by !== 'user') return <Marker>{data.by === 'system' ? messages.ended : messages.unattended}</Marker>
  const said =
    data.text ??
    Object.entries(data.values ?? {})
      .map(([name, value]) => `${name}: ${String(value)}`)
      .join(' · ')
  return <Marker>{(data.accepted ? messages.accepted : messages.declined)(whoInView(), clip(said, 2000))}</Marker>
}
