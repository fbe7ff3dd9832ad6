import { CopilotClient } from '@github/copilot-sdk'

export async function startClient(baseDirectory) {
  // As Docket starts it, so that neither waits for a login shell.
  const env = { ...process.env, COPILOT_DISABLE_LOGIN_SHELL_ENV: 'true' }
  const client = new CopilotClient({ baseDirectory, env, logLevel: 'none', useLoggedInUser: false })
  await client.start()
  return client
}

export const sessionOptions = (baseUrl, workingDirectory) => ({
  model: 'scripted',
  provider: { type: 'openai', baseUrl },
  workingDirectory,
  streaming: true,
  onPermissionRequest: () => ({ kind: 'approve-once' }),
})
