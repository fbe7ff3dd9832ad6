import { CopilotClient } from '@github/copilot-sdk'

export async function startClient(baseDirectory) {
  const client = new CopilotClient({ baseDirectory, logLevel: 'none', useLoggedInUser: false })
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
