import { delimiter } from 'node:path'
import { afterEach, expect, test, vi, onTestFinished } from 'vitest'
import { agentEnvironment } from '../../../src/main/secrets/environment.ts'
import { scratch } from '../../support/scratch.ts'

afterEach(() => vi.unstubAllEnvs())

const stub = (variables) => Object.entries(variables).forEach(([name, value]) => vi.stubEnv(name, value))

test('only listed variables reach the agent', async () => {
  const withheld = {
    GH_TOKEN: 'a',
    DOCKET_API_KEY: 'b',
    ELECTRON_RUN_AS_NODE: '1',
    BASH_ENV: 'c',
    HTTP_PROXY: 'http://me:pw@proxy',
  }
  stub({
    ...withheld,
    TERM: 'xterm',
    PATH: ['.', '/bin', '', 'bin'].join(delimiter),
    MINE: 'd',
    HTTPS_PROXY: 'http://proxy',
  })
  const environment = await agentEnvironment(['MINE', 'UNSET'])
  expect(environment).toMatchObject({
    PATH: '/bin',
    MINE: 'd',
    HTTPS_PROXY: 'http://proxy',
    LC_ALL: 'C.UTF-8',
  })
  for (const name of [...Object.keys(withheld), 'UNSET']) expect(environment).not.toHaveProperty(name)
})

test.skipIf(process.platform === 'win32')(
  'for a window opened away from a terminal, and no command, the login shell gives the PATH and listed values',
  async () => {
    const profile = 'export PATH="/from/profile:$PATH" MINE=profile OTHER_TOKEN=x\n'
    const home = scratch({ '.bash_profile': profile, '.zprofile': profile, '.profile': profile })
    stub({ TERM: undefined, HOME: home })
    expect((await agentEnvironment([])).PATH).not.toContain('/from/profile:')
    Object.assign(process, { type: 'browser' })
    onTestFinished(() => {
      delete process.type
    })
    const environment = await agentEnvironment(['MINE'])
    expect(environment).toMatchObject({ PATH: expect.stringContaining('/from/profile:'), MINE: 'profile' })
    expect(environment).not.toHaveProperty('OTHER_TOKEN')
  },
)
