// The user's GitHub Copilot login.
import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { ModelChoice } from '../../shared/api/settings.ts'
import { DocketError } from '../../shared/errors.ts'
import { dataFolder, privateFolder } from '../paths.ts'
import { agentEnvironment } from '../secrets/environment.ts'
import { askRuntime, runtimeFolder } from './client.ts'
import { text } from './messages.ts'

/** A runtime that runs no agent asks for the login that the Copilot CLI or `gh` has stored. */
async function storedToken(): Promise<string | undefined> {
  const cliHome = process.env.COPILOT_HOME ?? join(homedir(), '.copilot')
  const baseDirectory = existsSync(cliHome) ? cliHome : privateFolder(runtimeFolder(dataFolder()))
  const env = { ...process.env, ...(await agentEnvironment([])) }
  const users = await askRuntime({ baseDirectory, env, useLoggedInUser: true }, (client) =>
    client.rpc.account.getAllUsers(),
  )
  return users.find((user) => user.token)?.token
}

export async function gitHubToken(): Promise<string> {
  const { COPILOT_GITHUB_TOKEN, GH_TOKEN, GITHUB_TOKEN, COPILOT_OFFLINE } = process.env
  const token =
    COPILOT_OFFLINE === 'true' ? undefined : COPILOT_GITHUB_TOKEN || GH_TOKEN || GITHUB_TOKEN || (await storedToken())
  if (!token) throw new DocketError('signed-out', text.signedOut)
  return token
}

export async function listCopilotModels(): Promise<ModelChoice[]> {
  const options = {
    gitHubToken: await gitHubToken(),
    baseDirectory: privateFolder(runtimeFolder(dataFolder())),
    env: await agentEnvironment([]),
  }
  const models = await askRuntime(options, (client) => client.listModels())
  return models.filter((model) => model.policy?.state !== 'disabled').map(({ id, name }) => ({ id, name }))
}
