import { z } from 'zod'
import { EXPORT_FORMATS } from '../audit/record.ts'
import type { Arrival, Signer, TeamChoices } from '../audit/team.ts'
import { channel } from './channel.ts'

const line = z.string().max(4096)
const selection = z.strictObject({ project: line, since: z.number(), until: z.number() }).partial()

export interface TeamExport {
  folder: string
  written: number
  failures: { from: string; problem: string }[]
}

/** `team.import` and `team.export` ask for their place, and answer null when the person cancels. */
export const teamChannels = {
  'team.signers': channel<Signer[]>()({}),
  'team.choices': channel<TeamChoices>()({ signer: line }),
  'team.name': channel()({ fingerprint: z.hash('sha256'), name: line }),
  'team.import': channel<Arrival[] | null>()({ from: z.enum(['folder', 'notes']), onlyNamed: z.boolean() }),
  'team.exportable': channel<{ projects: string[]; sessions: number }>()({ selection }),
  'team.export': channel<TeamExport | null>()({ selection, format: z.enum(EXPORT_FORMATS) }),
}
