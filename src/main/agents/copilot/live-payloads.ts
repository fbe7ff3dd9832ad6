import { hash } from 'node:crypto'
import type { Attachment, DocketEvent } from '../../../shared/events/index.ts'
import { asFields, asList, asText, extraOf, type Fields } from '../../../shared/json.ts'

const KINDS: Record<string, Attachment['kind']> = { blob: 'image', directory: 'folder' }

export function withAttachments(event: DocketEvent, data: Fields): DocketEvent {
  const given = asList(data.attachments).map(asFields)
  if (event.type !== 'user.message_submitted' || given.length === 0) return event
  const attachments = given.map(({ type, displayName, path, data: base64 }) => ({
    kind: KINDS[String(type)] ?? 'file',
    name: asText(displayName) ?? asText(path) ?? '',
    sha256: typeof base64 === 'string' ? hash('sha256', Buffer.from(base64, 'base64')) : undefined,
  }))
  return { ...event, data: { ...event.data, attachments, extra: extraOf(event.data.extra ?? {}, ['attachments']) } }
}

/** The calls that the runtime is about to put to the pre-tool hook, or has refused for arguments that are not JSON. */
export function callsInHook({
  hookType,
  input,
}: Fields): { toolCallId: string; toolName: unknown; arguments: unknown }[] {
  const { toolCalls, toolCallId, toolName, toolArgs } = asFields(input)
  if (hookType === 'postToolUseFailure') return [{ toolCallId: String(toolCallId), toolName, arguments: toolArgs }]
  const batch = hookType === 'preToolUse' ? asList(toolCalls).map(asFields) : []
  return batch.map(({ id, name, args }) => ({ toolCallId: String(id), toolName: name, arguments: args }))
}
