import { type DocketEvent, type EventFor, type EventType, isEphemeral } from '../../shared/events/index.ts'
import { maskEvent, maskText } from '../secrets/mask.ts'
import type { Session } from '../session/session.ts'
import { EventBus } from '../session/bus.ts'

type Delta = DocketEvent<'assistant.message_delta' | 'assistant.reasoning_delta' | 'tool.output_delta'>

/** Room for the name that makes a value a credential. */
const CONTEXT = 300
const LONGEST_HELD = 16_000

const IN_A_WORD = /(?!\s)\p{ASCII}/u

const isDelta = (event: DocketEvent): event is Delta => event.type.endsWith('_delta')

/** Masks text that comes in pieces. A credential can straddle two, so the last word waits for its end. */
export class StreamMask {
  #before = ''
  #held = ''

  add(piece: string): string {
    const text = this.#held + piece
    let end = text.length
    while (end > 0 && text.length - end <= LONGEST_HELD && IN_A_WORD.test(text.charAt(end - 1))) end--
    if (text.length - end > LONGEST_HELD) end = text.length
    this.#held = text.slice(end)
    return this.#release(text.slice(0, end))
  }

  end(): string {
    const held = this.#held
    this.#held = ''
    return this.#release(held)
  }

  #release(text: string): string {
    if (!text) return ''
    const whole = this.#before + text
    const [shown, next] = [maskText(this.#before), maskText(whole)]
    let common = 0
    while (common < shown.length && shown[common] === next[common]) common++
    const openKey = whole.lastIndexOf('-----BEGIN')
    const inKey = openKey > whole.lastIndexOf('-----END') && whole.length - openKey < LONGEST_HELD
    this.#before = whole.slice(inKey ? openKey : -CONTEXT)
    return next.slice(common)
  }
}

/** A session's events with the ephemeral ones masked too, since what a command prints ends up in logs. */
export function maskedEvents(session: Session, withOutput: boolean): Pick<Session, 'on'> {
  const bus = new EventBus()
  const streams = new Map<string, { mask: StreamMask; last: Delta }>()
  const publish = (event: DocketEvent): void => bus.publish(event, session.id, null)
  const publishDelta = (event: Delta, delta: string): void => {
    if (delta) publish({ ...event, data: { ...event.data, delta } } as Delta)
  }

  function endStreams(matches: (last: Delta) => boolean): void {
    for (const [key, { mask, last }] of streams) {
      if (!matches(last)) continue
      streams.delete(key)
      publishDelta({ ...last, id: crypto.randomUUID() }, mask.end())
    }
  }

  session.on('*', (event) => {
    const isOwnSpeech = (last: Delta): boolean => last.parentId === event.parentId && last.type !== 'tool.output_delta'
    if (event.type === 'assistant.message_completed' || event.type === 'assistant.retrying') endStreams(isOwnSpeech)
    if (event.type === 'assistant.message_delta') endStreams((last) => isOwnSpeech(last) && last.type !== event.type)
    if (event.type === 'tool.result') endStreams(({ data }) => 'callId' in data && data.callId === event.data.callId)
    if (event.type === 'tool.output_delta' && !withOutput) return
    if (!isDelta(event)) return publish(isEphemeral(event) ? maskEvent(event) : event)

    const key = 'callId' in event.data ? event.data.callId : `${event.type} ${event.parentId}`
    const mask = streams.get(key)?.mask ?? new StreamMask()
    streams.set(key, { mask, last: event })
    publishDelta(event, mask.add(event.data.delta))
  })
  return {
    on: <Filter extends EventType | '*'>(type: Filter, handler: (event: EventFor<Filter>) => unknown) =>
      bus.on(type, (event) => handler(event)),
  }
}
