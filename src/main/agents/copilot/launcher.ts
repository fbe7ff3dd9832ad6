import type { Launcher } from '../launch.ts'
import { currentAccount, gitHubToken, listCopilotModels, signOut } from './account.ts'
import { fork, rewind } from './conversation.ts'
import { demoCalls } from './demo-calls.ts'
import { Engine } from './engine.ts'
import { listServerTools } from './mcp-tools.ts'
import { sandboxStateOf, sandboxSupport } from './sandbox.ts'
import { signInWithCode, signInWithToken } from './sign-in.ts'

export const launcher: Launcher = {
  warmUp: () => import('@github/copilot-sdk'),
  connect: (setup, host) => Engine.start(setup, host),
  conditions: async (launch) => ({ endpointHost: 'GitHub Copilot', sandbox: await sandboxStateOf(launch) }),
  sandboxSupport,
  rewind,
  fork,
  listModels: listCopilotModels,
  listServerTools,
  demoCalls,
  account: { current: currentAccount, token: gitHubToken, signInWithToken, signInWithCode, signOut },
}
