import type { SessionStatus, SessionSummary } from '../../shared/views.ts'
import type { Tone } from '../ui/Badge.tsx'

export const STATUS_TONES: Record<SessionStatus, Tone> = {
  running: 'accent',
  waiting: 'warn',
  imported: 'neutral',
  completed: 'good',
  failed: 'bad',
  stopped: 'neutral',
  interrupted: 'neutral',
}

export const isBusy = ({ status }: SessionSummary): boolean => status === 'running' || status === 'waiting'
