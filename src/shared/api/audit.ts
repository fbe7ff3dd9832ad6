import { channel, sessionId } from './channel.ts'

export const auditChannels = {
  /** Asks where to save. Null when the person cancels. */
  'audit.export': channel<{ path: string } | null>()({ sessionId }),
}
