// Long work, which runs on a thread and a connection of its own.
import type { Arrival } from '../../shared/audit/team.ts'
import { withMark } from '../seals/key.ts'
import { db } from '../store/in-thread.ts'
import type { SigningKey } from '../chain/signature.ts'
import { ticker, type Watch } from '../platform/progress.ts'
import type { EvidenceRequest, PreparedEvidence } from './prepare.ts'
import type { TeamRequest } from './team.ts'

export const evidenceWork = {
  importTeam: async (request: TeamRequest, ...watch: Watch): Promise<Arrival[]> =>
    (await import('./team.ts')).importTeam(await withMark(db()), request, ticker(...watch)),

  prepareEvidence: async (request: EvidenceRequest, key: SigningKey, ...watch: Watch): Promise<PreparedEvidence> =>
    (await import('./prepare.ts')).prepareEvidence(await withMark(db()), request, key, ticker(...watch)),
}
