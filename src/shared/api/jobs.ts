import { channel, id } from './channel.ts'

/** A long piece of work that can be cancelled. */
export interface Job {
  id: string
  label: string
  /** From 0 to 1; null when unknown. */
  progress: number | null
}

export const jobChannels = {
  'jobs.list': channel<Job[]>()({}),
  'jobs.cancel': channel()({ id }),
}
