// Takes in colleagues' records, from audit files or from a repository's notes.
import { randomUUID } from 'node:crypto'
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Verification } from '../../shared/audit/record.ts'
import type { Arrival } from '../../shared/audit/team.ts'
import { codeOf, messageOf } from '../../shared/errors.ts'
import { mergeCopies } from '../audit/received/copies.ts'
import { receiveFile } from '../audit/received/receive.ts'
import { type Attestation, parseAttestation } from '../chain/evidence/attestation.ts'
import { listNotes, withNotes } from '../chain/evidence/commits.ts'
import type { KeyNames } from '../chain/evidence/keys.ts'
import { problems } from '../chain/evidence/messages.ts'
import { fingerprintOf } from '../chain/signature.ts'
import { auditFilesIn, checkSigner } from '../chain/verify/many.ts'
import type { Tick } from '../platform/progress.ts'
import { withTemporaryFolder } from '../platform/temporary-folder.ts'
import { ownKeys } from '../seals/key.ts'
import type { Connection } from '../store/connection.ts'
import { gitIn } from './notes.ts'

export interface TeamRequest {
  /** Audit files, and folders of them. */
  paths: string[]
  /** A folder of the repository whose notes are read. */
  repository?: string
  /** Only these may sign. */
  keys?: KeyNames
}

function receive(db: Connection, from: string, path: string, keys: KeyNames | undefined, tick: Tick): Arrival {
  try {
    const own = new Set(ownKeys(db.home).map(fingerprintOf))
    const isOwn = ({ fingerprint }: Verification): boolean => own.has(fingerprint ?? '')
    const isWanted = (result: Verification): boolean => !isOwn(result) && checkSigner(result, keys).ok
    const { sessionId, verification, wasStored } = receiveFile(db, path, {}, tick, isWanted)
    const signer = verification.fingerprint ?? undefined
    if (verification.ok && isOwn(verification)) return { from, status: 'own', signer }
    if (!sessionId) return { from, status: 'failed', problem: checkSigner(verification, keys).problem?.reason }
    return { from, signer, ...(wasStored ? { status: 'known', sessionId } : mergeCopies(db, sessionId)) }
  } catch (error) {
    // One bad file must not keep the others out.
    if (!codeOf(error) || codeOf(error) === 'cancelled') throw error
    return { from, status: 'failed', problem: messageOf(error) }
  }
}

type NotedRecord = Record<'from' | 'path', string> & Record<'calls' | 'length', number>

/** A later record has more calls, but may withhold more, and so be the shorter one. */
const outdoes = (one: NotedRecord, other: NotedRecord): boolean =>
  one.calls >= other.calls && one.length >= other.length

/** Many commits carry the same session, so of each signer's records only those are taken that no other outdoes. */
function importNotes(db: Connection, repository: string, keys: KeyNames | undefined, tick: Tick): Promise<Arrival[]> {
  const [git, arrivals] = [gitIn(repository), [] as Arrival[]]
  return withTemporaryFolder(async (scratch) => {
    const best = new Map<string, NotedRecord[]>()
    function keep(from: string, { fingerprint, sessionId, calls, record }: Attestation): void {
      const name = `${fingerprint} ${sessionId}`
      const [found, kept] = [
        { from, path: join(scratch, randomUUID()), calls, length: record.length },
        best.get(name) ?? [],
      ]
      if (kept.some((each) => outdoes(each, found))) return
      for (const each of kept) if (outdoes(found, each)) rmSync(each.path)
      writeFileSync(found.path, record)
      best.set(name, [...kept.filter((each) => !outdoes(found, each)), found])
    }
    const notes = Array.from(await listNotes(git), ([from, note]) => ({ from, note }))
    for await (const [{ from }, lines] of withNotes(git, notes)) {
      tick(0)
      for (const line of lines) {
        const attestation = parseAttestation(line)
        if (attestation) keep(from, attestation)
        else arrivals.push({ from, status: 'failed', problem: problems.altered })
      }
    }
    return arrivals.concat(receiveAll(db, [...best.values()].flat(), keys, tick))
  })
}

const receiveAll = (
  db: Connection,
  files: { from: string; path: string }[],
  keys: KeyNames | undefined,
  tick: Tick,
): Arrival[] =>
  files.map(({ from, path }, index) => {
    tick(index / files.length)
    return receive(db, from, path, keys, (fraction) => tick((index + fraction) / files.length))
  })

export async function importTeam(
  db: Connection,
  { paths, repository, keys }: TeamRequest,
  tick: Tick,
): Promise<Arrival[]> {
  const files = auditFilesIn(paths).map((path) => ({ from: path, path }))
  const arrivals = receiveAll(db, files, keys, tick)
  return repository === undefined ? arrivals : arrivals.concat(await importNotes(db, repository, keys, tick))
}
