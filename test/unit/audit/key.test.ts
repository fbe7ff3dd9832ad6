import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { describeKey, replaceKey } from '../../../src/main/seals/key.ts'
import { sealSession } from '../../../src/main/seals/seal.ts'
import { onAuditThread } from '../../../src/main/audit/thread.ts'
import { Store } from '../../../src/main/store/store.ts'
import { newKey, prompt } from '../../support/record.ts'
import { scratch } from '../../support/scratch.ts'

const keychain = vi.hoisted(() => ({ inReach: true, secrets: new Map<string, string>() }))
vi.mock('../../../src/main/secrets/keychain.ts', () => ({
  readSecret: async (name) => (keychain.inReach ? keychain.secrets.get(name) : undefined),
  writeSecret: async (name, value) => (keychain.inReach && keychain.secrets.set(name, value) ? 'keychain' : 'memory'),
  deleteSecret: async (name) => keychain.secrets.delete(name),
}))
beforeEach(() => void Object.assign(keychain, { inReach: true, secrets: new Map() }))

function setUp() {
  const store = new Store(scratch())
  onTestFinished(() => store.close())
  async function run() {
    await store.write.ensureSession('s')
    await store.write.appendEvents('s', [prompt('go')])
    return sealSession(store, 's')
  }
  return { store, run, file: join(store.home, 'signing-key.json') }
}

test('first uses side by side make one key, whose private half is only in the keychain', async () => {
  const { store, file } = setUp()
  const keys = await Promise.all([1, 2, 3].map(() => describeKey(store)))
  expect(new Set(keys.map(({ fingerprint }) => fingerprint)).size).toBe(1)
  expect([keys[0].storage, keychain.secrets.size]).toEqual(['keychain', 1])
  expect(readFileSync(file, 'utf8')).not.toContain('PRIVATE')
})

test('with no keychain the key is in a private file, and stays there', async () => {
  const { store, run, file } = setUp()
  keychain.inReach = false
  const key = await describeKey(store)
  expect(key).toMatchObject({ storage: 'file', path: file })
  if (process.platform !== 'win32') expect(statSync(file).mode & 0o777).toBe(0o600)
  keychain.inReach = true
  expect((await run())?.event.data).toMatchObject({ publicKey: key.publicKey })
})

test('a damaged or mismatched private key signs nothing, and the error names its file', async () => {
  const { store, run, file } = setUp()
  keychain.inReach = false
  await describeKey(store)
  const kept = JSON.parse(readFileSync(file, 'utf8'))
  for (const privateKey of ['cut short', newKey().privateKey.export({ format: 'pem', type: 'pkcs8' })]) {
    writeFileSync(file, JSON.stringify({ ...kept, privateKey }))
    await expect(run()).rejects.toThrow(/signing-key\.json, is missing or damaged/)
  }
})

test('a key out of reach is never replaced unasked', async () => {
  const { store, run, file } = setUp()
  await run()
  const { fingerprint } = await describeKey(store)
  keychain.inReach = false
  await expect(run()).rejects.toThrow(/out of reach/)
  expect((await describeKey(store)).fingerprint).toBe(fingerprint)
  rmSync(file)
  await expect(run()).rejects.toThrow(/missing or damaged/)

  await replaceKey(store)
  await run()
  const replacement = await describeKey(store)
  expect(replacement.replaced).toEqual([fingerprint])
  expect(await onAuditThread(store, (work) => work.verify('s', {}))).toMatchObject({
    ok: true,
    fingerprint: replacement.fingerprint,
  })
})
