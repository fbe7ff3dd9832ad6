import { app, clipboard, nativeTheme, shell } from 'electron'
import { language, languageOf, setLanguage } from '../../shared/i18n.ts'
import { COPILOT_PROVIDER } from '../../shared/providers.ts'
import type { Settings } from '../../shared/settings.ts'
import { listCopilotModels } from '../copilot/account.ts'
import { findEndpoint, readEndpointKey, removeEndpoint, saveEndpoint } from '../models/endpoints.ts'
import { listEndpointModels } from '../models/probe.ts'
import { keychainAvailable } from '../secrets/keychain.ts'
import { readSettings, updateSettings } from '../settings.ts'
import { VERSION } from '../version.ts'
import type { Desk } from './desk.ts'
import { handle } from './ipc.ts'
import { text } from './messages.ts'

export function applyPreferences(settings: Settings): void {
  setLanguage(
    settings.language === 'system'
      ? languageOf(app.getPreferredSystemLanguages()[0] ?? app.getLocale())
      : settings.language,
  )
  nativeTheme.themeSource = settings.theme
}

export function registerSettings({ core, page, dialogs }: Desk): void {
  handle('settings.get', async () => {
    const settings = readSettings()
    const ids = settings.endpoints.map(({ id }) => id)
    const keys = await Promise.all(ids.map(readEndpointKey))
    const keyed = ids.filter((_, index) => keys[index])
    return {
      settings,
      language: language(),
      keychain: await keychainAvailable(),
      keyed,
      dataFolder: core.store.home,
      version: VERSION,
    }
  })
  handle('settings.setPreferences', (changes) => {
    applyPreferences(
      updateSettings(Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined))),
    )
    page.changed('settings')
  })
  handle('settings.setPassEnvironment', async ({ names }) => {
    const { passEnvironment } = readSettings()
    const added = names.filter((name) => !passEnvironment.includes(name))
    if (added.length > 0)
      await dialogs.requireConfirmation(text.passQuestion, `${added.join(', ')}\n\n${text.passDetail}`, text.pass)
    updateSettings({ passEnvironment: names })
    page.changed('settings')
  })
  handle('endpoints.save', async ({ endpoint, apiKey }) => {
    await saveEndpoint(endpoint, apiKey)
    for (const topic of ['settings', 'models']) page.changed(topic)
  })
  handle('endpoints.remove', async ({ id }) => {
    await removeEndpoint(id)
    page.changed('settings')
  })
  handle('models.list', async ({ providerId }) =>
    providerId === COPILOT_PROVIDER
      ? listCopilotModels()
      : listEndpointModels(findEndpoint(providerId), await readEndpointKey(providerId)),
  )
  handle('links.open', ({ url }) => shell.openExternal(url))
  handle('clipboard.write', (input) => clipboard.writeText(input.text))
}
