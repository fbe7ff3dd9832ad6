import { execFileSync, spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { deleteSecret, keychainAvailable, readSecret, writeSecret } from '../../src/main/secrets/keychain.ts'
import { scratch } from '../support/scratch.ts'

const MODULE = new URL('../../src/main/secrets/keychain.ts', import.meta.url).href
const hasKeyring =
  process.platform === 'linux' &&
  spawnSync('sh', ['-c', 'command -v dbus-run-session && command -v gnome-keyring-daemon']).status === 0

/** Runs a shell script on a session bus of its own. In it, `step CODE` prints what a new process makes of the code. */
function onOwnBus(script, services = '<standard_session_servicedirs/>') {
  const home = scratch({
    'step.mjs': `import * as keychain from '${MODULE}'\nconsole.log(JSON.stringify((await eval(process.argv[2])) ?? null))`,
    'bus.conf': `<busconfig><type>session</type><listen>unix:tmpdir=/tmp</listen>${services}<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>`,
  })
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    XDG_RUNTIME_DIR: home,
    DOCKET_HOME: join(home, 'data'),
    ELECTRON_RUN_AS_NODE: '1',
    NODE: process.execPath,
  }
  const all = `step() { "$NODE" "$HOME/step.mjs" "$1"; }\n${script}`
  const output = execFileSync('dbus-run-session', [`--config-file=${join(home, 'bus.conf')}`, '--', 'sh', '-c', all], {
    env,
    encoding: 'utf8',
    stdio: 'pipe',
    timeout: 30_000,
  })
  return output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

test('with the keychain switched off, a secret is kept in memory', async () => {
  expect(await keychainAvailable()).toBe(false)
  expect(await writeSecret('key', 'value')).toBe('memory')
  expect(await readSecret('key')).toBe('value')
  await deleteSecret('key')
  expect(await readSecret('key')).toBeUndefined()
})

test.runIf(hasKeyring)('a secret in the Secret Service outlives the process, and belongs to one data folder', () => {
  const results = onOwnBus(`
    printf password | gnome-keyring-daemon --unlock --components=secrets >/dev/null
    step 'keychain.keychainAvailable()'
    step 'keychain.writeSecret("key", "值 1")'
    step 'keychain.readSecret("key")'
    (DOCKET_HOME=$HOME/other; step 'keychain.readSecret("key")')
    step 'keychain.deleteSecret("key").then(() => keychain.deleteSecret("key"))'
    step 'keychain.readSecret("key")'`)
  expect(results).toEqual([true, 'keychain', '值 1', null, null, null])
})

test.runIf(hasKeyring)('with no Secret Service, nothing outlives the process', () => {
  const script = `step 'keychain.keychainAvailable()'; step 'keychain.writeSecret("key", "value")'; step 'keychain.readSecret("key")'`
  expect(onOwnBus(script, '')).toEqual([false, 'memory', null])
})
