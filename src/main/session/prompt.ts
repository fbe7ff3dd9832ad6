import { PROMPT_LIMIT } from '../../shared/api/sessions.ts'
import { DocketError } from '../../shared/errors.ts'
import { asFields, asList } from '../../shared/json.ts'
import { text } from './messages.ts'

export interface Prompt {
  /** Several are sent as one, with a blank line between. */
  messages: { role: 'user'; content: string }[]
  /** While a run is going, reach the agent now instead of waiting for the run to end. */
  steer?: boolean
}

export const promptOf = (content: string, steer?: boolean): Prompt => ({ messages: [{ role: 'user', content }], steer })

export function contentOf(prompt: Prompt): string {
  const messages = asList(asFields(prompt).messages).map(asFields)
  if (messages.length === 0 || messages.some(({ role, content }) => role !== 'user' || typeof content !== 'string')) {
    throw new DocketError('usage', text.badMessages)
  }
  const content = messages.map((message) => message.content).join('\n\n')
  if (!content.trim()) throw new DocketError('usage', text.emptyPrompt)
  if (content.length > PROMPT_LIMIT) throw new DocketError('usage', text.longPrompt(PROMPT_LIMIT))
  return content.toWellFormed()
}
