// This installation's one signing key. Its file says where the private half is, so that a keychain that is out of
// reach is never taken for "no key yet".
import { createPrivateKey, createPublicKey, generateKeyPairSync, type KeyObject, randomUUID } from 'node:crypto'
import { existsSync, linkSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { KeyInfo } from '../../shared/audit/record.ts'
import { codeOf, DocketError } from '../../shared/errors.ts'
import { privateFolder } from '../platform/paths.ts'
import { deleteSecret, readSecret, writeSecret } from '../secrets/keychain.ts'
import type { Connection } from '../store/connection.ts'
import { expectMark } from '../store/heads.ts'
import type { Store } from '../store/store.ts'
import { raiseMark, readMark } from './heads-mark.ts'
import { text } from './messages.ts'
import { encodePublicKey, fingerprintOf, type HeadsMark, type SigningKey } from '../chain/signature.ts'

interface KeyFile {
  publicKey: string
  /** PEM. Only where there is no keychain. */
  privateKey?: string
  /** Earlier keys, whose seals are still this installation's own. */
  replaced: string[]
}

const keyPath = (home: string): string => join(home, 'signing-key.json')

const secretName = (publicKey: string): string => `signing-key-${fingerprintOf(publicKey).slice(0, 16)}`

function readKeyFile(home: string): KeyFile | undefined {
  try {
    const file = JSON.parse(readFileSync(keyPath(home), 'utf8')) as KeyFile
    return typeof file.publicKey === 'string' && Array.isArray(file.replaced) ? file : undefined
  } catch {
    return undefined
  }
}

/** `place` puts the finished file where it belongs. Of two processes that both make a first key, one wins. */
async function makeKey(home: string, replaced: string[], place: (from: string, to: string) => void): Promise<void> {
  const pair = generateKeyPairSync('ed25519')
  const publicKey = encodePublicKey(pair.publicKey)
  const privateKey = pair.privateKey.export({ format: 'pem', type: 'pkcs8' }).toString()
  const inKeychain = (await writeSecret(secretName(publicKey), privateKey)) === 'keychain'
  const file: KeyFile = { publicKey, privateKey: inKeychain ? undefined : privateKey, replaced }
  const draft = join(privateFolder(home), `signing-key.${randomUUID()}`)
  try {
    writeFileSync(draft, JSON.stringify(file, null, 2), { mode: 0o600, flush: true })
    place(draft, keyPath(home))
  } catch (error) {
    if (inKeychain) await deleteSecret(secretName(publicKey))
    if (codeOf(error) !== 'EEXIST') throw error
  } finally {
    rmSync(draft, { force: true })
  }
}

async function ensureKeyFile(store: Store): Promise<KeyFile> {
  const path = keyPath(store.home)
  if (!existsSync(path) && (await store.readAfterWrites.listSealingKeys()).length === 0)
    await makeKey(store.home, [], linkSync)
  const file = readKeyFile(store.home)
  if (!file) throw new DocketError('signing-key', text.unreadable(path))
  return file
}

/** Undefined unless it is the other half of `publicKey`: one seal by another key would fail its record for good. */
function parsePrivateKey(pem: string, publicKey: string): KeyObject | undefined {
  try {
    const key = createPrivateKey(pem)
    return encodePublicKey(createPublicKey(key)) === publicKey ? key : undefined
  } catch {
    return undefined
  }
}

export async function loadSigningKey(store: Store): Promise<SigningKey> {
  const { publicKey, privateKey } = await ensureKeyFile(store)
  const pem = privateKey ?? (await readSecret(secretName(publicKey)))
  if (!pem) throw new DocketError('signing-key', text.outOfReach)
  const key = parsePrivateKey(pem, publicKey)
  if (!key) throw new DocketError('signing-key', privateKey ? text.unreadable(keyPath(store.home)) : text.outOfReach)
  return { publicKey, privateKey: key, mark: privateKey ? undefined : await readMark(publicKey) }
}

/** The keychain's mark, for verifying. Undefined when the keychain is out of reach. */
export async function loadMark(home: string): Promise<HeadsMark | undefined> {
  const file = readKeyFile(home)
  // The keychain is asked even if the key file holds a private key, since whoever can write the file could add one.
  return file && readMark(file.publicKey).catch(() => undefined)
}

/** Tells the connection the keychain's mark of the sealed heads, so that a rolled-back heads file is noticed. */
export async function withMark(db: Connection): Promise<Connection> {
  expectMark(db, await loadMark(db.home))
  return db
}

/** Raises the keychain's mark after sealing. A mark that lags still verifies, and the next seal raises it. */
export async function markHeads(home: string): Promise<void> {
  const file = readKeyFile(home)
  if (file && !file.privateKey) await raiseMark(home, file.publicKey).catch(() => undefined)
}

/** Lends the key to work that seals, and raises the keychain's mark afterwards. */
export async function withSigningKey<Result>(
  store: Store,
  work: (key: SigningKey) => Promise<Result>,
): Promise<Result> {
  const key = await loadSigningKey(store)
  return work(key).finally(() => markHeads(store.home))
}

export async function describeKey(store: Store): Promise<KeyInfo> {
  const { publicKey, privateKey, replaced } = await ensureKeyFile(store)
  return {
    fingerprint: fingerprintOf(publicKey),
    publicKey,
    storage: privateKey ? 'file' : 'keychain',
    path: privateKey ? keyPath(store.home) : null,
    replaced: replaced.map(fingerprintOf),
  }
}

/** The public keys that this installation has sealed with. It needs no keychain. */
export function ownKeys(home: string): string[] {
  const file = readKeyFile(home)
  return file ? [file.publicKey, ...file.replaced] : []
}

/** Replaces a lost key, only when a person asks. With no key file, the earlier keys are read from the database. */
export async function replaceKey(store: Store): Promise<void> {
  const known = ownKeys(store.home)
  await makeKey(store.home, known.length > 0 ? known : await store.readAfterWrites.listSealingKeys(), renameSync)
}
